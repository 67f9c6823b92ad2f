// A deletion or a re-extraction is written on its job before it begins, and is carried out under a lease. When a
// process dies at it, the lease runs out and another can go on. MongoDB's own clock times the lease.
import type { Rule } from '@pentapod/contracts/jobs/extract-spec';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument, LongOperation } from './documents.ts';
import { isExpired } from './expiry.ts';

/** Twice the longest that one page can keep a process from renewing it. */
export const OPERATION_LEASE_MS = 10_000;
/** Whoever asked for an operation has this long to take it up, before a service does. */
const ABANDONED_AFTER_MS = 5000;

/** The first release knew a deletion only by this reason. It is still set, for its replicas and for `status`. */
const DELETING = 'deleting';

export const isBeingDeleted = ({ operation, reason }: JobDocument): boolean =>
  operation?.name === 'delete' || reason === DELETING;

export const notBeingDeleted: Filter<JobDocument> = { 'operation.name': { $ne: 'delete' }, reason: { $ne: DELETING } };

/** It leaves the lease alone, so that the holder of an earlier operation has stopped before this one starts. */
const request = (name: LongOperation['name'], by: string, fields = {}) => ({
  $set: { 'operation.name': name, 'operation.requestedBy': by, ...fields },
  $currentDate: { 'operation.requestedAt': true as const },
});

/** False if a refresh has taken hold of the job since it was read. */
export async function recordDeletion(
  store: Store,
  { run, refreshedAt }: Pick<JobDocument, 'run' | 'refreshedAt'>,
  by: string,
): Promise<boolean> {
  const unchanged = { run, refreshedAt: refreshedAt ?? { $exists: false } };
  return (await store.jobs.updateOne(unchanged, request('delete', by))).matchedCount === 1;
}

/** Records the deletion of those of the runs that are still expired. Returns the ones that no other `holder` took first. */
export async function recordExpiries(store: Store, runs: string[], holder: string): Promise<string[]> {
  if (runs.length === 0) return [];
  const update = request('delete', 'keepDays', { reason: DELETING, 'operation.holder': holder });
  await store.jobs.updateMany({ run: { $in: runs }, ...isExpired() }, update);
  return store.jobs.distinct('run', { run: { $in: runs }, 'operation.holder': holder });
}

/** Gives the job its new rules. False if it is being deleted, or has been reopened. */
export async function recordExtraction(
  store: Store,
  run: string,
  { rules, digest, by }: { rules: Rule[]; digest: string; by: string },
): Promise<boolean> {
  const update = request('extract', by, { 'options.extract': rules, reapplying: digest });
  return (
    (await store.jobs.updateOne({ run, finishedAt: { $ne: null }, ...notBeingDeleted }, update)).matchedCount === 1
  );
}

/** Records what commands of the first release left half done. It reads every job. */
export async function recordUnrecordedOperations(store: Store): Promise<void> {
  const unrecorded = { operation: { $exists: false } };
  await store.jobs.updateMany({ ...unrecorded, reason: DELETING }, request('delete', 'operator'));
  await store.jobs.updateMany({ ...unrecorded, reapplying: { $exists: true } }, request('extract', 'operator'));
}

/** The job whose operation has been left alone for longest, so that one that keeps failing holds up no other. */
export function jobWithAbandonedOperation(store: Store): Promise<JobDocument | null> {
  const lastAttended = { $max: ['$operation.requestedAt', '$operation.leasedUntil'] };
  return store.jobs.findOne(
    {
      'operation.name': { $exists: true },
      $expr: { $lt: [lastAttended, { $subtract: ['$$NOW', ABANDONED_AFTER_MS] }] },
    },
    { sort: { 'operation.leasedUntil': 1 } },
  );
}

export interface OperationLease {
  run: string;
  holder: string;
}

const heldBy = ({ run, holder }: OperationLease) => ({ run, 'operation.holder': holder });

const leaseFor = ({ holder }: OperationLease, ms: number) => [
  { $set: { 'operation.holder': holder, 'operation.leasedUntil': { $add: ['$$NOW', ms] } } },
];

/** Returns the job, or null if it has no operation or another process holds the lease. */
export function takeOperationLease(store: Store, lease: OperationLease): Promise<JobDocument | null> {
  const isFree = { operation: { $exists: true }, $expr: { $lte: ['$operation.leasedUntil', '$$NOW'] } };
  return store.jobs.findOneAndUpdate({ run: lease.run, ...isFree }, leaseFor(lease, OPERATION_LEASE_MS));
}

export async function renewOperationLease(store: Store, lease: OperationLease): Promise<void> {
  await store.jobs.updateOne(heldBy(lease), leaseFor(lease, OPERATION_LEASE_MS));
}

export async function releaseOperationLease(store: Store, lease: OperationLease): Promise<void> {
  await store.jobs.updateOne(heldBy(lease), {
    $unset: { 'operation.holder': '' },
    $currentDate: { 'operation.leasedUntil': true },
  });
}

const extracting = (lease: OperationLease, { reapplying }: JobDocument): Filter<JobDocument> => ({
  ...heldBy(lease),
  ...notBeingDeleted,
  reapplying: reapplying ?? { $exists: false },
});

/** Whether the lease still holds, and the job still wants the rules that it had when the lease was taken. */
export const isStillExtracting = async (store: Store, lease: OperationLease, job: JobDocument): Promise<boolean> =>
  (await store.jobs.countDocuments(extracting(lease, job))) > 0;

/** False if that is no longer so. */
export async function completeExtraction(store: Store, lease: OperationLease, job: JobDocument): Promise<boolean> {
  const update = { $unset: { reapplying: '', operation: '' } } as const;
  return (await store.jobs.updateOne(extracting(lease, job), update)).matchedCount === 1;
}

/** With `finishedAt`, services take the run's messages for leftovers and write no more for it. */
export async function closeForDeletion(store: Store, run: string, finishedAt: Date): Promise<void> {
  await store.jobs.updateOne({ run }, { $set: { finishedAt, reason: DELETING } });
}
