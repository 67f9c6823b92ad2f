// Deletes the jobs whose `keepDays` have passed. Every parser does it, and any number may at once.
import { randomUUID } from 'node:crypto';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { deleteRuns } from '@pentapod/store/jobs/delete-run';
import { expiredJobs, postponeExpiry } from '@pentapod/store/jobs/expiry';
import { recordExpiries } from '@pentapod/store/jobs/long-operations';
import { isKeptPastExpiry } from '../jobs/needed.ts';

const JOBS_AT_ONCE = 200;
const ASK_AGAIN_MS = 10_000;
/** A whole batch of jobs this small is deleted well within one lease. */
const SMALL_JOB_URLS = 250;

/** A schedule's runs share bodies, as may the job that one refreshes. Deleting those takes more care. */
const isSmallAndAlone = ({ reasons, schedule, refreshedAt }: JobDocument): boolean =>
  !schedule && !refreshedAt && Object.values(reasons).reduce((sum, count) => sum + count, 0) <= SMALL_JOB_URLS;

/**
 * Records the deletion of one batch of expired jobs. The small ones are deleted here, together, because the API can make
 * many of them a second. The others, and any that a crash leaves, are taken up as abandoned operations.
 * Returns whether more are due.
 */
export async function expireJobs(store: Store): Promise<boolean> {
  const due = await expiredJobs(store, JOBS_AT_ONCE);
  if (due.length === 0) return false;
  const needs = await Promise.all(due.map((job) => isKeptPastExpiry(store, job)));
  const groups = Object.groupBy(due, (job, index) =>
    needs[index] ? 'needed' : isSmallAndAlone(job) ? 'small' : 'others',
  );
  const runsOf = (jobs: JobDocument[] = []) => jobs.map(({ run }) => run);
  await postponeExpiry(store, runsOf(groups.needed), new Date(Date.now() + ASK_AGAIN_MS));
  await recordExpiries(store, runsOf(groups.others), randomUUID());
  await deleteRuns(store, await recordExpiries(store, runsOf(groups.small), randomUUID()));
  return due.length === JOBS_AT_ONCE;
}
