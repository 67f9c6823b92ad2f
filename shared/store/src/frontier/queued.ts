// Reading the frontier, which is the URLs whose reason is `queued`.
import { pageReasons, type Reason } from '@pentapod/contracts/reasons';
import { hostPrefix } from '@pentapod/rules/url-id';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { URGENT_URLS, URLS_BY_REASON } from '../schema.ts';
import { hasUrls, tallyOfSmallRun } from '../urls/small-runs.ts';

const leaseFields = {
  url: 1,
  reason: 1,
  depth: 1,
  seed: 1,
  referrer: 1,
  hops: 1,
  role: 1,
  nesting: 1,
  attempts: 1,
  detour: 1,
  handover: 1,
  schemeGuessed: 1,
  sitemap: 1,
  score: 1,
  asWritten: 1,
  notCrawled: 1,
  despite: 1,
};
export type Leasable = Pick<UrlDocument, '_id' | keyof typeof leaseFields>;

/** All of a host's ids, which sends a query to the one shard that has them. */
export function idsOfHost(run: string, host: string) {
  const prefix = hostPrefix(run, host);
  return { $gte: prefix, $lt: `${prefix}~` };
}

export interface Wanted {
  except: string[];
  limit: number;
  /** Whether to take first the URLs that a verdict on a mirror waits for, or those alone. */
  urgent?: 'first' | 'only' | undefined;
  /** Only URLs that have had no attempt. */
  untried?: boolean;
  skip?: number;
}

function queuedOfHost(run: string, host: string, except: string[], untried?: boolean): Filter<UrlDocument> {
  const attempts = untried && { attempts: { $not: { $gt: 0 } } };
  return { run, reason: 'queued', host, _id: { ...idsOfHost(run, host), $nin: except }, ...attempts };
}

function headOfHost(store: Store, run: string, host: string, { except, limit, untried, skip }: Wanted, urgent?: true) {
  const hint = urgent ? URGENT_URLS : URLS_BY_REASON;
  return store.urls.find(
    { ...queuedOfHost(run, host, except, untried), urgent },
    { sort: { rank: 1 }, hint, limit, batchSize: limit + 1, ...(skip && { skip }) },
  );
}

/** Counting stops at `limit`. */
export const countQueued = (store: Store, run: string, host: string, { except, untried, limit }: Wanted) =>
  store.urls.countDocuments(queuedOfHost(run, host, except, untried), { hint: URLS_BY_REASON, limit });

export async function nextOfHost(store: Store, run: string, host: string, wanted: Wanted): Promise<Leasable[]> {
  const read = (urgent?: true) => headOfHost(store, run, host, wanted, urgent).project<Leasable>(leaseFields).toArray();
  if (!wanted.urgent) return read();
  if (wanted.urgent === 'only') return read(true);
  const both = (await Promise.all([read(true), read()])).flat();
  return [...new Map(both.map((url) => [url._id, url])).values()].slice(0, wanted.limit);
}

export const peekAtHost = (store: Store, run: string, host: string, except: string[], limit: number) =>
  headOfHost(store, run, host, { except, limit })
    .project<Pick<UrlDocument, 'score' | 'depth'>>({ _id: 0, score: 1, depth: 1 })
    .toArray();

export const findLeasable = (store: Store, ids: string[]): Promise<Leasable[]> =>
  store.urls.find<Leasable>({ _id: { $in: ids } }, { projection: leaseFields }).toArray();

/** Those of `ids` that are no longer queued. */
export async function findSettled(store: Store, ids: string[]): Promise<{ id: string; reason: Reason }[]> {
  if (ids.length === 0) return [];
  const found = await store.urls
    .find({ _id: { $in: ids }, reason: { $ne: 'queued' } }, { projection: { reason: 1 } })
    .toArray();
  return found.map(({ _id, reason }) => ({ id: _id, reason }));
}

const KEYS_AT_ONCE = 2000;
const tallyQueuedByHost = tallyOfSmallRun('host', { reason: 'queued' });

/**
 * The next few hosts, in order of name, that have a queued URL. It reads a stretch of the index,
 * and the next call starts past the last host, so a host of any size costs one stretch at most.
 */
export async function hostsWithWork(
  store: Store,
  run: string,
  after: string,
): Promise<{ hosts: string[]; isLast: boolean }> {
  const all = after === '' && (await tallyQueuedByHost(store, run));
  if (all) return { hosts: all.map(({ value }) => value), isLast: true };
  const found = await store.urls
    .aggregate<{ _id: string; keys: number }>(
      [
        { $match: { run, reason: 'queued', host: { $gt: after } } },
        { $sort: { host: 1 } },
        { $limit: KEYS_AT_ONCE },
        { $group: { _id: '$host', keys: { $sum: 1 } } },
        { $sort: { _id: 1 } },
      ],
      { hint: URLS_BY_REASON, batchSize: KEYS_AT_ONCE + 1 },
    )
    .toArray();
  const keysRead = found.reduce((sum, { keys }) => sum + keys, 0);
  return { hosts: found.map(({ _id }) => _id), isLast: keysRead < KEYS_AT_ONCE };
}

/** The URLs of a run, or of one of its hosts, that count against a page budget. Counting stops at `limit`. */
export const countPages = (store: Store, run: string, host?: string, limit?: number): Promise<number> =>
  store.urls.countDocuments({ run, reason: { $in: pageReasons }, host }, { hint: URLS_BY_REASON, limit });

const tallyPages = tallyOfSmallRun('reason', { reason: { $in: pageReasons } });

/** The same for a whole run. Small runs that are counted together share a query. */
export async function countPagesOfRun(store: Store, run: string): Promise<number> {
  const tally = await tallyPages(store, run);
  return tally ? tally.reduce((sum, { count }) => sum + count, 0) : countPages(store, run);
}

const hasPending = hasUrls({ reason: { $in: ['queued', 'retrying'] } });
const hasToRejudge = hasUrls({ rejudge: true });

/** Whether the run has URLs to fetch, and URLs whose links are to be judged again. */
export async function findUnfinished(store: Store, run: string): Promise<{ pending: boolean; toRejudge: boolean }> {
  const [pending, toRejudge] = await Promise.all([hasPending(store, run), hasToRejudge(store, run)]);
  return { pending, toRejudge };
}
