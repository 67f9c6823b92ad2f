// A refresh's history has one document for each page that it knows of: how the page was last seen, by whichever
// earlier job, and in the end what this job found. `inherit.ts` writes the first, and `settle.ts` the second.
import { CHANGES, DEPARTURES, type Change, type RecordCounts } from '@pentapod/contracts/changes';
import type { Reason } from '@pentapod/contracts/reasons';
import type { Freshness } from '@pentapod/rules/freshness';
import { urlId } from '@pentapod/rules/url-id';
import { capturePageId } from '../browser/captures.ts';
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { scan, scanById } from '../results/scan.ts';
import { idInRun, idsOfRun } from '../schema.ts';

const COPIED = [
  'run',
  'url',
  'status',
  'headers',
  'encoding',
  'title',
  'file',
  'damaged',
  'rendering',
  'contentHash',
] as const;

/** Enough of a page to ask whether it has changed, and to read it again. `run` is one that holds its body. */
export interface Version extends Pick<PageDocument, (typeof COPIED)[number]> {
  /** Of a PDF, which takes long to read. */
  text?: string | undefined;
  /** How many records it gave. */
  records?: number | undefined;
}

export interface HistoryDocument extends Pick<UrlDocument, 'url' | 'depth' | 'seed' | 'referrer' | 'score'> {
  /** Goes by the URL that answered, while `url` is the one to ask for. They differ if the fetcher followed a redirect. */
  _id: string;
  v: number;
  run: string;
  capture: number;
  /** The job that last saw the page, and when. */
  since?: { job: string; at: Date } | undefined;
  /** The page as it was then. It is dropped once the page has been found unchanged. */
  last?: Version | undefined;
  /** For a URL that is not a page at present: how many more times it is asked for. */
  asksLeft?: number | undefined;
  /** On a schedule's budget: how it has behaved so far, and what a sitemap says of it in this run. */
  freshness?: Freshness | undefined;
  lastmod?: string;

  /** Absent if the job has not seen it. */
  change?: Change | 'unchanged';
  /** The id of this job's page. */
  page?: string;
  records?: RecordCounts | undefined;
  /** Without a page: what became of the URL. */
  reason?: Reason | undefined;
  status?: number | undefined;
  movedTo?: string | undefined;
}

export type SeenPage = Pick<PageDocument, '_id' | 'job' | 'capture' | 'fetchedAt' | 'text' | 'extraction' | 'change'> &
  Pick<PageDocument, 'depth' | 'seed' | 'referrer' | (typeof COPIED)[number]>;

export const SEEN_PAGE = {
  ...Object.fromEntries(COPIED.map((field) => [field, 1])),
  job: 1,
  capture: 1,
  fetchedAt: 1,
  change: 1,
  depth: 1,
  seed: 1,
  referrer: 1,
  'extraction.records': 1,
  text: { $cond: ['$file', '$text', '$$REMOVE'] },
};

export type Sighting = Pick<HistoryDocument, 'since' | 'last' | 'change'>;

export function sightingOf(page: SeenPage): Sighting {
  const { run, url, status, headers, encoding, title, file, damaged, rendering, contentHash, text } = page;
  const records = page.extraction?.records;
  return {
    since: { job: page.job, at: page.fetchedAt },
    last: { run, url, status, headers, encoding, title, file, damaged, rendering, contentHash, text, records },
  };
}

export const historyOf = ({ db }: Store) => db.collection<HistoryDocument>('history');

export const pageIdIn = (run: string, url: string, capture = 0): string =>
  capturePageId(urlId(run, new URL(url)), capture);

export const historyId = (run: string, url: string, capture = 0): string => idInRun(run, pageIdIn(run, url, capture));

/** Leaves out the large parts of `last`. */
export const BRIEF = { 'last.headers': 0, 'last.text': 0 };

export const findHistory = (store: Store, run: string, url: string, capture = 0): Promise<HistoryDocument | null> =>
  historyOf(store).findOne({ _id: historyId(run, url, capture) });

export async function findHistories(
  store: Store,
  ids: string[],
  projection: object = BRIEF,
): Promise<Map<string, HistoryDocument>> {
  if (ids.length === 0) return new Map();
  const found = await historyOf(store)
    .find({ _id: { $in: ids } }, { projection })
    .toArray();
  return new Map(found.map((entry) => [entry._id, entry]));
}

export const findSeenPage = (store: Store, id: string): Promise<SeenPage | null> =>
  store.pages.findOne<SeenPage>({ _id: id }, { projection: SEEN_PAGE });

/** For a settled entry: the page as it was last seen, and as this job has it. */
export async function findVersions(store: Store, { _id, last, page }: HistoryDocument) {
  const before = last && (await historyOf(store).findOne({ _id }))?.last;
  const stored = page && (await findSeenPage(store, page));
  return { before, after: stored ? sightingOf(stored).last : undefined };
}

/** For a job that has no history, because an earlier release took it in: the page of the job that it refreshes. */
export async function findSightingIn(store: Store, run: string, url: string, capture = 0): Promise<Sighting | null> {
  const page = await findSeenPage(store, pageIdIn(run, url, capture));
  return page && sightingOf(page);
}

/** The URL under which a change is reported. */
export const reportedUrl = ({ last, url, page }: Pick<HistoryDocument, 'last' | 'url' | 'page'>): string =>
  page ? url : (last?.url ?? url);

/** An ended refresh's changes, in order of `_id`, and without the large parts of `last`. */
export function findChanges(
  store: Store,
  run: string,
  limit: number,
  afterId = '',
  kinds: readonly Change[] = CHANGES,
) {
  const filter = { _id: { ...idsOfRun(run)._id, $gt: afterId }, change: { $in: kinds } };
  return historyOf(store)
    .find(filter, { projection: BRIEF, sort: { _id: 1 }, limit })
    .toArray();
}

/** The URLs that have ceased to be pages. */
export const scanDepartures = (store: Store, run: string) =>
  scanById(store, historyOf(store), { ...idsOfRun(run), capture: 0, change: { $in: DEPARTURES } }, BRIEF);

/** The pages that a refresh is to ask for, in the order in which they were stored. Seeds are left out, but not their redirects. */
export const scanLinkedHistory = (store: Store, run: string) =>
  scan(
    store,
    historyOf(store),
    { run, capture: 0, referrer: { $ne: null }, asksLeft: { $ne: 0 } },
    { projection: { last: 0 } },
  );
