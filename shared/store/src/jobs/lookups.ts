// Finding jobs for those who ask about them.
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { gathered } from '../gather.ts';

export const jobWithId = (store: Store, id: string): Promise<JobDocument | null> => store.jobs.findOne({ _id: id });

const jobsOfRuns = gathered((store: Store, runs: string[]) => store.jobs.find({ run: { $in: runs } }).toArray());

export const jobOfRun = async (store: Store, run: string): Promise<JobDocument | null> =>
  (await jobsOfRuns(store, run)).find((job) => job.run === run) ?? null;

const unfinishedRefreshes = gathered((store: Store, runs: string[]) =>
  store.jobs
    .find({ $or: [{ previousRun: { $in: runs } }, { historyFrom: { $in: runs } }], finishedAt: null })
    .toArray(),
);

/** A job that is refreshing this run, and so still reads its pages. */
export const unfinishedRefreshOf = async (store: Store, run: string): Promise<JobDocument | undefined> =>
  (await unfinishedRefreshes(store, run)).find((job) => job.previousRun === run || job.historyFrom?.includes(run));

export async function isAnyBrowserJobRunning(store: Store): Promise<boolean> {
  // `announced` lets the index of unfinished jobs answer.
  const filter = { announced: false, state: 'running', 'options.browser': { $exists: true } } as const;
  return (await store.jobs.findOne(filter, { projection: { _id: 1 } })) !== null;
}

export const isAnySchedulerLeading = async (store: Store): Promise<boolean> =>
  (await store.leaders.findOne({ $expr: { $gt: ['$expiresAt', '$$NOW'] } })) !== null;
