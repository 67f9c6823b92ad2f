// The jobs of one owner. An owner of `undefined` is the operator.
import type { Usage } from '@pentapod/contracts/api/keys';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { BYTES_STORED } from './sizes.ts';

export const ownedBy = (owner: string | undefined) =>
  ({ owner: owner ?? { $exists: false } }) satisfies Filter<JobDocument>;

export const runningJobsOfKey = (name: string, owner: string | undefined) =>
  ({ ...ownedBy(owner), submittedBy: name, state: 'running' }) satisfies Filter<JobDocument>;

export interface Holdings extends Usage {
  /** The pages that are stored, and those that unfinished jobs may still store under their `maxPages`. */
  promisedPages: number;
}

/** By the scheduler's last counts. Of `exceptRun` only the bytes count, so the rest shows what room it has. */
export async function holdingsOf(store: Store, owner: string | undefined, exceptRun?: string): Promise<Holdings> {
  const ofOthers = (value: unknown) => ({ $sum: { $cond: [{ $eq: ['$run', exceptRun ?? ''] }, 0, value] } });
  const sums = {
    runningJobs: ofOthers({ $cond: [{ $in: ['$state', ['receiving', 'running', 'paused']] }, 1, 0] }),
    pages: ofOthers('$counts.pages'),
    promisedPages: ofOthers({ $max: ['$counts.pages', { $cond: ['$finishedAt', 0, '$options.maxPages'] }] }),
    storedBytes: { $sum: BYTES_STORED },
  };
  const pipeline = [{ $match: ownedBy(owner) }, { $group: { _id: null, ...sums } }, { $project: { _id: 0 } }];
  const holdings = await store.jobs.aggregate<Holdings>(pipeline).next();
  return holdings ?? { runningJobs: 0, pages: 0, promisedPages: 0, storedBytes: 0 };
}

export const jobWithIdempotencyKey = (store: Store, idempotencyKey: string): Promise<JobDocument | null> =>
  store.jobs.findOne({ idempotencyKey });

/** For an ended job, which no service has in memory. */
export async function lowerMaxPages(store: Store, run: string, maxPages: number): Promise<void> {
  await store.jobs.updateOne(
    { run, finishedAt: { $ne: null } },
    { $min: { 'options.maxPages': maxPages }, $inc: { optionsVersion: 1 } },
  );
}
