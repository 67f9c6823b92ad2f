// A lock that is held in a document, and that MongoDB's own clock times. One whose holder has died frees itself.
import { randomUUID } from 'node:crypto';
import type { Collection } from 'mongodb';
import type { Versioned } from './schema.ts';

export interface Lockable extends Versioned {
  holder?: string;
  lockedUntil?: Date;
}

export interface Lock<Locked> {
  /** As it was when the lock was taken. */
  document: Locked;
  /** Finds the document for as long as the lock has not passed to another process. */
  ours: { _id: string; holder: string };
  release(): Promise<void>;
}

const LOCK_MS = 6000;

/** Undefined if the document is absent, or while another process holds the lock. It renews itself until it is released. */
export async function tryLock<Locked extends Lockable>(
  collection: Collection<Locked>,
  _id: string,
): Promise<Lock<Locked> | undefined> {
  const locks = collection as unknown as Collection<Lockable>;
  const ours = { _id, holder: randomUUID() };
  const hold = [{ $set: { holder: ours.holder, lockedUntil: { $add: ['$$NOW', LOCK_MS] } } }];
  const document = await locks.findOneAndUpdate({ _id, $expr: { $lt: ['$lockedUntil', '$$NOW'] } }, hold);
  if (!document) return undefined;

  // A lock that cannot be renewed or released runs out.
  const renewal = setInterval(() => void locks.updateOne(ours, hold).catch(() => {}), LOCK_MS / 4);
  return {
    document: document as Locked,
    ours,
    async release() {
      clearInterval(renewal);
      await locks.updateOne(ours, { $unset: { holder: '', lockedUntil: '' } }).catch(() => {});
    },
  };
}
