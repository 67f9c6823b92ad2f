// A run's pages by their number, for readers who ask for "all after the first so many".
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import { gathered } from '../gather.ts';

const sharded = new WeakMap<Store, boolean>();

async function isSharded(store: Store): Promise<boolean> {
  const known = sharded.get(store) ?? (await store.db.command({ hello: 1 })).msg === 'isdbgrid';
  sharded.set(store, known);
  return known;
}

/**
 * The ids of pages in the order in which they were stored, which is fixed once the job has ended. Until then a page
 * may still turn up just before the last few. Shards answer in any order, so there it takes a sort.
 */
export async function pageIdsFrom(store: Store, run: string, skip: number, limit = 0): Promise<string[]> {
  const order = (await isSharded(store)) ? { sort: { fetchedAt: 1, _id: 1 } as const } : { hint: { run: 1 } };
  const pages = store.pages.find({ run }, { ...order, projection: { _id: 1 }, skip, limit });
  return pages.map(({ _id }) => _id).toArray();
}

const onlyPagesOf = gathered((store: Store, runs: string[]) => {
  const options = { projection: { 'links.text': 0, headers: 0, requestHeaders: 0 }, batchSize: runs.length + 1 };
  return store.pages.find({ run: { $in: runs } }, options).toArray();
});

/** For a run with `maxPages: 1`. The page comes without its headers and the text of its links. */
export const onlyPageOf = async (store: Store, run: string): Promise<PageDocument | undefined> =>
  (await onlyPagesOf(store, run)).find((page) => page.run === run);
