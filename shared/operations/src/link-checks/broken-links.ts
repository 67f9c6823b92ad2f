// Every bad link of a job, with the page that holds it. Nothing is kept of which pages link to a URL, so this reads all
// the job's links, and looks up their targets.
import type { Reference } from '@pentapod/contracts/pages';
import type { Reason } from '@pentapod/contracts/reasons';
import { chunksOf } from '@pentapod/runtime/batcher';
import { urlId } from '@pentapod/rules/url-id';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { scanReferences } from '@pentapod/store/pages/references';
import { countPagesOfRun, pagesFrom } from '@pentapod/store/results/listings';
import { findSelectedPages, hasSoft404Page, scanPages } from '@pentapod/store/results/pages';
import { hasFailedUrl, sampleUrls, scanUrlsWithReason } from '@pentapod/store/results/urls';
import { listedParts, storedSources } from '@pentapod/store/urls/stored-links';
import { LRUCache } from 'lru-cache';
import { inBatches } from '../export/rows/streams.ts';
import { endOfChain, loadChains } from '../redirect-chains.ts';
import { linkVerdict } from './verdict.ts';

interface Fault {
  reason: Reason;
  /** These three are of the URL at which the target's redirects end. */
  status: number | undefined;
  detail: string | undefined;
  finalUrl: string;
}

export interface BrokenLink extends Fault {
  from: string;
  to: string;
  kind: Reference['kind'] | 'sitemap';
  text: string;
}

interface Holder {
  url: string;
  references: (Omit<Reference, 'kind'> & Pick<BrokenLink, 'kind'>)[];
}

const HOLDERS_AT_ONCE = 100;
const TARGETS_AT_ONCE = 2000;
/** In characters. A site's pages mostly link to the same few URLs. */
const CACHE_SIZE = 16_000_000;
const ENTRY_SIZE = 100;

/** Sitemaps, and in a job that checks no links the noindex pages, keep only the URLs of their links. */
async function* listHolders(store: Store, { run, options }: JobDocument): AsyncGenerator<Holder[]> {
  for await (const urls of scanUrlsWithReason(store, run, options.checkLinks ? ['sitemap'] : ['sitemap', 'noindex'])) {
    for await (const source of storedSources(store, urls)) {
      const kind = source.isSitemap ? 'sitemap' : 'link';
      for await (const { links } of listedParts(store, run, source)) {
        yield [{ url: source.url, references: links.map((url) => ({ url, kind, text: '' })) }];
      }
    }
  }
}

const HOLDER_FIELDS = ['url', 'links', 'assets', 'soft404'];

/** The links on an error page are those of the site's layout, and may be relative to a folder that does not exist. */
const pageHolder = ({ url, links, assets = [], soft404 }: PageDocument): Holder => ({
  url,
  references: soft404 ? [] : [...assets, ...links.map((link) => ({ ...link, kind: 'link' as const }))],
});

async function* otherHolders(store: Store, job: JobDocument): AsyncGenerator<Holder[]> {
  yield* scanReferences(store, job.run);
  yield* listHolders(store, job);
}

async function* holdersOf(store: Store, job: JobDocument): AsyncGenerator<Holder[]> {
  for await (const pages of scanPages(store, { run: job.run }, HOLDER_FIELDS)) yield pages.map(pageHolder);
  yield* otherHolders(store, job);
}

/** The same without the first `skip`, and in smaller batches, for a reader that will soon stop. */
async function* holdersFrom(store: Store, job: JobDocument, skip: number): AsyncGenerator<Holder[]> {
  const batchSize = HOLDERS_AT_ONCE;
  let hadPage = false;
  for await (const pages of inBatches(
    pagesFrom(store, job.run, { skip, fields: HOLDER_FIELDS, batchSize }),
    batchSize,
  )) {
    hadPage = true;
    yield pages.map(pageHolder);
  }
  let toSkip = hadPage ? 0 : skip - (await countPagesOfRun(store, job.run));
  for await (const holders of otherHolders(store, job)) {
    yield holders.slice(Math.max(0, toSkip));
    toSkip -= holders.length;
  }
}

