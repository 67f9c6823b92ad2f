// Every change of a job's state is a row of this table.
import type { JobState } from '@pentapod/contracts/jobs/events';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { sendUpdates } from '../gather.ts';
import { jobOfRun } from './lookups.ts';

export const transitions = {
  /** All the parts of the job have come, and a seed is usable. */
  start: { from: ['receiving'], to: 'running' },
  /** A part never came, or no seed is usable. */
  refuse: { from: ['receiving'], to: 'failed' },
  pause: { from: ['running'], to: 'paused' },
  resume: { from: ['paused'], to: 'running' },
  cancel: { from: ['receiving', 'running', 'paused'], to: 'cancelled' },
  /** Going on would be useless or harmful, as with a wrong password. */
  fail: { from: ['running', 'paused'], to: 'failed' },
  /** No URL is unfinished. */
  finish: { from: ['running'], to: 'finished' },
  /** Its failed URLs are to be tried again. */
  reopen: { from: ['finished', 'failed', 'cancelled'], to: 'running' },
} as const satisfies Record<string, { from: readonly JobState[]; to: JobState }>;

export type Transition = keyof typeof transitions;

/** A job in such a state starts no more visits. Its counts are final once it also has `finishedAt`. */
export const hasStopped = (state: JobState): boolean => ['finished', 'failed', 'cancelled'].includes(state);

type Fields = Partial<Omit<JobDocument, '_id' | 'run' | 'state'>>;

function changeOf(name: Transition, where: Filter<JobDocument>, fields: Fields) {
  const { from, to } = transitions[name];
  const filter: Filter<JobDocument> = { $and: [where, { state: { $in: [...from] } }] };
  // Without its `joinKey`, the same message starts a new job instead of joining this one.
  const outdated: { joinKey?: ''; error?: '' } = hasStopped(to) ? { joinKey: '' } : { error: '' };
  return { filter, update: { $set: { ...fields, state: to }, $unset: outdated } };
}

/** Returns the job as it now is, or null if no job that fits `where` is in a state that allows the transition. */
export function moveJob(
  store: Store,
  name: Transition,
  where: Filter<JobDocument>,
  fields: Fields = {},
): Promise<JobDocument | null> {
  const { filter, update } = changeOf(name, where, fields);
  return store.jobs.findOneAndUpdate(filter, update, { returnDocument: 'after' });
}

/**
 * For the transitions that every job makes, which share their commands with other jobs' at the same moment. Returns the
 * job as it then is, whether or not it has moved.
 */
export async function moveJobAndRead(
  store: Store,
  name: Transition,
  where: Filter<JobDocument> & { run: string },
  fields: Fields,
): Promise<JobDocument | null> {
  await sendUpdates(store.jobs, [{ updateOne: changeOf(name, where, fields) }]);
  return jobOfRun(store, where.run);
}

/** Moves every job that fits. Returns how many there were. */
export async function moveJobs(
  store: Store,
  name: Transition,
  where: Filter<JobDocument>,
  fields: Fields = {},
): Promise<number> {
  const { filter, update } = changeOf(name, where, fields);
  return (await store.jobs.updateMany(filter, update)).modifiedCount;
}
