// A job counts against its owner's quotas as soon as its document is written, which is before its seeds are stored.
import type { ValidJob } from '@pentapod/rules/intake/validate';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { reserveJob } from '@pentapod/store/jobs/intake';
import { inTurn, pageAllowance } from '../callers/quotas.ts';
import type { Caller } from '../context.ts';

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
  return inTurn(store, caller, async () => {
    const allowance = await pageAllowance(store, caller);
    const maxPages = allowance < (job.options.maxPages ?? Infinity) ? allowance : undefined;
    const options = { ...job.options, maxPages: maxPages ?? job.options.maxPages };
    return reserveJob(store, { ...owned, options }, { ...marks, submission: { ...marks.submission, maxPages } });
  });
}