function faultOf(end: UrlDocument, soft404s: Set<string>): Fault | false {
  const { _id, url, redirectTo, reason, status, detail } = end;
  if (reason === 'redirect') return { reason: 'too-many-redirects', status, detail: 'a loop', finalUrl: url };
  const ending = { status, detail, finalUrl: redirectTo ?? url };
  if (soft404s.has(_id)) return { reason: 'soft-404', ...ending };
  return linkVerdict(end) === 'broken' && { reason, ...ending };
}

async function findFaults(store: Store, run: string, targets: string[]): Promise<(Fault | false)[]> {
  const ids = targets.map((target) => urlId(run, new URL(target)));
  const urls = await loadChains(store, ids);
  const pages = await findSelectedPages(store, { run }, [...urls.keys()], ['soft404']);
  const soft404s = new Set(pages.filter(({ soft404 }) => soft404).map(({ _id }) => _id));
  return ids.map((id) => {
    const { end, isCut } = endOfChain(urls, id) ?? {};
    return end !== undefined && !isCut && faultOf(end, soft404s);
  });
}

/** A quick look at the targets alone. If none has failed, says "not found" or loops, no link needs to be read. */
export async function mayHaveBrokenLinks(store: Store, { run }: JobDocument): Promise<boolean> {
  if ((await hasFailedUrl(store, run)) || (await hasSoft404Page(store, run))) return true;
  const redirects = (await sampleUrls(store, run, 'redirect', TARGETS_AT_ONCE)).map(({ _id }) => _id);
  if (redirects.length === TARGETS_AT_ONCE) return true;
  const urls = await loadChains(store, redirects);
  return redirects.some((id) => {
    const { end, isCut } = endOfChain(urls, id) ?? {};
    return !isCut && (end?.reason === 'redirect' || end?.reason === 'mirror');
  });
}

/** The rows of each holder, also of one that has none. With `skip`, that many holders are passed over. */
export async function* brokenLinksByHolder(
  store: Store,
  job: JobDocument,
  { skip, signal }: { skip?: number; signal?: AbortSignal | undefined },
): AsyncGenerator<BrokenLink[]> {
  const cache = new LRUCache<string, Fault | false>({
    maxSize: CACHE_SIZE,
    sizeCalculation: (_fault, target) => target.length + ENTRY_SIZE,
  });
  for await (const holders of skip === undefined ? holdersOf(store, job) : holdersFrom(store, job, skip)) {
    signal?.throwIfAborted();
    const targets = new Set(holders.flatMap(({ references }) => references.map(({ url }) => url)));
    const faults = new Map(targets.values().map((target) => [target, cache.get(target)]));
    const unknown = [...targets].filter((target) => faults.get(target) === undefined && /^https?:/.test(target));
    for (const some of chunksOf(unknown, TARGETS_AT_ONCE)) {
      const found = await findFaults(store, job.run, some);
      for (const [index, target] of some.entries()) {
        faults.set(target, found[index]);
        cache.set(target, found[index]);
      }
    }
    for (const { url: from, references } of holders) {
      const bad = references.filter(({ url }) => faults.get(url));
      yield [...Map.groupBy(bad, ({ url }) => url)].flatMap(([to, mentions]) => {
        const [fault, mention] = [faults.get(to), mentions.find(({ text }) => text) ?? mentions[0]];
        return fault && mention ? { from, to, kind: mention.kind, text: mention.text, ...fault } : [];
      });
    }
  }
}

/** One row for each pair of holder and target, with a holder's rows together. */
export async function* brokenLinks(store: Store, job: JobDocument, signal?: AbortSignal): AsyncGenerator<BrokenLink> {
  for await (const links of brokenLinksByHolder(store, job, { signal })) yield* links;
}
