// Reading what a run has stored of its pages.
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { BodyDocument, PageDocument } from '../pages/documents.ts';
import { findShares, hashOfBody } from '../pages/shares.ts';
import { idInRun } from '../schema.ts';
import { scan } from './scan.ts';

export interface PageSelection {
  run: string;
  /** Leaves out duplicates, near-duplicates and soft 404s. */
  distinct?: boolean;
  /** Leaves out what a refresh found unchanged. */
  changes?: boolean;
}

/** The fields to read. The others are absent, whatever the type says. */
type Fields = readonly string[];

const projectionOf = (fields: Fields) => Object.fromEntries(['_id', ...fields].map((field) => [field, 1]));

const filterOf = ({ run, distinct, changes }: PageSelection): Filter<PageDocument> => ({
  run,
  ...(distinct && { duplicateOf: null, nearDuplicateOf: { $exists: false }, soft404: { $exists: false } }),
  ...(changes && { change: { $in: ['new', 'changed'] } }),
});

/** In the order in which they were stored. */
export const scanPages = (store: Store, selection: PageSelection, fields: Fields) =>
  scan(store, store.pages, filterOf(selection), { projection: projectionOf(fields) });

/** One page for each URL, without a browser's further captures. */
export const scanFirstCaptures = (store: Store, run: string, fields: Fields) =>
  scan(store, store.pages, { run, capture: 0 }, { projection: projectionOf(fields) });

/** The pages that were the first to have their body. */
export const scanOriginals = (store: Store, selection: PageSelection, fields: Fields) =>
  scan(store, store.pages, { ...filterOf(selection), duplicateOf: null }, { projection: projectionOf(fields) });

/** The other pages, with those of one body together. */
export function scanDuplicates(store: Store, selection: PageSelection, fields: Fields) {
  const filter = { ...filterOf(selection), duplicateOf: { $ne: null } };
  const sort = { contentHash: 1, fetchedAt: 1, _id: 1 } as const;
  return scan(store, store.pages, filter, { projection: projectionOf(fields), sort, allowDiskUse: true });
}

/** Those of `ids` that are in the selection. */
export function findSelectedPages(store: Store, selection: PageSelection, ids: string[], fields: Fields = []) {
  const filter = { ...filterOf(selection), _id: { $in: ids } };
  return store.pages.find(filter, { projection: projectionOf(fields), hint: { _id: 1 } }).toArray();
}

/** A URL's page, and then its further captures. They come without their links. */
export async function findCaptures(store: Store, urlId: string): Promise<PageDocument[]> {
  const filter = { _id: { $gte: urlId, $lt: `${urlId}~` } };
  const captures = await store.pages.find(filter, { projection: { links: 0 } }).toArray();
  return captures.sort((a, b) => a.capture - b.capture);
}

/** One field of each of these bodies, by content hash. */
export async function findBodyField<Field extends keyof BodyDocument>(
  store: Store,
  run: string,
  hashes: string[],
  field: Field,
): Promise<Map<string, BodyDocument[Field]>> {
  async function find(ids: string[]): Promise<BodyDocument[]> {
    const options = { projection: { [field]: 1 }, batchSize: ids.length + 1 };
    return ids.length === 0 ? [] : store.bodies.find({ _id: { $in: ids } }, options).toArray();
  }
  const ids = new Set(hashes.map((hash) => idInRun(run, hash)));
  const own = await find([...ids]);
  const shares = await findShares(store, [...ids.difference(new Set(own.map(({ _id }) => _id)))]);
  // A share knows which page of its own run had the body first.
  const shared = (await find([...shares.values()].map(({ body }) => body))).map((body) => {
    return { ...body, ...shares.get(idInRun(run, hashOfBody(body._id))) };
  });
  return new Map([...own, ...shared].map((body: BodyDocument) => [hashOfBody(body._id), body[field]]));
}

export async function countPagesByChange(store: Store, run: string): Promise<Partial<Record<string, number>>> {
  const groups = store.pages.aggregate<{ _id: string; count: number }>([
    { $match: { run } },
    { $group: { _id: '$change', count: { $sum: 1 } } },
  ]);
  return Object.fromEntries((await groups.toArray()).map(({ _id, count }) => [_id, count]));
}

export const hasSoft404Page = async (store: Store, run: string): Promise<boolean> =>
  (await store.pages.findOne({ run, soft404: true }, { projection: { _id: 1 } })) !== null;
