// Ties a page that was reached by a link to the row of its referrer that holds the link.
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import type { RowAddress } from '@pentapod/contracts/pages';
import { rowsLinkingTo, urlIdOfPage } from './records.ts';
import { urlId } from '@pentapod/rules/url-id';

/** Longer than any chain of redirects that is followed. */
const MAX_STEPS = 20;

interface Origin {
  /** The ids of the URL that was linked to, and of the page that has the link. */
  link: string;
  referrer: string;
}

/** The referrer of a redirect's target is the redirect, so the link lies further back. */
async function originOf(store: Store, { _id, run }: PageDocument): Promise<Origin | undefined> {
  let link = urlIdOfPage(_id);
  for (let step = 0; step < MAX_STEPS; step++) {
    const projection = { referrer: 1, hops: 1 };
    const url = await store.urls.findOne<Pick<UrlDocument, 'referrer' | 'hops'>>({ _id: link }, { projection });
    if (!url?.referrer) break;
    const referrer = urlId(run, new URL(url.referrer));
    if (!url.hops) return { link, referrer };
    link = referrer;
  }
  return undefined;
}

/** By page id. A referrer's records are stored before its links are sent on, so they are there to be found. */
export async function parentsOf(store: Store, run: string, pages: PageDocument[]): Promise<Map<string, RowAddress>> {
  const linked = pages.filter(({ depth, parent }) => depth > 0 && !parent);
  const traced = linked.map(async (page) => {
    const origin = await originOf(store, page);
    return origin ? [{ page: page._id, ...origin }] : [];
  });
  const origins = (await Promise.all(traced)).flat();
  const parents = new Map<string, RowAddress>();
  const searches = [...Map.groupBy(origins, ({ referrer }) => referrer)].map(async ([referrer, children]) => {
    const links = children.map(({ link }) => link);
    const rows = await rowsLinkingTo(store, run, referrer, links);
    for (const { page, link } of children) {
      const row = rows.get(link);
      if (row) parents.set(page, row);
    }
  });
  await Promise.all(searches);
  return parents;
}
