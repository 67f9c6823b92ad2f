import type { Store } from '../connect.ts';
import type { PageDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { findOwner, saveBodies, type BodyKey, type NewBody } from './bodies.ts';

/** A page with this body, if the run has stored one. */
export async function findPageWithBody(store: Store, key: BodyKey): Promise<PageDocument | undefined> {
  const owner = await findOwner(store, key);
  return (owner && (await store.pages.findOne({ _id: owner.page }))) ?? undefined;
}

/**
 * Stores the bodies and then the pages, and sets `duplicateOf` on each page whose body another had first.
 * A page that is stored already stays as it is. Those are returned, by id.
 */
export async function savePages(
  store: Store,
  entries: { page: PageDocument; body: NewBody }[],
): Promise<Map<string, PageDocument>> {
  const owners = await saveBodies(store, entries);
  const pages = entries.map(({ page }) => page);
  for (const [index, page] of pages.entries()) {
    const owner = owners[index];
    if (owner && owner.page !== page._id) page.duplicateOf = owner.url;
  }
  const repeated = (await insertNew(store.pages, pages)).map(({ _id }) => _id);
  const earlier = repeated.length === 0 ? [] : await store.pages.find({ _id: { $in: repeated } }).toArray();
  return new Map(earlier.map((page) => [page._id, page]));
}
