// A job's document from its first message until it starts.
import { hash, randomUUID } from 'node:crypto';
import type { ReplyAddress } from '@pentapod/contracts/jobs/control';
import { countsOf } from '@pentapod/contracts/reasons';
import { IDENTITY_VERSION } from '@pentapod/contracts/url-identity';
import { FORMAT } from '@pentapod/contracts/version';
import { MAX_PROBLEMS } from '@pentapod/rules/intake/problems';
import type { ValidJob } from '@pentapod/rules/intake/validate';
import { newRun } from '@pentapod/rules/run';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { IntakeLease, intakeLeaseEnd } from './intake-lease.ts';
import { newJobId } from './new-id.ts';
import { moveJob, moveJobAndRead } from './transitions.ts';

const MAX_REPLY_ADDRESSES = 100;
export const MAX_FIRST_HOSTS = 1000;

export interface StoredPart extends Pick<JobDocument, 'firstHosts'> {
  seeds: number;
  usable: number;
}

const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value), 'base64url').slice(0, 22);

/** Earlier releases did not note a guessed scheme, and a job of theirs must know its message again. */
const asDigested = (seed: ValidJob['seeds'][number]) =>
  seed.usable && seed.schemeGuessed ? { ...seed, schemeGuessed: undefined } : seed;

function newJob(message: ValidJob, digest: string): JobDocument {
  const now = new Date();
  const fingerprint = digestOf([message.options, message.part.of]);
  return {
    _id: message.id ?? newJobId(),
    v: FORMAT,
    run: newRun(message.options),
    state: 'receiving',
    reason: null,
    options: message.options,
    optionsVersion: 0,
    defaultSelect: message.refreshesOlderJob ? undefined : 'main',
    previousRun: message.previousRun,
    schedule: message.schedule,
    firstSeed: message.seeds.find(({ usable }) => usable)?.url,
    owner: message.owner,
    submittedBy: message.submittedBy,
    ownHosts: message.ownHosts,
    identityVersion: IDENTITY_VERSION,
    submittedAt: now,
    startedAt: null,
    finishedAt: null,
    counts: countsOf({}),
    reasons: {},
    revision: 0,
    announced: false,
    replyTo: [],
    fingerprint,
    joinKey: message.id ? undefined : fingerprint + digest,
    partCount: message.part.of,
    parts: { [message.part.index]: { digest } },
    lastPartAt: now,
    warnings: [],
    firstHosts: [],
  };
}

/** Writes a job's document ahead of its first message. Null if its id or its idempotency key is taken. */
export async function reserveJob(
  store: Store,
  message: ValidJob & { id: string },
  marks: Partial<JobDocument>,
): Promise<JobDocument | null> {
  const job = { ...newJob(message, ''), ...marks, parts: {} };
  return (await insertNew(store.jobs, [job])).length === 0 ? job : null;
}

/** It matches a reserved job until url-judge takes its first message. */
const unclaimed = { state: 'receiving', parts: {} } as const;

export async function withdrawReservation(store: Store, run: string): Promise<void> {
  await store.jobs.deleteOne({ run, ...unclaimed });
}

async function addSender(store: Store, job: JobDocument, sender: ReplyAddress | undefined): Promise<JobDocument> {
  const isSender = ({ queue, correlationId }: ReplyAddress) =>
    queue === sender?.queue && correlationId === sender.correlationId;
  if (!sender || job.finishedAt || job.replyTo.some(isSender)) return job;
  // Either the scheduler sees the address when it finishes the job, or this sees that it has finished.
  const updated = await store.jobs.findOneAndUpdate(
    { run: job.run },
    { $push: { replyTo: { $each: [sender], $slice: -MAX_REPLY_ADDRESSES } } },
    { returnDocument: 'after' },
  );
  return updated ?? job;
}

/**
 * Creates or finds the message's job, and notes the part and its sender. Undefined if the id is another job's. A message
 * for a `reservedRun` never creates a job: if that run has been deleted, the new one would have no owner and no limits.
 */
