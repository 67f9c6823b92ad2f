import { LRUCache } from 'lru-cache';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { gathered } from '../gather.ts';

export type LiveRun = Pick<
  JobDocument,
  | '_id'
  | 'run'
  | 'state'
  | 'options'
  | 'optionsVersion'
  | 'previousRun'
  | 'defaultSelect'
  | 'hasHistory'
  | 'refreshedAt'
  | 'schedule'
>;

/** How long a service may go on working for a job that has ended or been deleted. */
export const LIVE_RUN_TTL_MS = 1000;
/** This long after a change to a job, no service starts on a message with the job as it was. */
export const JOB_CHANGE_KNOWN_MS = 1.5 * LIVE_RUN_TTL_MS;

const findLiveRuns = gathered((store: Store, runs: string[]) => {
  const projection = {
    run: 1,
    state: 1,
    options: 1,
    optionsVersion: 1,
    previousRun: 1,
    defaultSelect: 1,
    hasHistory: 1,
    refreshedAt: 1,
    schedule: 1,
  };
  return store.jobs.find<LiveRun>({ run: { $in: runs }, finishedAt: null }, { projection }).toArray();
});

/** Finds the unfinished job that a run belongs to. Messages of any other run are leftovers, to be dropped. */
export function liveRuns(store: Store): (run: string) => Promise<LiveRun | undefined> {
  const cache = new LRUCache<string, { job: LiveRun | undefined }>({
    max: 2000,
    ttl: LIVE_RUN_TTL_MS,
    ignoreFetchAbort: true,
    fetchMethod: async (run) => ({ job: (await findLiveRuns(store, run)).find((job) => job.run === run) }),
  });
  return async (run) => (await cache.fetch(run))?.job;
}
