// The changes that the scheduler makes to URLs: outcomes that have no links, retries and skips.
import { pageReasons, verdict, type Reason } from '@pentapod/contracts/reasons';
import type { AnyBulkWriteOperation, UpdateFilter } from 'mongodb';
import { pagesOfUrls } from '../browser/captures.ts';
import type { Store } from '../connect.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { clearExtractions } from '../records/records.ts';
import { URLS_BY_REASON } from '../schema.ts';
import { hasUrls } from '../urls/small-runs.ts';

export const SKIPS_AT_ONCE = 2000;

/** Ends some of the pending URLs of a run, or of one of its hosts. Fewer than `SKIPS_AT_ONCE` means all. */
export async function skipPending(
  store: Store,
  run: string,
  reason: Reason,
  host?: string,
  detail?: string,
): Promise<number> {
  const pending = { $in: ['queued', 'retrying'] satisfies Reason[] };
  const found = await store.urls
    .find({ run, reason: pending, host }, { projection: { _id: 1 }, hint: URLS_BY_REASON, limit: SKIPS_AT_ONCE })
    .toArray();
  if (found.length === 0) return 0;
  await store.urls.updateMany(
    { _id: { $in: found.map(({ _id }) => _id) }, state: 'pending' },
    { $set: { ...verdict(reason), detail }, $unset: { nextAttemptAt: '', detour: '', ...(!detail && { detail: '' }) } },
  );
  return found.length;
}

const RETRIES_AT_ONCE = 1000;
const hasRetrying = hasUrls({ reason: 'retrying' });

/** Queues URLs whose next attempt is due. `nextAt` is when to look again. */
export async function queueDueRetries(
  store: Store,
  run: string,
): Promise<{ hosts: string[]; nextAt: Date | undefined }> {
  if (!(await hasRetrying(store, run))) return { hosts: [], nextAt: undefined };
  const waiting = await store.urls
    .find(
      { run, reason: 'retrying' },
      { projection: { host: 1, nextAttemptAt: 1 }, sort: { nextAttemptAt: 1 }, limit: RETRIES_AT_ONCE },
    )
    .toArray();
  const today = new Date();
  const due = waiting.filter(({ nextAttemptAt = today }) => nextAttemptAt <= today);
  if (due.length > 0) {
    await store.urls.updateMany(
      { _id: { $in: due.map(({ _id }) => _id) }, reason: 'retrying' },
      { $set: verdict('queued'), $unset: { nextAttemptAt: '' } },
    );
  }
  const nextAt = due.length === RETRIES_AT_ONCE ? today : waiting[due.length]?.nextAttemptAt;
  return { hosts: due.map(({ host }) => host), nextAt };
}

/** A change to a URL that a visit's report calls for. */
export interface UrlChange {
  id: string;
  /** The count that the visit went out with. A report that is handled twice no longer matches it. */
  attempts: number;
  change: Pick<UrlDocument, 'reason' | 'attempts' | 'status' | 'detail' | 'nextAttemptAt' | 'detour' | 'handover'>;
}

export async function changeUrls(store: Store, changes: UrlChange[]): Promise<void> {
  const alike = Map.groupBy(changes, ({ attempts, change }) => JSON.stringify([attempts, change]));
  const updates = [...alike.values()].flatMap((group): AnyBulkWriteOperation<UrlDocument>[] =>
    group.slice(0, 1).map(({ attempts, change }) => {
      const absent = (['status', 'detail', 'detour'] as const).filter((field) => change[field] === undefined);
      const update: UpdateFilter<UrlDocument> = {
        $set: { ...change, ...verdict(change.reason) },
        $unset: Object.fromEntries(absent.map((field) => [field, ''])),
      };
      const untouched = { reason: 'queued' as const, attempts: { $not: { $gt: attempts } } };
      // A page that has become an asset meanwhile is wanted whatever it holds.
      const role = change.reason === 'not-html' ? { $ne: 'page-and-asset' as const } : undefined;
      return { updateMany: { filter: { _id: { $in: group.map(({ id }) => id) }, ...untouched, role }, update } };
    }),
  );
  if (updates.length > 0) await store.urls.bulkWrite(updates, { ordered: false });
}

/** A page can be stored and its URL then end some other way, after a fault. The URL's reason is what counts. */
export async function dropUncountedPages(store: Store, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const uncounted = await store.urls.distinct('_id', { _id: { $in: ids }, reason: { $nin: pageReasons } });
  const pages = uncounted.length === 0 ? [] : await store.pages.find(pagesOfUrls(uncounted)).toArray();
  for (const [run, ofRun] of Map.groupBy(pages, (page) => page.run)) await clearExtractions(store, run, ofRun);
  if (pages.length > 0) await store.pages.deleteMany(pagesOfUrls(uncounted));
}

/** Fails those of these URLs that are pending, as the message that carried them was dead-lettered. */
export async function failDeadLettered(store: Store, ids: string[], detail: string): Promise<void> {
  if (ids.length === 0) return;
  await store.urls.updateMany(
    { _id: { $in: ids }, state: 'pending' },
    { $set: { ...verdict('dead-letter'), detail }, $unset: { nextAttemptAt: '', detour: '' } },
  );
  await dropUncountedPages(store, ids);
}
