// A fetched URL's links as MongoDB has them, so that they can be judged again without a new request.
import type { FoundLinks } from '@pentapod/contracts/messages';
import type { LinkMarks } from '@pentapod/contracts/pages';
import { FORMAT } from '@pentapod/contracts/version';
import { marksOf, objectionsOf } from '@pentapod/rules/links/marks';
import { SITEMAPS_ONLY, type LinkSource } from '@pentapod/rules/links/outlinks';
import type { Skip } from '@pentapod/rules/skip';
import { urlId } from '@pentapod/rules/url-id';
import { pagesOfUrls } from '../browser/captures.ts';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { UrlDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { linkListId } from '../schema.ts';
import { inRole } from './roles.ts';

const URLS_AT_ONCE = 50;

type LinksOfPage = Pick<PageDocument, '_id' | 'links' | 'further' | 'fetchedAt'> & LinkMarks;

export interface StoredSource extends LinkSource {
  /** Known only for a page. */
  fetchedAt: Date | undefined;
}

function sourceOf(entry: UrlDocument, page?: LinksOfPage): StoredSource {
  const { _id, url, reason, depth, seed, score, hops = 0, redirectTo, storedAs, sitemap, role, nesting } = entry;
  const hasLists = reason === 'sitemap' || reason === 'noindex' || page?.further !== undefined;
  return {
    url,
    depth,
    seed,
    hops,
    score,
    role,
    nesting,
    // Any other answer came at the end of its redirects.
    followed: role && reason !== 'redirect' && reason !== 'mirror',
    links: page?.links.map((link) => link.url) ?? [],
    ...marksOf(page ?? {}),
    isSitemap: sitemap ?? reason === 'sitemap',
    // A URL whose page is stored under another one is as near as that one.
    redirectTo: storedAs ?? redirectTo,
    fetchedAt: page?.fetchedAt,
    listedUnder: hasLists ? _id : undefined,
  };
}

/** One source for each URL. Pages are read in the driver's batches, which hold 16 MiB at most. */
export async function* storedSources(store: Store, urls: UrlDocument[]): AsyncGenerator<StoredSource> {
  const unread = new Map(urls.map((url) => [url._id, url]));
  const projection = { 'links.url': 1, nofollow: 1, nofollowLinks: 1, actionLinks: 1, further: 1, fetchedAt: 1 };
  for await (const page of store.pages.find<LinksOfPage>({ _id: { $in: [...unread.keys()] } }, { projection })) {
    const url = unread.get(page._id);
    unread.delete(page._id);
    if (url) yield sourceOf(url, page);
  }
  for (const url of unread.values()) yield sourceOf(url);
}

/** The source once more for each part of its links in `linkLists`: a sitemap's, a noindex page's or a capture's. */
export async function* listedParts(store: Store, run: string, source: LinkSource): AsyncGenerator<LinkSource> {
  if (!source.listedUnder) return;
  for (let part = 0; ; part++) {
    const list = await store.linkLists.findOne({ _id: linkListId(run, source.listedUnder, part) });
    if (!list) return;
    yield {
      ...source,
      redirectTo: undefined,
      links: list.links,
      assets: list.assets,
      checks: list.checks,
      sitemaps: list.sitemaps,
      objections: undefined,
      ...marksOf(list),
    };
  }
}

/** Makes a function that tells what the markup of the page that led to one of `urls` holds against that link. */
export async function objectionsOfReferrers(
  store: Store,
  { run, options }: JobDocument,
  urls: UrlDocument[],
): Promise<(url: UrlDocument) => Skip | undefined> {
  const referrers = new Set(urls.flatMap(({ referrer, hops }) => (hops ? [] : (referrer ?? []))));
  if (referrers.size === 0) return () => undefined;
  const ids = [...referrers].map((url) => ({ url, id: urlId(run, new URL(url)) }));
  const ofPages = new Map(ids.map(({ url, id }) => [id, url]));
  if (options.nofollow === 'all') {
    const sitemaps = await store.urls.distinct('_id', { _id: { $in: [...ofPages.keys()] }, reason: 'sitemap' });
    const listing = new Set(sitemaps.map((id) => ofPages.get(id)));
    return ({ referrer, hops }) => (hops || !referrer || listing.has(referrer) ? undefined : SITEMAPS_ONLY.skip);
  }
  const ofLists = new Map(ids.map(({ url, id }) => [linkListId(run, id, 0), url]));
  const marks = { nofollow: 1, nofollowLinks: 1, actionLinks: 1 };
  const marked = (among: Map<string, string>) => ({
    _id: { $in: [...among.keys()] },
    $or: Object.keys(marks).map((mark) => ({ [mark]: { $exists: true } })),
  });
  const found = await Promise.all([
    store.pages.find<LinkMarks & { _id: string }>(marked(ofPages), { projection: marks }).toArray(),
    store.linkLists.find<LinkMarks & { _id: string }>(marked(ofLists), { projection: marks }).toArray(),
  ]);
  const objections = new Map(
    found.flat().map((source) => [ofPages.get(source._id) ?? ofLists.get(source._id), objectionsOf(source, options)]),
  );
  return ({ url, referrer, hops }) =>
    hops || !referrer ? undefined : objections.get(referrer)?.find((objection) => objection.applies(url))?.skip;
}

/** What a robots.txt names arrives in the message, and is needed again if the file's depth falls. */
export async function saveNamedSitemaps(store: Store, items: FoundLinks[]): Promise<void> {
  const lists = items.flatMap(({ run, id, sitemaps }) =>
    sitemaps ? { _id: linkListId(run, id, 0), v: FORMAT, links: [], sitemaps } : [],
  );
  await insertNew(store.linkLists, lists);
}

/** Some of the fetched URLs whose depth has fallen since their links were judged. */
export const urlsToRejudge = (store: Store, run: string): Promise<UrlDocument[]> =>
  store.urls.find({ run, rejudge: true }, { limit: URLS_AT_ONCE }).toArray();

/** Gives their pages the new depth too. A URL whose depth has fallen yet again keeps its mark. */
export async function markRejudged(store: Store, urls: UrlDocument[]): Promise<void> {
  await store.pages.bulkWrite(
    urls.map(({ _id, depth, referrer }) => ({
      updateMany: { filter: { ...pagesOfUrls([_id]), depth: { $gt: depth } }, update: { $set: { depth, referrer } } },
    })),
    { ordered: false },
  );
  await store.urls.bulkWrite(
    urls.map(({ _id, depth, role }) => ({
      updateOne: { filter: { _id, depth, ...inRole(role) }, update: { $unset: { rejudge: '' } } },
    })),
    { ordered: false },
  );
}
