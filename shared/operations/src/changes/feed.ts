// The changes that an ended refresh has found, each of them once.
import { NO_CHANGES, type Change, type ChangeReport, type PageChange } from '@pentapod/contracts/changes';
import { Conflict, Invalid } from '@pentapod/contracts/errors';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { findChanges, findVersions, reportedUrl, type HistoryDocument } from '@pentapod/store/history/history';
import { countPagesByChange } from '@pentapod/store/results/pages';
import type { Context, Options } from '../context.ts';
import { requestedJob, type JobRequest } from '../jobs/find.ts';
import { readPage, type Page, type PageRequest } from '../paging.ts';

const CHANGES_AT_ONCE = 500;
/** One page of a list holds about this much of records, and may so end before its limit. */
const MAX_LISTED_CHARACTERS = 8_000_000;

export interface ChangesRequest extends JobRequest, PageRequest {
  /** Only the changes of this kind. */
  change?: Change | undefined;
}

/** Undefined unless the job is a refresh. Until it has ended, and if an earlier release ended it, only its pages tell. */
export async function changeReport(store: Store, job: JobDocument): Promise<ChangeReport | undefined> {
  const since = job.options.refreshOf;
  if (!since) return undefined;
  if (job.changes) return { since, ...job.changes };
  const { new: added = 0, changed = 0, unchanged = 0 } = await countPagesByChange(store, job.run);
  return { since, ...NO_CHANGES, new: added, changed, unchanged, gone: job.reasons.gone ?? 0 };
}

export function refuseUnlessRefresh({ _id, options }: JobDocument): void {
  if (!options.refreshOf)
    throw new Invalid(`job ${_id} refreshes no other, so it has nothing to compare with`, { code: 'not-a-refresh' });
}

function refuseWithoutFeed(job: JobDocument): void {
  refuseUnlessRefresh(job);
  if (job.changes) return;
  const cause = job.finishedAt ? 'an earlier release ran it; its pages say how they changed' : 'it has not ended';
  throw new Conflict(`job ${job._id} has no list of changes, as ${cause}`, { code: 'no-changes-yet' });
}

export const factsOf = (entry: Omit<HistoryDocument, '_id' | 'v' | 'run' | 'depth' | 'seed' | 'referrer'>) => ({
  url: reportedUrl(entry),
  capture: entry.capture,
  since: entry.since?.job ?? null,
  lastSeenAt: entry.since?.at.toISOString() ?? null,
  status: entry.status ?? null,
  reason: entry.reason ?? null,
  movedTo: entry.movedTo ?? null,
});

/** Worked out from the two bodies, so that they follow the job's rules as they are now. */
export async function recordsOf(store: Store, { options }: JobDocument, entry: HistoryDocument) {
  if (!options.extract) return null;
  const { changedRecords, loadVersions } = await import('./versions.ts');
  const { before, after } = await findVersions(store, entry);
  return changedRecords(options.extract, await loadVersions(store, before, after));
}

async function rowOf(store: Store, job: JobDocument, entry: HistoryDocument, withRecords = true): Promise<PageChange> {
  const records = withRecords ? await recordsOf(store, job, entry) : null;
  return { ...factsOf(entry), change: entry.change as Change, records };
}

async function* allRows(store: Store, job: JobDocument, withRecords: boolean): AsyncGenerator<PageChange> {
  for (let after: string | undefined = ''; after !== undefined;) {
    const entries: HistoryDocument[] = await findChanges(store, job.run, CHANGES_AT_ONCE, after);
    for (const entry of entries) yield await rowOf(store, job, entry, withRecords);
    after = entries[CHANGES_AT_ONCE - 1]?._id;
  }
}

/** For an export. A job that has no such list is refused at once. */
export function changeRows(store: Store, job: JobDocument, withRecords: boolean): AsyncGenerator<PageChange> {
  refuseWithoutFeed(job);
  return allRows(store, job, withRecords);
}

export async function listChanges(
  context: Context,
  request: ChangesRequest,
  { signal }: Options = {},
): Promise<Page<PageChange>> {
  const { store, job } = await requestedJob(context, request);
  refuseWithoutFeed(job);
  const read = (limit: number | undefined) =>
    readPage(
      { cursor: request.cursor, limit },
      (most, after) => findChanges(store, job.run, most, after?.id, request.change && [request.change]),
      ({ _id }) => ({ id: _id }),
    );
  const { items: entries, next } = await read(request.limit);
  const items: PageChange[] = [];
  let characters = 0;
  for (const entry of entries) {
    if (characters > MAX_LISTED_CHARACTERS) return { items, next: (await read(items.length)).next };
    signal?.throwIfAborted();
    const item = await rowOf(store, job, entry);
    characters += JSON.stringify(item.records).length;
    items.push(item);
  }
  return { items, next };
}
