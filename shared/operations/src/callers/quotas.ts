// A key's limits on jobs, pages and bytes. They are held against all the jobs of its owner.
import type { KeyLimits } from '@pentapod/contracts/api/keys';
import { QuotaSpent } from '@pentapod/contracts/errors';
import { formatCount } from '@pentapod/contracts/format-count';
import type { Store } from '@pentapod/store/connect';
import { holdingsOf, type Holdings } from '@pentapod/store/jobs/owners';
import { withQuotaLock } from '@pentapod/store/keys/quota-locks';
import pLimit, { type LimitFunction } from 'p-limit';
import type { Caller } from '../context.ts';

/** When to ask again: soon if waiting helps, and seldom if only a deletion does. */
const RETRY_AFTER_S = { jobEnds: 5, jobIsDeleted: 3600 };

const hasJobQuotas = ({ limits = {} }: Caller): boolean =>
  (limits.runningJobs ?? limits.pages ?? limits.storedBytes) !== undefined;

const untilJobEnds = (code: string, message: string) => new QuotaSpent(message, code, RETRY_AFTER_S.jobEnds);
const untilDeletion = (code: string, message: string) =>
  new QuotaSpent(`${message}; delete a job to make room`, code, RETRY_AFTER_S.jobIsDeleted);

/** How many pages one more job may store. Throws if there is no room for that job. */
function roomBeside(held: Holdings, limits: KeyLimits): number {
  const { runningJobs = Infinity, pages = Infinity, storedBytes = Infinity } = limits;
  if (held.storedBytes >= storedBytes)
    throw untilDeletion('stored-bytes-quota', `the quota of ${formatCount(storedBytes)} stored bytes is spent`);
  if (held.pages >= pages) throw untilDeletion('pages-quota', `the quota of ${formatCount(pages)} pages is spent`);
  if (held.runningJobs >= runningJobs)
    throw untilJobEnds('running-jobs-quota', `the quota of ${formatCount(runningJobs)} running jobs is in use`);
  if (held.promisedPages >= pages) {
    const cause = `the rest of the quota of ${formatCount(pages)} pages is held for running jobs`;
    throw untilJobEnds('pages-quota', `${cause}; give each job a maxPages to run several at once`);
  }
  return pages - held.promisedPages;
}

/** The most pages that a new job, or the one of this run, may have in all. Throws if it may not run. */
export async function pageAllowance(store: Store, caller: Caller, run?: string): Promise<number> {
  if (!hasJobQuotas(caller)) return Infinity;
  return roomBeside(await holdingsOf(store, caller.owner, run), caller.limits ?? {});
}

/** By owner. Only the first in a process's line asks for the lock. */
const turns = new Map<string | undefined, LimitFunction>();

/** Requests that look for room in a quota and then take it go one at a time, over all processes. */
export function inTurn<Result>(store: Store, caller: Caller, work: () => Promise<Result>): Promise<Result> {
  if (!hasJobQuotas(caller)) return work();
  const turn = turns.get(caller.owner) ?? pLimit(1);
  turns.set(caller.owner, turn);
  return turn(() => withQuotaLock(store, caller.owner, work));
}
