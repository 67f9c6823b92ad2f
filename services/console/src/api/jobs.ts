// Reading, starting and steering jobs.
import type { JobFile } from '@pentapod/contracts/api/job-file';
import type { AcceptedJob, JobDetails, RetryAnswer } from '@pentapod/contracts/api/jobs';
import type { RetrySelection } from '@pentapod/contracts/jobs/control';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import { useQuery } from '@tanstack/react-query';
import { navigate } from 'wouter/use-browser-location';
import { counted } from '../ui/format.ts';
import { LIVE_MS, read, SLOW_MS } from './cache.ts';
import { request, withQuery } from './client.ts';

export type JobFields = Record<string, unknown>;

/** Both of the job's view, and of its routes under /v1. */
export const jobPath = (id: string, rest = ''): string => `/jobs/${encodeURIComponent(id)}${rest}`;

export const urlViewPath = (id: string, url: string, capture = 0): string =>
  withQuery(jobPath(id, '/url'), { url, capture: capture || undefined });

export const isUnderWay = ({ state }: JobStatus): boolean => ['receiving', 'running', 'paused'].includes(state);

export const jobQuery = (id: string) => read<JobDetails>(jobPath(id));

export const useJob = (id: string) =>
  useQuery({
    ...jobQuery(id),
    refetchInterval: ({ state: { data } }) => (data?.finishedAt && !data.isExtracting ? SLOW_MS : LIVE_MS),
  });

export const jobFileQuery = (id: string) => read<JobFile>(jobPath(id, '/file'));

/** With the same `idempotencyKey`, a job whose answer was lost can be sent again without starting twice. */
export const submitJob = (job: JobFields, idempotencyKey?: string): Promise<AcceptedJob> =>
  request('POST', '/jobs', { body: job, headers: idempotencyKey ? { 'idempotency-key': idempotencyKey } : {} });

export async function startAndShow(job: JobFields): Promise<void> {
  navigate(jobPath((await submitJob(job)).id));
}

/** Starts a new job with this one's seeds and options, apart from `changes`. */
export async function runAgain(id: string, changes: JobFields = {}): Promise<void> {
  const { job, hasAllSeeds } = await request<JobFile>('GET', jobPath(id, '/file'));
  // Only a refresh takes over seeds that are too many to pass through the browser.
  await startAndShow({ ...(hasAllSeeds ? job : { refreshOf: id }), ...changes });
}

export const updateJob = (id: string, changes: JobFields): Promise<void> =>
  request('PATCH', jobPath(id), { body: changes });

export async function retryUrls(id: string, selection: RetrySelection): Promise<string> {
  const { urls } = await request<RetryAnswer>('POST', jobPath(id, '/retry'), { body: selection });
  return `${counted(urls, 'URL')} will be tried again.`;
}
