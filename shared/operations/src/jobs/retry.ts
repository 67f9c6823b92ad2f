import { Invalid } from '@pentapod/contracts/errors';
import { retrySelection, type RetrySelection } from '@pentapod/contracts/jobs/control';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import { problemsOf } from '@pentapod/rules/intake/problems';
import { readUrl } from '@pentapod/rules/intake/seeds';
import { statusOf } from '@pentapod/store/jobs/events';
import { lowerMaxPages } from '@pentapod/store/jobs/owners';
import { requestRetry, type RecordedRetry } from '@pentapod/store/jobs/retry';
import { hasStopped } from '@pentapod/store/jobs/transitions';
import { checkGrantsOfJob } from '../callers/grants.ts';
import { inTurn, pageAllowance } from '../callers/quotas.ts';
import type { Context, Options } from '../context.ts';
import { awaitScheduler, settledJob } from './control.ts';
import { requestedJob, type JobRequest } from './find.ts';
import { currentStatus } from './status.ts';

export interface RetryRequest extends JobRequest {
  /** Only these URLs, as a person would write them. */
  urls?: string[] | undefined;
  /** Only the URLs that have one of these reasons. */
  reasons?: string[] | undefined;
}

export interface RetryResult extends Omit<RecordedRetry, 'job'> {
  status: JobStatus;
}

/** Needs no server. */
export function checkRetry({ urls, reasons }: Omit<RetryRequest, 'id'>): RetrySelection {
  const { data, error } = retrySelection.safeParse({ urls, reasons });
  if (error) throw new Invalid('the retry is refused', { code: 'bad-retry', problems: problemsOf(error.issues) });
  return { ...data, urls: data.urls?.map((url) => readUrl(url, true)) };
}

/** Has a job's failed URLs queued again, and reopens it if it has ended. That is done even if the caller goes away. */
export async function retryJob(
  context: Context,
  request: RetryRequest,
  { signal }: Options = {},
): Promise<RetryResult> {
  const selection = checkRetry(request);
  const { store, job } = await requestedJob(context, request);
  if (hasStopped(job.state) && !job.finishedAt) await settledJob(store, job, signal);
  signal?.throwIfAborted();
  await checkGrantsOfJob(store, context.caller, job);
  const { job: recorded, ...result } = await inTurn(store, context.caller, async () => {
    const allowance = await pageAllowance(store, context.caller, job.run);
    if (allowance < (job.options.maxPages ?? Infinity)) await lowerMaxPages(store, job.run, allowance);
    return requestRetry(store, job._id, selection);
  });
  return { ...result, status: statusOf(recorded) };
}

/** Waits until the URLs of a job's retries count as pending, as long as a scheduler is there to see to it. */
export async function awaitRequeued(
  context: Context,
  request: JobRequest,
  { signal }: Options = {},
): Promise<JobStatus> {
  const { store, job } = await requestedJob(context, request);
  return currentStatus(store, await awaitScheduler(store, job, ({ retries }) => !retries?.length, signal));
}
