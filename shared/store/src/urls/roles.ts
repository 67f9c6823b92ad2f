// The writes by which a URL's role changes.
import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import { verdict, type Reason } from '@pentapod/contracts/reasons';
import type { Role } from '@pentapod/contracts/roles';
import type { RoleChange } from '@pentapod/rules/links/roles';
import type { AnyBulkWriteOperation, Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { UrlDocument } from './documents.ts';
import { SKIPS_AT_ONCE } from '../frontier/outcomes.ts';
import { URLS_BY_REASON } from '../schema.ts';
import type { Known } from './links.ts';

/** The driver would leave an undefined role out of a filter, and so match any. */
export const inRole = (role: Role | undefined): Filter<UrlDocument> => ({ role: role ?? { $exists: false } });

export interface Promotion extends RoleChange {
  /** As it was read. If it has changed since, nothing is written. */
  known: Known;
  /** The document that the outlink would have given a new URL. */
  entry: UrlDocument;
}

function writeOf({ known, entry, role, notCrawled, next }: Promotion): AnyBulkWriteOperation<UrlDocument> {
  const { _id, depth, rank, score, seed, referrer, hops, sitemap } = entry;
  const filter = { _id, reason: known.reason, ...inRole(known.role) };
  // A page has the depth of its links. An asset that is a page already keeps its place.
  const path = entry.role ? {} : { depth, rank, score, seed, referrer, hops, sitemap };
  const queued = { ...verdict('queued'), url: entry.url, hops, nesting: entry.nesting };
  const forgotten = { status: undefined, detail: undefined, redirectTo: undefined, attempts: undefined };
  const fields = {
    ...path,
    role,
    notCrawled,
    ...(next === 'request' && { ...queued, ...forgotten }),
    ...(next === 'pass-on' && { rejudge: true as const }),
  };
  const absent = Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [[name, '' as const]] : []));
  return { updateOne: { filter, update: { $set: fields, $unset: Object.fromEntries(absent) as Record<string, ''> } } };
}

export async function promoteUrls(store: Store, promotions: Promotion[]): Promise<void> {
  await store.urls.bulkWrite(promotions.map(writeOf), { ordered: false });
}

/**
 * For a spent page budget: some of the pending pages of a run, or of one of its hosts, are no longer to be crawled.
 * Those that are still wanted as assets or checks stay queued in that role. Fewer than `SKIPS_AT_ONCE` means all.
 */
export async function withdrawPages(
  store: Store,
  { run, options }: { run: string; options: JobOptions },
  reason: Reason,
  host?: string,
): Promise<number> {
  const pages: Filter<UrlDocument> = { reason: { $in: ['queued', 'retrying'] }, role: { $nin: ['asset', 'check'] } };
  const found = await store.urls
    .find({ run, host, ...pages }, { projection: { _id: 1 }, hint: URLS_BY_REASON, limit: SKIPS_AT_ONCE })
    .toArray();
  if (found.length === 0) return 0;
  const these: Filter<UrlDocument> = { _id: { $in: found.map(({ _id }) => _id) }, state: 'pending' };
  const plain = { ...these, ...inRole(undefined) };
  if (options.checkLinks)
    await store.urls.updateMany({ ...plain, sitemap: { $ne: true } }, { $set: { role: 'check', notCrawled: reason } });
  await store.urls.updateMany(plain, { $set: verdict(reason), $unset: { nextAttemptAt: '', detour: '', detail: '' } });
  await store.urls.updateMany({ ...these, role: 'page-and-asset' }, { $set: { role: 'asset', notCrawled: reason } });
  return found.length;
}

/** Whether `maxPages` kept a page from being crawled, although its URL has another reason. */
export async function hasWithdrawnPages(store: Store, { run }: JobDocument): Promise<boolean> {
  return (await store.urls.findOne({ run, notCrawled: 'max-pages' }, { projection: { _id: 1 } })) !== null;
}
