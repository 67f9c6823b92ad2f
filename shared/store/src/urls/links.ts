// The reads and writes of `urls` by which url-judge takes links in.
import { reasonsIn, urlStates, verdict, type Reason } from '@pentapod/contracts/reasons';
import type { AnyBulkWriteOperation, Filter } from 'mongodb';
import { batchesOf } from '../batches.ts';
import type { Store } from '../connect.ts';
import type { UrlDocument } from './documents.ts';
import { gathered } from '../gather.ts';
import { insertNew } from '../insert-new.ts';

export type Known = Pick<UrlDocument, 'depth' | 'reason' | 'sitemap' | 'role' | 'notCrawled' | 'detail'> & {
  url?: string;
};

const KNOWN = { url: 1, depth: 1, reason: 1, sitemap: 1, role: 1, notCrawled: 1, detail: 1 };

/** As they are now, even if a failover could still take a write back. */
export async function findKnownNow(store: Store, ids: string[]): Promise<Map<string, Known>> {
  if (ids.length === 0) return new Map();
  const known = await store.urls.find({ _id: { $in: ids } }, { projection: KNOWN }).toArray();
  return new Map(known.map((entry) => [entry._id, entry]));
}

const findKnownTogether = gathered(async (store: Store, lists: string[][]) => {
  const ids = lists.flat();
  const known = await store.urls
    .find<Known & { _id: string }>(
      { _id: { $in: ids } },
      // Another judge's insert counts as seen only once a failover cannot take it back.
      { projection: KNOWN, readConcern: 'majority', batchSize: ids.length + 1 },
    )
    .toArray();
  return new Map(known.map((entry) => [entry._id, entry]));
});

export async function findKnown(store: Store, ids: string[]): Promise<Map<string, Known>> {
  if (ids.length === 0) return new Map();
  const known = await findKnownTogether(store, ids);
  return new Map(ids.flatMap((id) => known.get(id) ?? []).map((entry) => [entry._id, entry]));
}

/** Returns the ids of those that were there already. */
export async function insertUrls(store: Store, urls: UrlDocument[]): Promise<Set<string>> {
  return new Set((await insertNew(store.urls, urls)).map(({ _id }) => _id));
}

/** On the hosts that have one of these names, or fit one of these patterns. */
export function outOfScopeUrls(
  store: Store,
  run: string,
  hosts: (string | RegExp)[],
  inAnyRole: boolean,
): AsyncGenerator<UrlDocument[]> {
  const skipped = { reason: 'out-of-scope' } as const;
  // Naming every reason lets the index find the hosts.
  const anyReason = { $in: reasonsIn(...urlStates) };
  const filter = inAnyRole ? { reason: anyReason, $or: [skipped, { notCrawled: skipped.reason }] } : skipped;
  return batchesOf(store.urls.find({ run, ...filter, host: { $in: hosts } }, { batchSize: 2000 }));
}

export async function namedAsSitemaps(store: Store, urls: { id: string }[]): Promise<Set<string>> {
  if (urls.length === 0) return new Set();
  return new Set(await store.urls.distinct('_id', { _id: { $in: urls.map(({ id }) => id) }, sitemap: true }));
}

/** Puts each document in place of the stored one, if that still has one of the reasons that it overrules. */
export async function replaceUrls(
  store: Store,
  urls: UrlDocument[],
  overruled: (url: UrlDocument) => readonly Reason[],
): Promise<void> {
  if (urls.length === 0) return;
  await store.urls.bulkWrite(
    urls.map((url) => ({
      replaceOne: { filter: { _id: url._id, reason: { $in: overruled(url) } }, replacement: url },
    })),
    { ordered: false },
  );
}

/** Raises the scores of URLs that still wait. After a crash a sum may count twice, which only moves a URL up its queue. */
export async function raiseScores(
  store: Store,
  links: { id: string; score: number }[],
  merge: 'sum' | 'max',
): Promise<void> {
  if (links.length === 0) return;
  await store.urls.bulkWrite(
    links.map(({ id, score }) => ({
      updateOne: {
        filter: { _id: id, reason: 'queued' },
        update: merge === 'sum' ? { $inc: { score, rank: -score } } : { $max: { score }, $min: { rank: -score } },
      },
    })),
    { ordered: false },
  );
}

export interface ShorterPath {
  id: string;
  depth: number;
  referrer: string;
  rank: number | undefined;
}

/**
 * Gives URLs the depth of a shorter path. There is one update for each state that a URL can be in, in the order in
 * which it passes through them, so a URL that moves on meanwhile is caught by the next. One that is no longer too deep
 * gets the reason `inReach`.
 */
export async function lowerDepths(
  store: Store,
  paths: ShorterPath[],
  maxDepth: number,
  inReach: 'queued' | 'not-due',
): Promise<void> {
  const steps = paths.flatMap(({ id, depth, referrer, rank }): AnyBulkWriteOperation<UrlDocument>[] => {
    const deeper = { _id: id, depth: { $gt: depth } };
    const lowered = { depth, rank, referrer };
    // A mirror's URL hands its depth on to the URL that it is mapped to, as a redirect does.
    const hasLinks: Filter<UrlDocument>[] = [{ state: 'fetched' }, { reason: 'mirror' }];
    const undoSkip = {
      filter: { ...deeper, reason: 'too-deep' as const },
      update: { $set: { ...lowered, ...verdict(inReach) }, $unset: { detail: '' as const } },
    };
    return [
      ...(depth <= maxDepth ? [{ updateOne: undoSkip }] : []),
      { updateOne: { filter: { ...deeper, $nor: hasLinks }, update: { $set: lowered } } },
      { updateOne: { filter: { ...deeper, $or: hasLinks }, update: { $set: { ...lowered, rejudge: true } } } },
    ];
  });
  await store.urls.bulkWrite(steps, { ordered: true });
}
