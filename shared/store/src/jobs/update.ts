// An update is one write to the job, with the new options, the record of them, and what is left to do for its URLs. The
// scheduler then does that, and does not end the job before it has. So a crash leaves the update whole or not begun.
import { Conflict } from '@pentapod/contracts/errors';
import type { JobUpdate } from '@pentapod/contracts/jobs/update';
import {
  MAX_ADDED_SEED_BYTES,
  planUpdate,
  reviewAfter,
  type Review,
  type UpdatePlan,
  type UpdateRequest,
} from '@pentapod/rules/intake/update';
import type { Seed } from '@pentapod/rules/intake/validate';
import { Revision } from '@pentapod/rules/links/revision';
import { urlId } from '@pentapod/rules/url-id';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { findJob } from './control.ts';
import { isBeingDeleted } from './long-operations.ts';

/** The job's document is read often, so its record of updates is cut at the old end. */
const RECORD = { updates: 100, characters: 500_000 };

export type StoredUpdate = Omit<JobUpdate, 'at'> & { at: Date };

export type AddedSeed = Seed & { despite?: string[] | undefined };

/** What the scheduler has yet to do for all the updates so far. */
export interface PendingUpdate extends Review {
  /** The last of the job's `addedSeeds`. */
  seeds: AddedSeed[];
  /** Every URL has been looked at once, but for those that were being fetched and the links that they bring. */
  reviewed?: true;
}

export interface RecordedUpdate {
  job: JobDocument;
  /** Absent if the job was as the update would have it. */
  update: StoredUpdate | undefined;
}

const idOfSeed = ({ run }: JobDocument, { url }: Seed): string => urlId(run, new URL(url));

/** A seed that the job has already is left out, so that a message which comes twice adds it once. */
async function newSeeds(store: Store, job: JobDocument, seeds: Seed[]): Promise<Seed[]> {
  if (seeds.length === 0) return [];
  const ids = seeds.map((seed) => idOfSeed(job, seed));
  const stored = await store.urls.distinct('_id', { _id: { $in: ids }, referrer: null, reason: { $ne: 'excluded' } });
  const known = new Set([...stored, ...(job.pendingUpdate?.seeds ?? []).map((seed) => idOfSeed(job, seed))]);
  return seeds.filter((seed) => !known.has(idOfSeed(job, seed)));
}

/** What the update would change of this job. Throws if it cannot be made. */
export async function planUpdateOf(store: Store, job: JobDocument, request: UpdateRequest): Promise<UpdatePlan> {
  const { _id: id, state } = job;
  const plan = planUpdate(job.options, request);
  if (isBeingDeleted(job)) throw new Conflict(`job ${id} is being deleted`, { code: 'being-deleted' });
  if (state === 'receiving') throw new Conflict(`cannot update job ${id}: it has not started yet`);
  if (state !== 'running' && state !== 'paused')
    throw new Conflict(`cannot update job ${id}: it has ended, and its state is ${state}`, { code: 'job-ended' });
  return { ...plan, seeds: await newSeeds(store, job, plan.seeds) };
}

function pendingAfter(job: JobDocument, plan: UpdatePlan): PendingUpdate | undefined {
  const { options, submittedOptions = options, pendingUpdate: earlier } = job;
  const { reasons, links } = reviewAfter(options, plan);
  if (reasons.length === 0 && plan.seeds.length === 0) return earlier;
  const revision = new Revision(plan.options, submittedOptions);
  const added = plan.seeds.map((seed) => {
    const despite = revision.excludesMatching(seed.url);
    return despite.length > 0 ? { ...seed, despite } : seed;
  });
  const seeds = [...(earlier?.seeds ?? []), ...added];
  if (earlier?.seeds.length && added.length > 0 && Buffer.byteLength(JSON.stringify(seeds)) > 2 * MAX_ADDED_SEED_BYTES)
    throw new Conflict(`cannot update job ${job._id}: the seeds of earlier updates are still waiting for a scheduler`);
  return { reasons: [...new Set([...(earlier?.reasons ?? []), ...reasons])], links: links || !!earlier?.links, seeds };
}

function recordWith(earlier: StoredUpdate[], update: StoredUpdate): StoredUpdate[] {
  const updates = [...earlier, update].slice(-RECORD.updates);
  while (updates.length > 1 && JSON.stringify(updates).length > RECORD.characters) updates.shift();
  return updates;
}

const atVersionOf = ({ run, optionsVersion }: JobDocument): Filter<JobDocument> => ({
  run,
  optionsVersion: optionsVersion ?? { $exists: false },
});

/** Changes a running or paused job. `check` may refuse the options that it would have. */
export async function requestUpdate(
  store: Store,
  id: string,
  request: UpdateRequest,
  { by, check }: { by: string; check?: (job: JobDocument, plan: UpdatePlan) => Promise<void> },
): Promise<RecordedUpdate> {
  for (;;) {
    const job = await findJob(store, id);
    const plan = await planUpdateOf(store, job, request);
    const { options, changes, seeds } = plan;
    if (changes.length === 0 && seeds.length === 0) return { job, update: undefined };
    await check?.(job, plan);
    const update = { at: new Date(), by, changes, seeds: seeds.length };
    const fields = {
      options,
      submittedOptions: job.submittedOptions ?? job.options,
      updates: recordWith(job.updates ?? [], update),
      pendingUpdate: pendingAfter(job, plan),
    };
    const updated = await store.jobs.findOneAndUpdate(
      { ...atVersionOf(job), state: { $in: ['running', 'paused'] } },
      // The higher revision keeps the scheduler from ending the job on a look that it took before now.
      { $set: fields, $inc: { optionsVersion: 1, revision: 1, addedSeeds: seeds.length } },
      { returnDocument: 'after' },
    );
    if (updated) return { job: updated, update };
  }
}

/** Whether the job is still as it was read, and has not ended. */
export const isAtVersion = async (store: Store, job: JobDocument): Promise<boolean> =>
  (await store.jobs.findOne({ ...atVersionOf(job), finishedAt: null }, { projection: { _id: 1 } })) !== null;

export type UpdateStep = 'seeds' | 'review' | 'all';

/**
 * Notes that a part of the pending update is done, unless the job has changed since it was read. A new version has every
 * service read the job again, and has url-judge forget the scope.
 */
export async function completeUpdate(store: Store, job: JobDocument, step: UpdateStep): Promise<void> {
  const newVersion = { $inc: { optionsVersion: 1 } };
  const updates = {
    seeds: { $set: { 'pendingUpdate.seeds': [] }, ...newVersion },
    review: { $set: { 'pendingUpdate.reviewed': true } },
    all: { $unset: { pendingUpdate: '' as const }, ...newVersion },
  };
  await store.jobs.updateOne(atVersionOf(job), updates[step]);
}
