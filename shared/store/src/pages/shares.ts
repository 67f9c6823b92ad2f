// A schedule's run stores no body that the run before it has. It holds a share in that body, which stays under the name
// of the run that first stored it until that run and every share are gone.
//
// A share is only ever taken from a job that holds the body and cannot be deleted meanwhile. So a body that has lost
// its last holder never gains another, and deleting needs no lock.
import { randomUUID } from 'node:crypto';
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import type { BodyDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { notBeingDeleted } from '../jobs/long-operations.ts';
import { addBodiesToSize } from '../jobs/sizes.ts';
import { scanById } from '../results/scan.ts';
import { idInRun, idsOfRun } from '../schema.ts';
import { dropUnusedUploads, dropUpload } from './body-parts.ts';

/** It has the `_id` that the run's own copy would have, and tells its duplicates apart as that would. */
export interface ShareDocument extends Pick<BodyDocument, '_id' | 'v' | 'page' | 'url' | 'ofAsset'> {
  /** The `_id` in `bodies`. */
  body: string;
  /** So far no page, asset or history of the run has needed it. */
  unused?: true;
  /** The run that stored the body is gone, and it counts towards this run's size. The value tells who added it. */
  counted?: string;
  /** Its run is being deleted. */
  released?: true;
}

export const sharesOf = ({ db }: Store) => db.collection<ShareDocument>('bodyShares');

export const runOfBody = (id: string): string => id.slice(0, id.lastIndexOf('.'));
export const hashOfBody = (id: string): string => id.slice(id.lastIndexOf('.') + 1);

export async function findShares(store: Store, ids: string[]): Promise<Map<string, ShareDocument>> {
  if (ids.length === 0) return new Map();
  const found = await sharesOf(store)
    .find({ _id: { $in: ids } })
    .toArray();
  return new Map(found.map((share) => [share._id, share]));
}

/** Those of `ids` that are shares. They then last as long as their run. */
export async function useShares(store: Store, ids: string[]): Promise<Map<string, ShareDocument>> {
  if (ids.length > 0) await sharesOf(store).updateMany({ _id: { $in: ids }, unused: true }, { $unset: { unused: '' } });
  return findShares(store, ids);
}

async function* bodiesHeldBy(store: Store, run: string): AsyncGenerator<string[]> {
  for await (const own of scanById(store, store.bodies, idsOfRun(run), { _id: 1 })) yield own.map(({ _id }) => _id);
  for await (const shares of scanById(store, sharesOf(store), idsOfRun(run))) yield shares.map(({ body }) => body);
}

/** Gives `run` a share in every body that `from` holds. Returns false once `mayWrite` says no. */
export async function shareBodies(store: Store, run: string, from: string, mayWrite: () => Promise<boolean>) {
  for await (const bodies of bodiesHeldBy(store, from)) {
    if (!(await mayWrite())) return false;
    const shares = bodies.map((body): ShareDocument => {
      return { _id: idInRun(run, hashOfBody(body)), v: FORMAT, body, page: '', url: '', ofAsset: true, unused: true };
    });
    await insertNew(sharesOf(store), shares);
  }
  return true;
}

/** Only while the run that they were taken from cannot be deleted. */
export async function dropUnusedShares(store: Store, run: string): Promise<void> {
  await sharesOf(store).deleteMany({ ...idsOfRun(run), unused: true });
}

type Heir = Pick<ShareDocument, '_id' | 'body' | 'counted'>;

/** For each of the bodies that is still shared, the share towards whose run it counts, or is to count. */
function findHeirs(store: Store, bodies: string[]): Promise<Heir[]> {
  const pipeline = [
    { $match: { body: { $in: bodies }, released: { $exists: false } } },
    { $group: { _id: '$body', heir: { $top: { sortBy: { counted: -1, unused: 1, _id: 1 }, output: '$$ROOT' } } } },
    { $replaceWith: '$heir' },
  ];
  return sharesOf(store).aggregate<Heir>(pipeline).toArray();
}

/** Otherwise a schedule with `keepDays` would soon count for nothing against its owner's quota. */
async function countTowardsHeirs(store: Store, heirs: Heir[]): Promise<void> {
  const uncounted = heirs.filter(({ counted }) => !counted);
  for (const [run, shares] of Map.groupBy(uncounted, ({ _id }) => runOfBody(_id))) {
    // Deletions that run side by side find the same heir, and only one of them may add each body.
    const [these, counted] = [{ _id: { $in: shares.map(({ _id }) => _id) } }, randomUUID()];
    await sharesOf(store).updateMany({ ...these, counted: { $exists: false } }, { $set: { counted } });
    await addBodiesToSize(store, run, await sharesOf(store).distinct('body', { ...these, counted }));
  }
}

/** For bodies whose own run is gone or going. A large file's parts go first, so that a crash leaves none behind. */
async function deleteUnlessShared(store: Store, ids: string[]): Promise<void> {
  const heirs = await findHeirs(store, ids);
  await countTowardsHeirs(store, heirs);
  const shared = new Set(heirs.map(({ body }) => body));
  const filter = { _id: { $in: ids.filter((id) => !shared.has(id)) } };
  const large = await store.bodies.find({ ...filter, parts: { $exists: true } }).toArray();
  for (const { _id, parts } of large) if (parts) await dropUpload(store, runOfBody(_id), parts.upload);
  await store.bodies.deleteMany(filter);
}

/**
 * For a run that is being deleted: gives up its shares, and deletes each body that this leaves without a holder. They
 * are marked first and removed last, so that two deletions at once, or one that is done again, miss no body.
 */
export async function releaseShares(store: Store, run: string): Promise<void> {
  const { matchedCount } = await sharesOf(store).updateMany(idsOfRun(run), { $set: { released: true } });
  if (matchedCount === 0) return;
  for await (const shares of scanById(store, sharesOf(store), idsOfRun(run))) {
    const bodies = shares.map(({ body }) => body);
    const owners = { run: { $in: [...new Set(bodies.map(runOfBody))] }, ...notBeingDeleted };
    const living = new Set(await store.jobs.distinct('run', owners));
    await deleteUnlessShared(
      store,
      bodies.filter((body) => !living.has(runOfBody(body))),
    );
  }
}

/** For a run that is being deleted. If others share any of its bodies, deletes the rest and returns true. */
export async function spareSharedBodies(store: Store, run: string): Promise<boolean> {
  if (!(await sharesOf(store).findOne({ body: idsOfRun(run)._id }))) return false;
  for await (const bodies of scanById(store, store.bodies, idsOfRun(run), { _id: 1 })) {
    await deleteUnlessShared(
      store,
      bodies.map(({ _id }) => _id),
    );
  }
  const job = await store.jobs.findOne({ run });
  if (job) await dropUnusedUploads(store, { run, finishedAt: job.finishedAt });
  return true;
}
