// What a run's pending URLs are like. Each query reads a bounded amount, however long the queue is.
import { MongoServerError } from 'mongodb';
import type { Store } from '../connect.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { URLS_BY_REASON } from '../schema.ts';
import { idsOfHost } from './queued.ts';

const pendingOf = (run: string) => ({ run, reason: { $in: ['queued' as const, 'retrying' as const] } });

export interface HostTally {
  /** The hosts that have most, in falling order. */
  hosts: { host: string; count: number }[];
  /** With those of all other hosts. */
  total: number;
}

async function tally(store: Store, source: object[], most: number, options = {}): Promise<HostTally> {
  const hosts = { $topN: { n: most, sortBy: { count: -1, _id: 1 }, output: { host: '$_id', count: '$count' } } };
  const pipeline = [
    ...source,
    { $group: { _id: '$host', count: { $sum: 1 } } },
    { $group: { _id: null, hosts, total: { $sum: '$count' } } },
  ];
  return (await store.urls.aggregate<HostTally>(pipeline, options).next()) ?? { hosts: [], total: 0 };
}

/** Among the first `urls` pending URLs in the index, which is in the order of host names. */
export const tallyFirstPending = (store: Store, run: string, urls: number, most: number): Promise<HostTally> =>
  tally(store, [{ $match: pendingOf(run) }, { $limit: urls }], most, { hint: URLS_BY_REASON });

/** `$sample` gives up if it draws the same documents again and again, as it may after a large deletion. */
const KEEPS_DRAWING_REPEATS = 28_799;

/** Among `urls` random URLs of all runs. MongoDB draws them without a scan only if nothing is filtered first. */
export const tallyRandomPending = (store: Store, run: string, urls: number, most: number): Promise<HostTally> =>
  tally(store, [{ $sample: { size: urls } }, { $match: pendingOf(run) }], most).catch((error: unknown) => {
    if (error instanceof MongoServerError && error.code === KEEPS_DRAWING_REPEATS) return { hosts: [], total: 0 };
    throw error;
  });

/** Counting stops at `limit`. */
export const countPendingOfHost = (store: Store, run: string, host: string, limit: number): Promise<number> =>
  store.urls.countDocuments({ ...pendingOf(run), host }, { hint: URLS_BY_REASON, limit });

/** Those of `hosts` that have a URL with one of these reasons. */
export const hostsWith = (store: Store, run: string, reasons: UrlDocument['reason'][], hosts: string[]) =>
  store.urls.distinct('host', { run, reason: { $in: reasons }, host: { $in: hosts } }, { hint: URLS_BY_REASON });

export type PendingUrl = Pick<UrlDocument, 'url' | 'depth'>;

const projection = { _id: 0, url: 1, depth: 1 };
/** How many of a host's URLs may be read for each pending one that is wanted. */
const READS_PER_URL = 3;
const LEAST_FAIR_SAMPLE = 50;

/**
 * A host's ids are hashes, so its first URLs by id are a fair sample. If hardly any of those is pending, the head of its
 * queue stands in for them.
 */
export async function samplePendingOfHost(
  store: Store,
  run: string,
  { host, pending }: { host: string; pending: number },
  size: number,
): Promise<PendingUrl[]> {
  const batch = { batchSize: size + 1 };
  if (pending > size) {
    const pipeline = [
      { $match: { _id: idsOfHost(run, host) } },
      { $limit: READS_PER_URL * size },
      { $match: pendingOf(run) },
      { $limit: size },
      { $project: projection },
    ];
    const fair = await store.urls.aggregate<PendingUrl>(pipeline, batch).toArray();
    if (fair.length >= Math.min(size, LEAST_FAIR_SAMPLE)) return fair;
  }
  const options = { projection, hint: URLS_BY_REASON, limit: size, ...batch };
  return store.urls.find<PendingUrl>({ ...pendingOf(run), host }, options).toArray();
}
