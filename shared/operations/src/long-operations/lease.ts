import { randomUUID } from 'node:crypto';
import { sleep } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import {
  OPERATION_LEASE_MS,
  releaseOperationLease,
  renewOperationLease,
  takeOperationLease,
  type OperationLease,
} from '@pentapod/store/jobs/long-operations';
import { jobOfRun } from '@pentapod/store/jobs/lookups';
import type { Options } from '../context.ts';

const POLL_MS = 200;

/** `recorded`: the work now outlasts its caller. `waiting`: another process holds the lease, or died holding it. */
export type LeaseProgress = { type: 'recorded' } | { type: 'waiting' };

interface Work {
  /** Whether the job still asks for this work. Doing the work makes it false. */
  isWanted: (job: JobDocument) => boolean;
  work: (job: JobDocument, lease: OperationLease) => Promise<void>;
}

/** Returns once the work is no longer wanted: because it was done, here or elsewhere, or because other work replaced it. */
export async function underLease(
  store: Store,
  run: string,
  { signal, onProgress }: Options<LeaseProgress>,
  { isWanted, work }: Work,
): Promise<void> {
  const lease = { run, holder: randomUUID() };
  for (let hasWaited = false; ;) {
    signal?.throwIfAborted();
    const seen = await jobOfRun(store, run);
    if (!seen?.operation || !isWanted(seen)) return;
    const job = await takeOperationLease(store, lease);
    if (!job) {
      if (!hasWaited) onProgress?.({ type: 'waiting' });
      hasWaited = true;
      await sleep(POLL_MS, signal);
      continue;
    }
    // If a renewal or the release fails, the lease runs out by itself.
    const renewal = setInterval(() => void renewOperationLease(store, lease).catch(() => {}), OPERATION_LEASE_MS / 5);
    try {
      if (isWanted(job)) await work(job, lease);
    } finally {
      clearInterval(renewal);
      await releaseOperationLease(store, lease).catch(() => {});
    }
  }
}
