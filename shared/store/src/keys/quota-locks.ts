// One lock for each owner whose keys have quotas.
import { setTimeout as sleep } from 'node:timers/promises';
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import { insertNew } from '../insert-new.ts';
import { tryLock, type Lockable } from '../lock.ts';

const LONGEST_BACK_OFF_MS = 40;
/** A query that hangs in one process must not hold the others up for good. */
const LONGEST_HOLD_MS = 20_000;

/** Waits until no other process is taking from this owner's quotas, and keeps the others waiting during `work`. */
export async function withQuotaLock<Result>(
  { db }: Store,
  owner: string | undefined,
  work: () => Promise<Result>,
): Promise<Result> {
  const [locks, _id] = [db.collection<Lockable>('quotaLocks'), owner ?? ''];
  for (;;) {
    const lock = await tryLock(locks, _id);
    if (lock) {
      const limit = setTimeout(() => void lock.release(), LONGEST_HOLD_MS);
      try {
        return await work();
      } finally {
        clearTimeout(limit);
        await lock.release();
      }
    }
    const [existing] = await insertNew(locks, [{ _id, v: FORMAT }]);
    if (existing) await sleep(Math.random() * LONGEST_BACK_OFF_MS);
  }
}
