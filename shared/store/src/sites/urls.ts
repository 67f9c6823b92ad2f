// The URLs and pages by which two sites are compared, and those of a mirror that are mapped to its twin.
import { pageReasons, verdict, type Reason } from '@pentapod/contracts/reasons';
import { urlId } from '@pentapod/rules/url-id';
import type { Store } from '../connect.ts';
import type { SiteDocument } from './documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { idsOfHost } from '../frontier/queued.ts';
import { insertNew } from '../insert-new.ts';
import { readBody } from '../pages/bodies.ts';
import { URLS_BY_REASON } from '../schema.ts';

export type Entry = Pick<UrlDocument, '_id' | 'reason'>;
export type MappedUrl = Pick<UrlDocument, '_id' | 'url' | 'redirectTo'>;

export const pathOf = (url: string): string => url.slice(url.indexOf('/', 'https://'.length));

export const idAt = (run: string, origin: string, path: string): string => urlId(run, new URL(origin + path));

/** The run's entry for each path, where it has one. */
export async function entriesAt(store: Store, run: string, origin: string, paths: string[]) {
  const ids = paths.map((path) => idAt(run, origin, path));
  const found = await store.urls.find<Entry>({ _id: { $in: ids } }, { projection: { reason: 1 } }).toArray();
  return ids.map((id) => found.find(({ _id }) => _id === id));
}

export const idsWithReason = async (store: Store, ids: string[], reasons: Reason[]): Promise<Set<string>> =>
  new Set(await store.urls.distinct('_id', { _id: { $in: ids }, reason: { $in: reasons } }));

/** The seed that led to one of the host's URLs. */
export const someSeedOf = async (store: Store, run: string, host: string): Promise<string | undefined> =>
  (await store.urls.findOne({ _id: idsOfHost(run, host) }, { projection: { seed: 1 } }))?.seed;

export async function linksOfPage(store: Store, id: string): Promise<string[]> {
  const page = await store.pages.findOne({ _id: id }, { projection: { 'links.url': 1 } });
  return (page?.links ?? []).map(({ url }) => url);
}

/** Still compressed. */
export async function bodyOfPage(store: Store, id: string): Promise<Uint8Array | undefined> {
  const page = await store.pages.findOne({ _id: id }, { projection: { run: 1, contentHash: 1 } });
  return page ? readBody(store, page) : undefined;
}

/** Has URLs fetched before the others of their host, and even if the host is held. */
export async function markUrgent(store: Store, ids: string[]): Promise<void> {
  await store.urls.updateMany({ _id: { $in: ids }, state: 'pending' }, { $set: { urgent: true } });
}

/** Queues mapped URLs again, this time to be requested. Returns how many there were. */
export async function unmap(store: Store, ids: string[]): Promise<number> {
  if (ids.length === 0) return 0;
  const { modifiedCount } = await store.urls.updateMany(
    { _id: { $in: ids }, reason: 'mirror' },
    { $set: { ...verdict('queued'), asWritten: true }, $unset: { redirectTo: '', detail: '', rejudge: '' } },
  );
  return modifiedCount;
}

/** Has these URLs requested soon, whether they are new, waiting or mapped. */
export async function requestAsWritten(store: Store, urls: UrlDocument[]): Promise<void> {
  const known = (await insertNew(store.urls, urls)).map(({ _id }) => _id);
  if (known.length === 0) return;
  await store.urls.updateMany({ _id: { $in: known }, reason: 'queued' }, { $set: { asWritten: true } });
  await unmap(store, known);
  await markUrgent(store, known);
}

const SAMPLED_URLS = 4000;

/** Ids are hashes, so the first few are a fair sample. If few of those are pages, the nearest pages fill it up. */
export async function somePages(store: Store, run: string, host: string, limit: number): Promise<UrlDocument[]> {
  const pages = { run, reason: { $in: pageReasons }, host };
  const sample = await store.urls
    .aggregate<UrlDocument>([
      { $match: { _id: idsOfHost(run, host) } },
      { $limit: SAMPLED_URLS },
      { $match: pages },
      { $limit: limit },
    ])
    .toArray();
  if (sample.length === limit) return sample;
  const others = { ...pages, _id: { $nin: sample.map(({ _id }) => _id) } };
  return [...sample, ...(await store.urls.find(others, { hint: URLS_BY_REASON, limit }).toArray())];
}

export const someMappedIds = async (store: Store, { run, host }: SiteDocument, limit: number): Promise<string[]> =>
  store.urls
    .find({ run, reason: 'mirror', host }, { projection: { _id: 1 }, hint: URLS_BY_REASON, limit })
    .map(({ _id }) => _id)
    .toArray();

/** A site's mapped URLs in order of id, from the start or past `after`. */
export const mappedUrlsAfter = (store: Store, { run, host }: SiteDocument, after: string | undefined, limit: number) =>
  store.urls
    .find<MappedUrl>(
      { _id: { ...idsOfHost(run, host), $gt: after }, host, reason: 'mirror' },
      { projection: { url: 1, redirectTo: 1 }, sort: { _id: 1 }, hint: { _id: 1 }, limit },
    )
    .toArray();
