// Changing a job's state. The scheduler acts on the change when it sees it, so asking twice is harmless.
import { NotFound } from '@pentapod/contracts/errors';
import type { ControlAction } from '@pentapod/contracts/jobs/control';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import { sleep } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { controlJob } from '@pentapod/store/jobs/control';
import { isAnySchedulerLeading, jobOfRun } from '@pentapod/store/jobs/lookups';
import { checkGrantsOfJob } from '../callers/grants.ts';
import type { Context, Options } from '../context.ts';
import { requestedJob, type JobRequest } from './find.ts';
import { currentStatus } from './status.ts';

const LONGEST_SETTLING_MS = 60_000;
/** A scheduler that is just starting has this long to take the lead. */
const SCHEDULER_GRACE_MS = 2000;

const controlling =
  (action: ControlAction) =>
  async (context: Context, request: JobRequest): Promise<JobStatus> => {
    const { store, job } = await requestedJob(context, request);
    if (action === 'resume') await checkGrantsOfJob(store, context.caller, job);
    return currentStatus(store, await controlJob(store, job._id, action));
  };

export const pauseJob = controlling('pause');
export const resumeJob = controlling('resume');
/** Its counts become final a little later, which `awaitFinalCounts` waits for. */
export const cancelJob = controlling('cancel');

/** Waits until `isDone`, as long as a scheduler is there to see to it. Returns the job as it then is. */
export async function awaitScheduler(
  store: Store,
  { _id: id, run }: JobDocument,
  isDone: (job: JobDocument) => boolean,
  signal?: AbortSignal,
): Promise<JobDocument> {
  for (const startedAt = Date.now(); ; await sleep(100, signal)) {
    signal?.throwIfAborted();
    const job = await jobOfRun(store, run);
    if (!job) throw new NotFound(`there is no job ${JSON.stringify(id)}`);
    const waitedMs = Date.now() - startedAt;
    if (isDone(job) || waitedMs > LONGEST_SETTLING_MS) return job;
    if (waitedMs > SCHEDULER_GRACE_MS && !(await isAnySchedulerLeading(store))) return job;
  }
}

/** Waits for a stopped job's last visits to end. */
export const settledJob = (store: Store, job: JobDocument, signal?: AbortSignal): Promise<JobDocument> =>
  awaitScheduler(store, job, ({ announced }) => announced, signal);

/** The status has no `finishedAt` if no scheduler made the counts final in time. */
export async function awaitFinalCounts(
  context: Context,
  request: JobRequest,
  { signal }: Options = {},
): Promise<JobStatus> {
  const { store, job } = await requestedJob(context, request);
  return currentStatus(store, await settledJob(store, job, signal));
}
