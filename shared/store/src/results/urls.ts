// Reading what became of a run's URLs and seeds.
import { pageReasons, reasonsIn, type Reason, type ReasonCounts } from '@pentapod/contracts/reasons';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { SeedDocument } from '../seeds/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { idsOfRun, linkListId } from '../schema.ts';
import { scan, scanById } from './scan.ts';

/** An asset that does not exist, and the commonest reasons that only pages get, whose documents need not be read. */
const NEVER_MISSED: Reason[] = [
  'soft-404',
  'dns-not-found',
  'out-of-scope',
  'not-included',
  'too-deep',
  'max-pages',
  'not-due',
];

export const findUrl = (store: Store, id: string): Promise<UrlDocument | null> => store.urls.findOne({ _id: id });

export const findUrls = (store: Store, ids: string[]): Promise<UrlDocument[]> =>
  store.urls.find({ _id: { $in: ids } }).toArray();

/** Whether the URL has gone out with a visit. */
export const isLeased = async (store: Store, { run, _id }: UrlDocument): Promise<boolean> =>
  (await store.visits.findOne({ run, urls: _id }, { projection: { _id: 1 } })) !== null;

/** While a job runs, a URL whose reason changes moves in the run's index and could be met twice, so it goes by id. */
export const scanUrls = (store: Store, { run, finishedAt }: Pick<JobDocument, 'run' | 'finishedAt'>) =>
  finishedAt ? scan(store, store.urls, { run }) : scanById(store, store.urls, { run });

export const scanGoneUrls = (store: Store, run: string) => scan(store, store.urls, { run, reason: 'gone' });

export const scanUrlsWithReason = (store: Store, run: string, reasons: Reason[]) =>
  scan(store, store.urls, { run, reason: { $in: reasons } });

export const hasFailedUrl = async (store: Store, run: string): Promise<boolean> =>
  (await store.urls.findOne({ run, reason: { $in: reasonsIn('failed') } }, { projection: { _id: 1 } })) !== null;

/** The URLs that lead to another. A page or an asset does if the fetcher followed redirects to get to it. */
export const scanRedirects = (store: Store, run: string) =>
  scan(store, store.urls, {
    run,
    reason: { $in: ['redirect', 'mirror', 'asset', ...pageReasons] },
    redirectTo: { $exists: true },
  });

/** No index knows a URL's role, and `status` must stay quick while a job that has skipped millions of URLs runs. */
const READ_WHILE_RUNNING = 10_000;

/** Assets that failed or were skipped, although their server did not say that they are missing. */
export function sampleMissedAssets(
  store: Store,
  { run, finishedAt }: JobDocument,
  limit: number,
): Promise<UrlDocument[]> {
  const reasons = reasonsIn('failed', 'skipped').filter((reason) => !NEVER_MISSED.includes(reason));
  const pipeline = [
    { $match: { run, reason: { $in: reasons } } },
    ...(finishedAt ? [] : [{ $limit: READ_WHILE_RUNNING }]),
    { $match: { role: { $in: ['asset', 'page-and-asset'] }, status: { $nin: [404, 410] } } },
    { $limit: limit },
  ];
  return store.urls.aggregate<UrlDocument>(pipeline).toArray();
}

/** How many URLs work, and were only checked, for each reason not to crawl them. */
export async function countCheckedByCause(store: Store, run: string): Promise<ReasonCounts> {
  const groups = store.urls.aggregate<{ _id: Reason; count: number }>([
    { $match: { run, reason: 'checked', notCrawled: { $exists: true } } },
    { $group: { _id: '$notCrawled', count: { $sum: 1 } } },
  ]);
  return Object.fromEntries((await groups.toArray()).map(({ _id, count }) => [_id, count]));
}

/** Those that answered 429 to the last. */
export const countThrottledUrls = (store: Store, run: string): Promise<number> =>
  store.urls.countDocuments({ run, reason: 'http-4xx', status: 429 });

/** Those whose host was given up because its robots.txt could not be read. */
export const countUrlsBehindRobots = (store: Store, run: string): Promise<number> =>
  store.urls.countDocuments({ run, reason: 'host-down', detail: /^robots-unreachable/ });

/** The URLs that redirect, or whose page is stored under another. */
export const scanAliases = (store: Store, run: string) =>
  scan(
    store,
    store.urls,
    { run, $or: [{ redirectTo: { $exists: true } }, { storedAs: { $exists: true } }] },
    { projection: { redirectTo: 1, storedAs: 1 } },
  );

/** In the order in which they were given. */
export const scanSeeds = (store: Store, run: string) => scanById(store, store.seeds, idsOfRun(run));

export const scanSeedMeta = (store: Store, run: string): AsyncGenerator<Pick<SeedDocument, 'meta'>[]> =>
  scanById(store, store.seeds, { ...idsOfRun(run), meta: { $exists: true } }, { meta: 1 });

/** By the id of the seed's URL. Of several seeds with one URL the first counts. */
export async function findSeedMeta(store: Store, urlIds: string[]): Promise<Map<string, SeedDocument['meta']>> {
  const found = store.seeds.aggregate<Pick<SeedDocument, '_id' | 'meta'>>([
    { $match: { urlId: { $in: urlIds }, meta: { $exists: true } } },
    { $group: { _id: '$urlId', meta: { $top: { sortBy: { _id: 1 }, output: '$meta' } } } },
  ]);
  return new Map((await found.toArray()).map(({ _id, meta }) => [_id, meta]));
}

export type SampledUrl = Pick<UrlDocument, '_id' | 'url' | 'status' | 'detail' | 'redirectTo' | 'referrer' | 'role'>;

/** The first few of a run's URLs with this reason. */
export function sampleUrls(store: Store, run: string, reason: Reason, limit: number): Promise<SampledUrl[]> {
  const projection = { url: 1, status: 1, detail: 1, redirectTo: 1, referrer: 1, role: 1 };
  return store.urls.find<SampledUrl>({ run, reason }, { projection, limit }).toArray();
}

/** Whether any of these unstored pages also asked for its links not to be followed. */
export async function hasNofollowList(store: Store, run: string, urlIds: string[]): Promise<boolean> {
  const filter = { _id: { $in: urlIds.map((id) => linkListId(run, id, 0)) }, nofollow: true } as const;
  return (await store.linkLists.findOne(filter, { projection: { _id: 1 } })) !== null;
}