export async function registerPart(
  store: Store,
  message: ValidJob,
  sender: ReplyAddress | undefined,
  reservedRun?: string,
): Promise<{ job: JobDocument; lease: IntakeLease } | undefined> {
  const digest = digestOf(message.seeds.map(asDigested));
  const digestField = `parts.${message.part.index}.digest`;
  const holder = randomUUID();
  for (;;) {
    const created = {
      ...newJob(message, digest),
      replyTo: sender ? [sender] : [],
      intake: { [holder]: intakeLeaseEnd() },
    };
    const isNew = !reservedRun && (await insertNew(store.jobs, [created])).length === 0;
    if (isNew) return { job: created, lease: new IntakeLease(store, created, holder) };

    const { _id, joinKey, fingerprint, parts, replyTo, intake } = created;
    // What follows would do for a reserved job too, but in three writes.
    const reserved =
      reservedRun &&
      (await store.jobs.findOneAndUpdate(
        { run: reservedRun, fingerprint, ...unclaimed },
        { $set: { parts, replyTo, intake, lastPartAt: new Date() } },
        { returnDocument: 'after' },
      ));
    if (reserved) return { job: reserved, lease: new IntakeLease(store, reserved, holder) };

    const same = reservedRun ? { run: reservedRun } : joinKey ? { joinKey } : { _id };
    const found = await store.jobs.findOneAndUpdate(
      { ...same, fingerprint, [digestField]: { $in: [digest, null] } },
      { $set: { [digestField]: digest, lastPartAt: new Date() } },
      { returnDocument: 'after' },
    );
    if (found) return { job: await addSender(store, found, sender), lease: new IntakeLease(store, found, holder) };
    // Without an id, finding nothing means that the job to be joined has just ended, so a new one is due.
    if (reservedRun || !joinKey) return undefined;
  }
}

/** Returns the job with the part's seeds counted, or null if it has been deleted. */
export async function completePart(
  store: Store,
  job: JobDocument,
  { part, warnings }: ValidJob,
  { seeds, usable, firstHosts }: StoredPart,
): Promise<JobDocument | null> {
  const { run, parts } = job;
  // A job of one part starts next, and that write carries these fields.
  if (part.of === 1 && parts[0]) return { ...job, parts: { 0: { ...parts[0], seeds, usable } }, warnings, firstHosts };
  const path = `parts.${part.index}`;
  const ofPart = warnings.map((warning) => ({ ...warning, field: `part ${part.index}: ${warning.field}` }));
  await store.jobs.updateOne(
    { run, [`${path}.seeds`]: { $exists: false } },
    {
      $set: { [`${path}.seeds`]: seeds, [`${path}.usable`]: usable, lastPartAt: new Date() },
      $push: {
        warnings: { $each: ofPart, $slice: MAX_PROBLEMS },
        firstHosts: { $each: firstHosts, $sort: { priority: -1 }, $slice: MAX_FIRST_HOSTS },
      },
    },
  );
  return store.jobs.findOne({ run });
}

export const hasAllParts = ({ parts, partCount }: JobDocument): boolean =>
  Object.values(parts).filter((part) => part.seeds !== undefined).length === partCount;

/** Ends the intake, and every lease on it. Null if the job is no longer receiving. */
export async function startJob(
  store: Store,
  { run, parts, warnings, firstHosts }: JobDocument,
): Promise<JobDocument | null> {
  const fields = { parts, warnings, firstHosts, intake: {} };
  if (!Object.values(parts).some((part) => part.usable))
    return moveJob(store, 'refuse', { run }, { ...fields, reason: 'no-usable-seed' });
  const startedAt = new Date();
  const job = await moveJobAndRead(store, 'start', { run }, { ...fields, startedAt });
  return job?.startedAt?.getTime() === startedAt.getTime() ? job : null;
}
