// Jobs with `keepDays`, which are deleted once they have been over for that long.
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { LIVE_RUN_TTL_MS } from './live-runs.ts';

const DAY_MS = 86_400_000;

/** Never so soon that a service may still be writing for the job. */
export const expiryOf = ({ options: { keepDays } }: JobDocument, finishedAt: Date): Date | undefined =>
  keepDays === undefined ? undefined : new Date(finishedAt.getTime() + Math.max(keepDays * DAY_MS, LIVE_RUN_TTL_MS));

/** A job that a retry has reopened is not `announced`, and gets a new time when it ends again. */
export const isExpired = () => ({ expiresAt: { $lte: new Date() }, announced: true, operation: { $exists: false } });

/** Those that are longest overdue come first. */
export const expiredJobs = (store: Store, limit: number): Promise<JobDocument[]> =>
  store.jobs
    .find(isExpired(), { projection: { parts: 0, pastCounts: 0 }, sort: { expiresAt: 1 }, limit, batchSize: limit + 1 })
    .toArray();

/** For jobs that are still needed, which must not stay at the head of the line. */
export async function postponeExpiry(store: Store, runs: string[], until: Date): Promise<void> {
  if (runs.length > 0) await store.jobs.updateMany({ run: { $in: runs } }, { $max: { expiresAt: until } });
}
