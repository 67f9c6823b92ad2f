// Giving the room of a deleted run back to the disk.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { MongoServerError } from 'mongodb';
import { documentsOfRun } from '../collections.ts';
import type { Store } from '../connect.ts';

/** A collection is compacted if it lost this much. The time that takes goes by its size, and not by the loss. */
const WORTH_COMPACTING = { bytes: 8 * 2 ** 20, share: 0.1 };
/** MongoDB compacts no file that has less to spare. */
const SPARE_ROOM = { bytes: 2 ** 20, share: 0.1 };
/** Compacting while a query from before the deletion still runs would write the deleted documents to disk again. */
const OLDER_QUERIES_END_MS = 1000;
/** An emptied file often shrinks only on the second or third. */
const MAX_COMPACTIONS = 5;

export interface CollectionSize {
  name: string;
  /** Before compression. */
  dataBytes: number;
  /** The file of its documents. */
  fileBytes: number;
  /** The part of that file which MongoDB knows to be unused. */
  freeBytes: number;
  /** With its indexes. */
  diskBytes: number;
}

export interface DiskSpace {
  freedBytes: number;
  /** The collections that lost much and still have its room. MongoDB uses that for later crawls. */
  uncompacted: string[];
}

const lostMuch = (before: CollectionSize, now: CollectionSize): boolean =>
  before.dataBytes - now.dataBytes >= Math.max(WORTH_COMPACTING.bytes, WORTH_COMPACTING.share * before.dataBytes);

/** Deleted documents that were written to disk again are not counted as free, but leave the file far above its data. */
const hasSpareRoom = ({ dataBytes, fileBytes, freeBytes }: CollectionSize): boolean =>
  Math.max(freeBytes, fileBytes - 2 * dataBytes) >= Math.max(SPARE_ROOM.bytes, SPARE_ROOM.share * fileBytes);

/** The server may refuse a command to this user, or on this tier. */
function unlessRefused(error: unknown): undefined {
  if (!(error instanceof MongoServerError)) throw error;
}

async function sizeOf({ db }: Store, name: string): Promise<CollectionSize> {
  const sums = {
    dataBytes: { $sum: '$storageStats.size' },
    fileBytes: { $sum: '$storageStats.storageSize' },
    freeBytes: { $sum: '$storageStats.freeStorageSize' },
    diskBytes: { $sum: '$storageStats.totalSize' },
  };
  const pipeline = [{ $collStats: { storageStats: {} } }, { $group: { _id: name, ...sums } }, { $unset: '_id' }];
  const size = await db.collection(name).aggregate<Partial<CollectionSize>>(pipeline).next().catch(unlessRefused);
  return { name, dataBytes: 0, fileBytes: 0, freeBytes: 0, diskBytes: 0, ...size };
}

/** Of each collection that the run may have documents in, with every other run's. */
export const collectionSizes = (store: Store, run: string): Promise<CollectionSize[]> =>
  Promise.all(documentsOfRun(store, run).map(({ name }) => sizeOf(store, name)));

/**
 * MongoDB cuts the free end off a file only when it writes to that file, and `compact` does not write to one that has
 * nothing to move. So an empty document is inserted and deleted, in one command, which a killed caller cannot split.
 */
async function touch({ db }: Store, name: string): Promise<void> {
  const [namespace, _id] = [db.collection(name).namespace, randomUUID()];
  await db.client.bulkWrite<Record<string, { _id: string }>>([
    { name: 'insertOne', namespace, document: { _id } },
    { name: 'deleteOne', namespace, filter: { _id } },
  ]);
}

/** Returns whether the collection has no room left to spare. */
async function compact(store: Store, name: string): Promise<boolean> {
  for (let round = 0; round < MAX_COMPACTIONS; round++) {
    if (!(await store.db.command({ compact: name, freeSpaceTargetMB: 1 }).catch(unlessRefused))) return false;
    if (!hasSpareRoom(await sizeOf(store, name))) return true;
    await touch(store, name).catch(unlessRefused);
  }
  return false;
}

/**
 * Compacts the collections that have lost much since `before`. That blocks no reads or writes on a server that stands
 * alone. A replica set is compacted member by member, which is left to its operator.
 */
export async function compactShrunk(store: Store, before: CollectionSize[]): Promise<DiskSpace> {
  const shrunk: CollectionSize[] = [];
  for (const size of before.filter(({ dataBytes }) => dataBytes >= WORTH_COMPACTING.bytes)) {
    if (lostMuch(size, await sizeOf(store, size.name))) shrunk.push(size);
  }
  const hello = await store.db.command({ hello: 1 });
  const standsAlone = hello.setName === undefined && hello.msg !== 'isdbgrid';
  if (!standsAlone || shrunk.length === 0) return { freedBytes: 0, uncompacted: shrunk.map(({ name }) => name) };

  await sleep(OLDER_QUERIES_END_MS);
  const space: DiskSpace = { freedBytes: 0, uncompacted: [] };
  for (const { name, diskBytes } of shrunk) {
    if (!(await compact(store, name))) space.uncompacted.push(name);
    space.freedBytes += Math.max(0, diskBytes - (await sizeOf(store, name)).diskBytes);
  }
  return space;
}
