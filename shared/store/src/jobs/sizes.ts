// How much a job has stored. Adding up its documents would read them all, so url-judge keeps a running total instead.
import type { Document } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { idsOfRun } from '../schema.ts';

/** About what a document of `urls` takes. */
const URL_BYTES = 400;
const SAMPLED_PAGES = 20;

/** For a job of a release that kept no total. Bodies are in the order of their hashes, so the first are a fair sample. */
async function estimateContentBytes(store: Store, { run, counts }: JobDocument): Promise<number> {
  const meanSize = (filter: Document) => [
    { $match: filter },
    { $limit: SAMPLED_PAGES },
    { $group: { _id: null, bytes: { $avg: { $bsonSize: '$$ROOT' } } } },
  ];
  const pipeline = [...meanSize({ run }), { $unionWith: { coll: 'bodies', pipeline: meanSize(idsOfRun(run)) } }];
  const means = await store.pages.aggregate<{ bytes: number }>(pipeline).toArray();
  return Math.round(counts.pages * means.reduce((sum, { bytes }) => sum + bytes, 0));
}

/** Bodies count as they are stored, which is compressed. MongoDB's own compression and its indexes are left out. */
export async function bytesStoredIn(store: Store, job: JobDocument): Promise<number> {
  const { pending, fetched, failed, skipped, pages } = job.counts;
  const contentBytes = job.contentBytes ?? (pages > 0 ? await estimateContentBytes(store, job) : 0);
  return contentBytes + URL_BYTES * (pending + fetched + failed + skipped);
}

/** It reads all the run's records. */
async function bytesOfRecords(store: Store, run: string): Promise<number> {
  const pipeline = [{ $match: idsOfRun(run) }, { $group: { _id: null, bytes: { $sum: { $bsonSize: '$$ROOT' } } } }];
  return (await store.records.aggregate<{ bytes: number }>(pipeline).next())?.bytes ?? 0;
}

/** Before new rules replace any record. The first measurement stands, since a later one may find a mixture. */
export async function measureOldRecords(store: Store, { run }: JobDocument): Promise<void> {
  const unmeasured = { run, contentBytes: { $exists: true }, oldRecordBytes: { $exists: false } };
  await store.jobs.updateOne(unmeasured, { $set: { oldRecordBytes: await bytesOfRecords(store, run) } });
}

/** Puts the new records in the old ones' place in the job's size. Safe to repeat. */
export async function measureNewRecords(store: Store, { run }: JobDocument): Promise<void> {
  const others = { $max: [0, { $subtract: ['$contentBytes', '$oldRecordBytes'] }] };
  await store.jobs.updateOne({ run, oldRecordBytes: { $exists: true } }, [
    { $set: { contentBytes: { $add: [others, await bytesOfRecords(store, run)] } } },
    { $unset: 'oldRecordBytes' },
  ]);
}

/** For bodies that a run did not fetch: it has copied them, or shares them and their own run is gone. */
export async function addBodiesToSize(store: Store, run: string, ids: string[]): Promise<void> {
  if (ids.length === 0) return;
  const bytes = { $sum: { $cond: ['$parts', '$size', { $bsonSize: '$$ROOT' }] } };
  const pipeline = [{ $match: { _id: { $in: ids } } }, { $group: { _id: null, bytes } }];
  const total = await store.bodies.aggregate<{ bytes: number }>(pipeline).next();
  // A job that has pages and no total goes by the estimate.
  const hasTotal = { $or: [{ contentBytes: { $exists: true } }, { 'counts.pages': 0 }] };
  if (total) await store.jobs.updateOne({ run, ...hasTotal }, { $inc: { contentBytes: total.bytes } });
}

/** The same as `bytesStoredIn` for a pipeline over `jobs`, without the estimate: a job that has an owner also has a total. */
export const BYTES_STORED = {
  $sum: [
    '$contentBytes',
    { $multiply: [URL_BYTES, { $sum: ['$counts.pending', '$counts.fetched', '$counts.failed', '$counts.skipped'] }] },
  ],
};
