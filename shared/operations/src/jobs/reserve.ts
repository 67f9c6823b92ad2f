// A job counts against its owner's quotas as soon as its document is written, which is before its seeds are stored.
import { QuotaSpent } from '@pentapod/contracts/errors';
import type { ValidJob } from '@pentapod/rules/intake/validate';
import { sleep } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { reserveJob, withdrawReservation } from '@pentapod/store/jobs/intake';
import { inTurn, pageAllowance } from '../callers/quotas.ts';
import type { Caller } from '../context.ts';

const LONGEST_BACK_OFF_MS = 200;

async function hasRoom(store: Store, caller: Caller, { run, options }: JobDocument): Promise<boolean> {
  try {
    return (await pageAllowance(store, caller, run)) >= (options.maxPages ?? 0);
  } catch (error) {
    if (error instanceof QuotaSpent) return false;
    throw error;
  }
}

/**
 * Writes the document of the caller's job, with no more pages than the quota leaves. Null if its id or its idempotency
 * key is taken. Throws if there is no room for it.
 */
export function reserveWithinQuotas(
  store: Store,
  caller: Caller,
  job: ValidJob & { id: string },
  marks: Partial<JobDocument> = {},
): Promise<JobDocument | null> {
  const ownHosts = caller.role === 'admin' ? undefined : caller.ownHosts;
  const owned = { ...job, owner: caller.owner, submittedBy: caller.name, ownHosts };
  return inTurn(caller, async () => {
    for (;;) {
      const allowance = await pageAllowance(store, caller);
      const maxPages = allowance < (job.options.maxPages ?? Infinity) ? allowance : undefined;
      const options = { ...job.options, maxPages: maxPages ?? job.options.maxPages };
      const submission = { ...marks.submission, maxPages };
      const reserved = await reserveJob(store, { ...owned, options }, { ...marks, submission });
      if (!reserved || (await hasRoom(store, caller, reserved))) return reserved;
      // Another process has taken the same room meanwhile. If both give way, the one that is back first gets it.
      await withdrawReservation(store, reserved.run);
      await sleep(Math.random() * LONGEST_BACK_OFF_MS);
    }
  });
}
