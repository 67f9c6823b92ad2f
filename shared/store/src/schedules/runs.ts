// The jobs that are a schedule's runs.
import { countOfChanges } from '@pentapod/contracts/changes';
import type { ScheduleState, UnfinishedRun } from '@pentapod/rules/schedules/turns';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import { isStoringSeeds } from '../jobs/intake-lease.ts';
import { notBeingDeleted } from '../jobs/long-operations.ts';
import { moveJob } from '../jobs/transitions.ts';
import { scheduleNamed, schedulesBasedOn } from './schedules.ts';

type Identity = Pick<ScheduleState, '_id' | 'id'>;

const NAME_ONLY = { seeds: 0, runs: 0 };

const runsOf = ({ _id, id }: Identity) => ({ 'schedule.name': _id, 'schedule.id': id });

/** One that was cancelled before it started may lack some of its seeds, and so does not count. */
const lastEnded = (store: Store, among: Filter<JobDocument>) =>
  store.jobs.findOne(
    { ...among, finishedAt: { $ne: null }, startedAt: { $ne: null }, ...notBeingDeleted },
    { sort: { submittedAt: -1 } },
  );

/** The job that the schedule's next run refreshes. */
export const lastEndedRun = (store: Store, schedule: Identity): Promise<JobDocument | null> =>
  lastEnded(store, runsOf(schedule));

/** What `NAME@latest` stands for. It still does once the schedule has been removed, until another takes the name. */
export async function latestRunOf(store: Store, name: string): Promise<JobDocument | null> {
  const schedule = await scheduleNamed(store, name, NAME_ONLY);
  return lastEnded(store, schedule ? runsOf(schedule) : { 'schedule.name': name });
}

/** There is more than one only if a retry has reopened an earlier run. */
export async function unfinishedRuns(store: Store, schedule: Identity): Promise<UnfinishedRun[]> {
  const jobs = await store.jobs
    .find({ ...runsOf(schedule), finishedAt: null }, { projection: { state: 1, intake: 1 } })
    .toArray();
  return jobs.map((job) => ({ id: job._id, state: job.state, isBeingReceived: isStoringSeeds(job) }));
}

/** Does nothing if the run has been resumed. */
export async function cancelPausedRun(store: Store, id: string): Promise<void> {
  await moveJob(store, 'cancel', { _id: id, state: 'paused' }, { reason: 'cancelled' });
}

/** Without the fields that can be large. */
export const jobsWithIds = (store: Store, ids: string[]): Promise<JobDocument[]> =>
  store.jobs.find({ _id: { $in: ids } }, { projection: { options: 0, parts: 0, warnings: 0, replyTo: 0 } }).toArray();

/** Whether the next run of a schedule is going to refresh this job. */
export async function isNeededBySchedule(
  store: Store,
  job: Pick<JobDocument, '_id' | 'run' | 'schedule'>,
): Promise<boolean> {
  const own = job.schedule && (await scheduleNamed(store, job.schedule.name, NAME_ONLY));
  if (own && (await lastEndedRun(store, own))?._id === job._id) return true;
  for (const schedule of await schedulesBasedOn(store, job.run)) {
    if (!(await lastEndedRun(store, schedule))) return true;
  }
  return false;
}

/** The `submittedAt` of the schedule's last run, up to and with this one, that reported a change. */
export const lastChangeUpTo = ({ changes, submittedAt, schedule }: JobDocument): Date | undefined =>
  changes && countOfChanges(changes) > 0 ? submittedAt : schedule?.changedAt;

/** Whether, without this run, its schedule would refresh a job from before a change that has been reported. */
export async function preventsRepeatedChanges(store: Store, job: JobDocument): Promise<boolean> {
  const changedAt = lastChangeUpTo(job);
  const schedule = changedAt && job.schedule && (await scheduleNamed(store, job.schedule.name, NAME_ONLY));
  if (!schedule || (await lastEndedRun(store, schedule))?._id !== job._id) return false;
  const fallback =
    (await lastEnded(store, { ...runsOf(schedule), _id: { $ne: job._id } })) ??
    (schedule.basis ? await lastEnded(store, { run: schedule.basis }) : null);
  return fallback !== null && fallback.submittedAt < changedAt;
}
