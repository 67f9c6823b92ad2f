import { Conflict } from '@pentapod/contracts/errors';
import { sleep, unlessAborted } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { deleteRun } from '@pentapod/store/jobs/delete-run';
import { collectionSizes, compactShrunk, type DiskSpace } from '@pentapod/store/jobs/disk-space';
import { LIVE_RUN_TTL_MS } from '@pentapod/store/jobs/live-runs';
import { closeForDeletion, isBeingDeleted, recordDeletion } from '@pentapod/store/jobs/long-operations';
import { moveJob } from '@pentapod/store/jobs/transitions';
import type { Context, Options } from '../context.ts';
import { underLease, type LeaseProgress } from '../long-operations/lease.ts';
import { settledJob } from './control.ts';
import { requestedJob, type JobRequest } from './find.ts';
import { whyStillNeeded } from './needed.ts';

/** `deleted`: the job is gone, and only giving back its room on the disk remains. */
export type DeleteProgress = LeaseProgress | { type: 'deleted' };

/** Ends the job, and outwaits any service that may still believe it to be running. */
async function stopWriting(store: Store, job: JobDocument, signal: AbortSignal | undefined): Promise<void> {
  await moveJob(store, 'cancel', { run: job.run }, { reason: 'cancelled' });
  const finishedAt = (await settledJob(store, job, signal)).finishedAt ?? new Date();
  await closeForDeletion(store, job.run, finishedAt);
  await sleep(Math.max(0, Math.min(LIVE_RUN_TTL_MS, finishedAt.getTime() + LIVE_RUN_TTL_MS - Date.now())), signal);
  signal?.throwIfAborted();
}

/** Carries out a deletion that is recorded on the job. */
export async function finishDeletion(store: Store, run: string, options: Options<DeleteProgress>): Promise<DiskSpace> {
  const { signal, onProgress } = options;
  const before = await collectionSizes(store, run);
  await underLease(store, run, options, {
    isWanted: isBeingDeleted,
    async work(job) {
      await stopWriting(store, job, signal);
      await unlessAborted(deleteRun(store, run), signal);
    },
  });
  onProgress?.({ type: 'deleted' });
  return unlessAborted(compactShrunk(store, before), signal);
}

/** Removes a job and all that it has stored. Once that is `recorded`, it is done even if the caller goes away. */
export async function deleteJob(
  context: Context,
  request: JobRequest,
  options: Options<DeleteProgress> = {},
): Promise<DiskSpace> {
  const { store, job } = await requestedJob(context, request);
  const need = await whyStillNeeded(store, job, context.caller);
  if (need) throw new Conflict(need);
  options.signal?.throwIfAborted();
  if (!(await recordDeletion(store, job, context.caller.name))) return deleteJob(context, request, options);
  options.onProgress?.({ type: 'recorded' });
  return finishDeletion(store, job.run, options);
}
