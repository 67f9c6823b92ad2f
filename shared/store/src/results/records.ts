// Reading a run's records, and finding the pages whose records are out of date.
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { RecordDocument } from '../records/documents.ts';
import { recordsOfFirstCapture, recordsOfUrl } from '../records/records.ts';
import { resumableBatches, scan } from './scan.ts';

/** New rules are applied to this many pages between two looks at whether they are still wanted. */
const PAGES_AT_ONCE = 50;

export interface RecordChoice {
  /** The names of the rules whose records are wanted. */
  rules: string[];
  /** Whether they come with their `linkIds`. */
  withLinks: boolean;
}

/** The records of these URLs, in that order. `slot` is the position in `urlIds`, which may repeat a URL. */
export async function* recordsInOrder(
  store: Store,
  run: string,
  urlIds: (string | undefined)[],
  only?: RecordChoice,
): AsyncGenerator<RecordDocument & { slot: number }> {
  const slots = Map.groupBy(urlIds.keys(), (slot) => urlIds[slot]);
  const ids = [...slots.keys()].filter((id) => id !== undefined);
  if (ids.length === 0) return;
  // MongoDB sorts, on disk if need be, as there is no telling how many records these URLs have.
  const pipeline = [
    { $match: { $or: ids.map((id) => recordsOfUrl(run, id)), ...(only && { rule: { $in: only.rules } }) } },
    ...(only?.withLinks ? [] : [{ $unset: 'linkIds' }]),
    { $set: { slot: { $arrayElemAt: [ids.map((id) => slots.get(id)), { $indexOfArray: [ids, '$urlId'] }] } } },
    { $unwind: '$slot' },
    { $sort: { slot: 1, _id: 1 } },
  ];
  const batches = resumableBatches(store, (session, at) => {
    const rest = at ? [...pipeline, { $skip: at.count - 1 }] : pipeline;
    const options = { allowDiskUse: true, batchSize: 1000, session };
    return store.records.aggregate<RecordDocument & { slot: number }>(rest, options);
  });
  for await (const batch of batches) yield* batch;
}

/** The records of the pages that have one of these as their `seed`. */
export const scanRecordsOfSeeds = (store: Store, run: string, seeds: string[]) =>
  scan(store, store.records, { run, seed: { $in: seeds } }, { projection: { linkIds: 0 } });

/** Each URL is a range in a query, and MongoDB is slow to plan one with many thousands. */
const URLS_AT_ONCE = 500;

function* firstCaptureFilters(run: string, urlIds: string[], rules: string[]): Generator<Filter<RecordDocument>> {
  for (let start = 0; start < urlIds.length; start += URLS_AT_ONCE) {
    const ranges = urlIds.slice(start, start + URLS_AT_ONCE).map((id) => recordsOfFirstCapture(run, id));
    yield { $or: ranges, rule: { $in: rules } };
  }
}

/** The records that these rules gave on these URLs' pages. Those of one page are in the order of the rules. */
export async function* scanFirstCaptureRecords(store: Store, run: string, urlIds: string[], rules: string[]) {
  for (const filter of firstCaptureFilters(run, urlIds, rules))
    yield* scan(store, store.records, filter, { projection: { linkIds: 0 }, sort: { _id: 1 }, allowDiskUse: true });
}

/** Those of the URLs on whose page one of these rules gave a record. */
export async function findPagesWithRule(
  store: Store,
  run: string,
  urlIds: string[],
  rules: string[],
): Promise<Set<string>> {
  const found = new Set<string>();
  for (const filter of firstCaptureFilters(run, urlIds, rules))
    for (const id of await store.records.distinct('urlId', filter)) found.add(id);
  return found;
}

/** The records of the views that a browser opened from these rows. */
export function findDetailViews(
  store: Store,
  run: string,
  rows: Pick<RecordDocument, 'urlId' | 'capture' | 'row'>[],
  rules: string[],
): Promise<RecordDocument[]> {
  const ofUrls = [...Map.groupBy(rows, ({ urlId }) => urlId)].map(([urlId, ofUrl]) => ({
    ...recordsOfUrl(run, urlId),
    'parent.capture': { $in: [...new Set(ofUrl.map(({ capture }) => capture))] },
    'parent.row': { $in: ofUrl.map(({ row }) => row) },
  }));
  return store.records.find({ $or: ofUrls, capture: { $gt: 0 }, rule: { $in: rules } }, { sort: { _id: 1 } }).toArray();
}

const otherRules = (digest: string) => ({ 'extraction.digest': { $ne: digest } });

/** The pages that the rules with this digest have not been applied to, or have failed on. */
const toExtract = (run: string, digest: string): Filter<PageDocument> => ({
  run,
  $or: [otherRules(digest), { 'extraction.reason': { $exists: true } }],
});

export const countPagesToExtract = (store: Store, run: string, digest: string): Promise<number> =>
  store.pages.countDocuments(toExtract(run, digest));

/** A page leaves the filter once it is done, so a lost cursor is an error here. Running again does the rest. */
export function scanPagesToExtract(store: Store, run: string, digest: string): AsyncGenerator<PageDocument[]> {
  const options = { projection: { links: 0, text: 0, markdown: 0 }, batchSize: PAGES_AT_ONCE };
  return resumableBatches(store, (session) => store.pages.find(toExtract(run, digest), { ...options, session }));
}

export const hasPagesOfOtherRules = async (store: Store, run: string, digest: string): Promise<boolean> =>
  (await store.pages.countDocuments({ run, ...otherRules(digest) }, { limit: 1 })) > 0;
