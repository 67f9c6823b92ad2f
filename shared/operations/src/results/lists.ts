// A job's URLs, records and broken links, a page at a time.
import type { BrokenRow, RecordRow, UrlRow } from '@pentapod/contracts/api/results';
import { reasonsIn, type Reason, type UrlState } from '@pentapod/contracts/reasons';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { recordsFrom, urlsFrom, type UrlPlace } from '@pentapod/store/results/listings';
import * as z from 'zod';
import type { Context } from '../context.ts';
import { appliedRules, metaOfSeeds } from '../export/rows/records.ts';
import { requestedJob, type JobRequest } from '../jobs/find.ts';
import { brokenLinksByHolder, mayHaveBrokenLinks } from '../link-checks/broken-links.ts';
import type { Page } from '../paging.ts';
import { searchPage, type SearchRequest } from './search.ts';

type ListRequest = JobRequest & SearchRequest;

export interface UrlsRequest extends ListRequest {
  state?: UrlState | undefined;
  reason?: Reason[] | undefined;
}

const position = z.int().nonnegative();
const urlPlace = z.object({ reason: z.string(), host: z.string(), rank: z.number(), ties: position });

function placeAfter({ reason, host, rank }: UrlDocument, before: UrlPlace | undefined): UrlPlace {
  const isTie = before?.rank === rank && before.host === host && before.reason === reason;
  return { reason, host, rank, ties: isTie ? before.ties + 1 : 1 };
}

function urlRowOf(entry: UrlDocument): UrlRow {
  const { url, state, reason, detail = null, status = null, redirectTo = null, depth, referrer, attempts = 0 } = entry;
  return { url, state, reason, detail, status, redirectTo, depth, referrer, attempts };
}

/** By reason, then by host, then in the order of the crawl. While the job runs, a URL may move between pages. */
export async function listUrls(context: Context, request: UrlsRequest): Promise<Page<UrlRow>> {
  const { store, job } = await requestedJob(context, request);
  const named = request.reason?.length ? request.reason : undefined;
  const reasons = request.state ? reasonsIn(request.state).filter((one) => named?.includes(one) ?? true) : named;
  return searchPage(request, urlPlace, async function* ({ after, matches, batchSize }) {
    let place = after;
    for await (const entry of urlsFrom(store, { run: job.run, reasons }, after, batchSize)) {
      place = placeAfter(entry, place);
      yield { item: matches(entry.url) ? urlRowOf(entry) : undefined, after: place };
    }
  });
}

const textsIn = (value: unknown): string[] =>
  typeof value === 'object' ? Object.values(value ?? {}).flatMap(textsIn) : [`${value as string | number | boolean}`];

/** A page's records are together, and in their order on it. */
export async function listRecords(
  context: Context,
  request: ListRequest & { rule?: string | undefined },
): Promise<Page<RecordRow>> {
  const { store, job } = await requestedJob(context, request);
  appliedRules(job);
  const { items, next } = await searchPage(request, z.string(), async function* ({ after = '', matches, batchSize }) {
    for await (const record of recordsFrom(store, job.run, after, batchSize)) {
      const { _id, url, capture, rule, row, parent, seed, data } = record;
      const isWanted = rule === (request.rule ?? rule) && matches(url, ...textsIn(data));
      yield { item: isWanted ? { url, capture, rule, row, parent, seed, data } : undefined, after: _id };
    }
  });
  const meta = await metaOfSeeds(
    store,
    job.run,
    items.map(({ seed }) => seed),
  );
  return { items: items.map((item) => ({ ...item, meta: meta.get(item.seed) ?? null })), next };
}

/** How many of the pages and files that hold links have been read, and how many rows of the next. */
const brokenPlace = z.tuple([position, position]);

export async function listBrokenLinks(context: Context, request: ListRequest): Promise<Page<BrokenRow>> {
  const { store, job } = await requestedJob(context, request);
  return searchPage<BrokenRow, [number, number]>(request, brokenPlace, async function* ({ after = [0, 0], matches }) {
    if (!(await mayHaveBrokenLinks(store, job))) return;
    let [holders, rows] = after;
    for await (const links of brokenLinksByHolder(store, job, { skip: holders })) {
      for (const link of links.slice(rows))
        yield { item: matches(link.from, link.to, link.text) ? link : undefined, after: [holders, ++rows] };
      [holders, rows] = [holders + 1, 0];
      yield { item: undefined, after: [holders, rows] };
    }
  });
}
