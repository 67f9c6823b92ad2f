// A schedule's run. Its message only names it: what the job is, and whether it is still wanted, is read from MongoDB.
import type { Problem } from '@pentapod/contracts/errors';
import { scheduledRunMessage } from '@pentapod/contracts/jobs/schedules';
import { validateJob, type Validation, type ValidJob } from '@pentapod/rules/intake/validate';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { jobWithId } from '@pentapod/store/jobs/lookups';
import { findPredecessor } from '@pentapod/store/jobs/refresh';
import { lastChangeUpTo, lastEndedRun, unfinishedRuns } from '@pentapod/store/schedules/runs';
import { queueRejectionWebhook } from '@pentapod/store/schedules/rejections';
import { scheduleNamed, settleRun, type ScheduleDocument } from '@pentapod/store/schedules/schedules';

/** Takes the run as it would any job. Returns the problems for which it is rejected, if it is. */
type Accept = (validation: Validation) => Promise<Problem[] | undefined>;

const OPENING = Buffer.from('{"scheduledRun":');

export const isScheduledRun = (body: Buffer): boolean => body.subarray(0, OPENING.length).equals(OPENING);

/** `begun` is the run's job, if a judge has stopped halfway through taking it. */
async function readRun(store: Store, schedule: ScheduleDocument, id: string, begun: JobDocument | null) {
  const { _id: name, seeds, budget, owner } = schedule;
  const { options } = begun ?? schedule;
  const last = begun ? null : await lastEndedRun(store, schedule);
  const refreshOf = last?._id ?? options.refreshOf;
  const found = refreshOf ? await findPredecessor(store, refreshOf, id, (job) => isBasisOf(schedule, job)) : undefined;
  // With nothing left to refresh it starts afresh, unless that job was to give it its seeds.
  if (found && 'field' in found && seeds.length === 0) return { id, errors: [found] };
  const old = found && 'run' in found ? found : undefined;
  const validation = validateJob({ id, seeds, refreshOf: old?._id }, options);
  if ('errors' in validation) return validation;
  const lineage = { previousRun: old?.run, refreshesOlderJob: old && !old.defaultSelect };
  const mark = { name, id: schedule.id, budget, changedAt: last ? lastChangeUpTo(last) : begun?.schedule?.changedAt };
  return { job: { ...validation.job, ...lineage, owner, schedule: mark } };
}

/** Another job may have taken the id of the one that the schedule was to start from. */
const isBasisOf = ({ id, basis }: ScheduleDocument, job: JobDocument): boolean =>
  job.schedule?.id === id || job.run === basis;

async function takeRun(store: Store, schedule: ScheduleDocument, id: string, accept: Accept) {
  const validation: Validation = await readRun(store, schedule, id, null);
  const { key, owner } = schedule;
  if (key === undefined || 'errors' in validation) return accept(validation);
  const { acceptWithinLimits } = await import('@pentapod/operations/schedules/limits');
  return acceptWithinLimits(store, { key, owner }, { ...validation.job, id }, (job: ValidJob) => accept({ job }));
}

export async function receiveScheduledRun(store: Store, body: Buffer, accept: Accept): Promise<void> {
  const { scheduledRun: name, job: id } = scheduledRunMessage.parse(JSON.parse(body.toString()));
  const schedule = await scheduleNamed(store, name, { runs: 0 });
  if (schedule?.starting !== id) return;
  const begun = await jobWithId(store, id);
  // The run that it replaces has yet to end. The scheduler will ask again.
  if (!begun && (await unfinishedRuns(store, schedule)).some((run) => run.id !== id)) return;
  let problems: Problem[] | undefined;
  if (!begun) problems = await takeRun(store, schedule, id, accept);
  else if (begun.state === 'receiving') await accept(await readRun(store, schedule, id, begun));

  // A second message for the same run may have been taken side by side with this one, so only the job tells.
  const job = await jobWithId(store, id);
  if (job?.state === 'receiving') return;
  const rejection = job ? undefined : problems?.map(({ field, message }) => `${field} ${message}`).join('; ');
  // First, so that a crash between the two loses no webhook.
  if (rejection !== undefined) await queueRejectionWebhook(store, schedule, id, rejection);
  await settleRun(store, name, id, rejection);
}
