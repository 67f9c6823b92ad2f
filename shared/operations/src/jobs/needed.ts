import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { unfinishedRefreshOf } from '@pentapod/store/jobs/lookups';
import { isNeededBySchedule, preventsRepeatedChanges } from '@pentapod/store/schedules/runs';
import { hasPendingDeliveries } from '@pentapod/store/webhooks/deliveries';
import { maySee, operator } from '../context.ts';

/** Why the job may not be deleted yet, by its user or by `keepDays`. Undefined if it may. */
export async function whyStillNeeded(store: Store, job: JobDocument, caller = operator): Promise<string | undefined> {
  const refresh = await unfinishedRefreshOf(store, job.run);
  if (refresh) {
    const which = maySee(caller, refresh) ? `job ${refresh._id}` : "another owner's job";
    return `${which} is refreshing ${job._id}, and needs its pages until it has ended`;
  }
  if (!(await preventsRepeatedChanges(store, job))) return undefined;
  return `without job ${job._id}, schedule ${job.schedule?.name} would report changes a second time. First run the schedule again, or remove it`;
}

/** `keepDays` also spares a job that a schedule will refresh, or whose webhooks are still to be delivered. */
export const isKeptPastExpiry = async (store: Store, job: JobDocument): Promise<boolean> =>
  (await whyStillNeeded(store, job)) !== undefined ||
  (await isNeededBySchedule(store, job)) ||
  hasPendingDeliveries(store, job.run);
