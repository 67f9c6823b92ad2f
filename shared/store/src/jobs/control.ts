import { Conflict, NotFound } from '@pentapod/contracts/errors';
import type { ControlAction } from '@pentapod/contracts/jobs/control';
import { scheduleNamedBy } from '@pentapod/contracts/jobs/schedules';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { latestRunOf } from '../schedules/runs.ts';
import { moveJob, transitions } from './transitions.ts';

/** `id` may be `NAME@latest`. */
export async function findJob(store: Store, id: string, isVisible = (_job: JobDocument) => true): Promise<JobDocument> {
  const schedule = scheduleNamedBy(id);
  const job = await (schedule ? latestRunOf(store, schedule) : store.jobs.findOne({ _id: id }));
  if (job && isVisible(job)) return job;
  if (schedule) throw new NotFound(`there is no schedule ${JSON.stringify(schedule)} with a run that has ended`);
  throw new NotFound(`there is no job ${JSON.stringify(id)}`);
}

/** Changes a job's state, which the scheduler then acts on. Asking twice is harmless. */
export async function controlJob(store: Store, id: string, action: ControlAction): Promise<JobDocument> {
  const changed = await moveJob(store, action, { _id: id }, action === 'cancel' ? { reason: 'cancelled' } : {});
  const job = changed ?? (await findJob(store, id));
  if (job.state !== transitions[action].to) throw new Conflict(`cannot ${action} job ${id}: its state is ${job.state}`);
  return job;
}
