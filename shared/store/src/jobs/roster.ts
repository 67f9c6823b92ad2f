// What the scheduler reads and writes in `jobs`.
import { countsOf, type Counts, type ReasonCounts } from '@pentapod/contracts/reasons';
import { hasRoles } from '@pentapod/contracts/roles';
import { countsWithCaptures, dropStagedCaptures } from '../browser/captures.ts';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { dropUnusedUploads } from '../pages/body-parts.ts';
import { sendUpdates } from '../gather.ts';
import { hasWithdrawnPages } from '../urls/roles.ts';
import { expiryOf } from './expiry.ts';
import { pastCountsWith } from './past-counts.ts';
import { isStoringSeeds } from './intake-lease.ts';
import { isBeingDeleted } from './long-operations.ts';
import { moveJob, moveJobAndRead, moveJobs } from './transitions.ts';

const headline = { _id: 0, run: 1, owner: 1, state: 1, optionsVersion: 1, 'counts.pending': 1, 'retries.number': 1 };
/** Enough to tell whether a job has changed. */
export type JobHeadline = Pick<JobDocument, 'run' | 'owner' | 'state' | 'optionsVersion'> & {
  counts: { pending: number };
  retries?: { number: number }[];
};

const outline = {
  run: 1,
  owner: 1,
  state: 1,
  options: 1,
  optionsVersion: 1,
  startedAt: 1,
  retriedAt: 1,
  'retries.number': 1,
  'submittedOptions.exclude': 1,
  'pendingUpdate.links': 1,
  firstHosts: 1,
  previousRun: 1,
  ownHosts: 1,
};
/** Enough to schedule a job. */
export type JobOutline = Pick<JobDocument, '_id' | Exclude<keyof typeof outline, `${string}.${string}`>> &
  Pick<JobHeadline, 'retries'> & { submittedOptions?: { exclude: string[] }; pendingUpdate?: object };

/** Jobs that are running, have a retry or an update waiting, or have stopped and are yet to be announced. Within a state, the oldest is first. */
export const jobsNeedingWork = (store: Store): Promise<JobHeadline[]> =>
  store.jobs
    .find<JobHeadline>(
      {
        announced: false,
        state: { $in: ['cancelled', 'failed', 'finished', 'paused', 'running'] },
        $nor: [{ state: 'paused', 'retries.0': { $exists: false }, pendingUpdate: { $exists: false } }],
      },
      { projection: headline, sort: { state: 1, submittedAt: 1 } },
    )
    .toArray();

export const jobHeadlines = (store: Store, runs: string[]): Promise<JobHeadline[]> =>
  store.jobs.find<JobHeadline>({ run: { $in: runs } }, { projection: headline }).toArray();

export const jobOutlines = (store: Store, runs: string[]): Promise<JobOutline[]> =>
  store.jobs.find<JobOutline>({ run: { $in: runs } }, { projection: outline }).toArray();

type Counted = Pick<JobDocument, 'run' | 'options'>;

const countsOfJob = async (store: Store, { run, options }: Counted, reasons: ReasonCounts): Promise<Counts> =>
  options.browser ? countsWithCaptures(store, run, reasons) : countsOf(reasons);

export async function saveCounts(store: Store, job: Counted, reasons: ReasonCounts): Promise<void> {
  const counts = await countsOfJob(store, job, reasons);
  const update = { $set: { reasons, counts, pastCounts: await pastCountsWith(store, job.run, counts) } };
  await sendUpdates(store.jobs, [{ updateOne: { filter: { run: job.run, finishedAt: null }, update } }]);
}

async function isCutByMaxPages(store: Store, job: JobDocument, reasons: ReasonCounts): Promise<boolean> {
  if (reasons['max-pages']) return true;
  const { maxPages = Infinity } = job.options;
  return hasRoles(job.options) && countsOf(reasons).pages >= maxPages && hasWithdrawnPages(store, job);
}

/** A job that has been refreshed since it first ended keeps the changes that it had. */
async function changesOf(store: Store, job: JobDocument): Promise<JobDocument['changes']> {
  if (!job.previousRun || job.refreshedAt || isBeingDeleted(job)) return undefined;
  return (await import('../history/settle.ts')).settleHistory(store, job);
}

/** Makes a job's counts final. Null if a judge was storing its seeds when `seen` was read, or it has changed since. */
export async function closeJob(store: Store, seen: JobDocument, reasons: ReasonCounts): Promise<JobDocument | null> {
  if (isStoringSeeds(seen)) return null;
  const { run, revision, state } = seen;
  const unchanged = { run, revision, state, finishedAt: null };
  // A job that a retry has reopened may still have the URLs that its cancelling skipped.
  const reason =
    seen.reason ??
    ((await isCutByMaxPages(store, seen, reasons)) ? 'max-pages' : reasons.cancelled ? 'cancelled' : null);
  const counts = await countsOfJob(store, seen, reasons);
  const changes = await changesOf(store, seen);
  const finishedAt = new Date();
  const final = { reason, reasons, counts, changes, finishedAt, expiresAt: expiryOf(seen, finishedAt) };
  if (state === 'running') {
    const job = await moveJobAndRead(store, 'finish', unchanged, final);
    return job?.finishedAt ? job : null;
  }
  return store.jobs.findOneAndUpdate(unchanged, { $set: final, $unset: { joinKey: '' } }, { returnDocument: 'after' });
}

/** Does nothing to a job that a retry has reopened meanwhile. */
export async function markAnnounced(store: Store, { run, options, finishedAt }: JobDocument): Promise<void> {
  if (options.browser && (await store.jobs.findOne({ run, finishedAt }))) await dropStagedCaptures(store, run);
  await dropUnusedUploads(store, { run, finishedAt });
  await sendUpdates(store.jobs, [
    { updateOne: { filter: { run, finishedAt }, update: { $set: { announced: true } } } },
  ]);
}

export async function failJobsWithMissingParts(store: Store, lastPartBefore: Date): Promise<void> {
  await moveJobs(
    store,
    'refuse',
    { announced: false, lastPartAt: { $lt: lastPartBefore } },
    { reason: 'parts-missing' },
  );
}

/** For an error in the scheduler's own work on a job. */
export async function failJobForError(store: Store, run: string, error: string): Promise<void> {
  await moveJob(store, 'fail', { run }, { reason: 'internal-error', error });
}
