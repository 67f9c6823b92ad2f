// What a job's document says to the outside world.
import type { JobEvent, JobStatus } from '@pentapod/contracts/jobs/events';
import type { JobUpdate } from '@pentapod/contracts/jobs/update';
import { FORMAT } from '@pentapod/contracts/version';
import type { JobDocument } from './documents.ts';
import type { StoredUpdate } from './update.ts';

export const statusOf = (job: JobDocument): JobStatus => ({
  id: job._id,
  state: job.state,
  reason: job.reason,
  ...(job.error && { error: job.error }),
  submittedAt: job.submittedAt.toISOString(),
  startedAt: job.startedAt?.toISOString() ?? null,
  finishedAt: job.finishedAt?.toISOString() ?? null,
  counts: job.counts,
  reasons: job.reasons,
});

export const reportOfUpdate = ({ at, ...update }: StoredUpdate): JobUpdate => ({ at: at.toISOString(), ...update });

export const acceptedEvent = (job: JobDocument): JobEvent => ({
  v: FORMAT,
  type: 'job.accepted',
  job: job._id,
  seeds: Object.values(job.parts).reduce((sum, part) => sum + (part.seeds ?? 0), 0),
  warnings: job.warnings,
});

export const finishedEvent = (job: JobDocument): JobEvent => ({
  v: FORMAT,
  type: 'job.finished',
  job: job._id,
  ...statusOf(job),
});
