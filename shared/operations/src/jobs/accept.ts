// Submits a job on a caller's behalf. The job's document is written here, before its message is sent, and url-judge
// then finds it as it finds a job whose first part has come. So an owner never travels in a message, where anyone could
// claim one and an older url-judge would lose it, and a job counts against its quotas from the first moment.
import { hash } from 'node:crypto';
import { Conflict, Invalid, QuotaSpent, type Problem } from '@pentapod/contracts/errors';
import { formatCount } from '@pentapod/contracts/format-count';
import { validateJob, type ValidJob } from '@pentapod/rules/intake/validate';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { withdrawReservation } from '@pentapod/store/jobs/intake';
import { isBeingDeleted } from '@pentapod/store/jobs/long-operations';
import { jobWithId } from '@pentapod/store/jobs/lookups';
import { jobWithIdempotencyKey } from '@pentapod/store/jobs/owners';
import { findPredecessor } from '@pentapod/store/jobs/refresh';
import { moveJob } from '@pentapod/store/jobs/transitions';
import { promptBroker } from '../broker/outages.ts';
import { checkGrants } from '../callers/grants.ts';
import { maySee, type Caller, type Context, type Options } from '../context.ts';
import { deletedMeanwhile, deliverJob } from './deliver.ts';
import { inIntakeTurn } from './intake-turns.ts';
import { reserveWithinQuotas } from './reserve.ts';
import { checkJob, rejection, splitIntoParts, type CheckedJob } from './submit.ts';

export interface AcceptRequest {
  /** As a message to `pentapod.seeds` would have it. */
  job: Record<string, unknown>;
  /** The same job with the same key is a repeat, for as long as the first exists. */
  idempotencyKey?: string | undefined;
  /** For a job that has no `id`, in place of the usual kind. Unlike an `id`, it may differ in a repeat. */
  newId?: string;
  /** Further fields for the job's document. */
  marks?: Partial<JobDocument>;
}

export interface Acceptance {
  job: JobDocument;
  /** The job was there already, by its id or its idempotency key. */
  repeated: boolean;
  warnings: Problem[];
  /** Lets `followJob` hear of the job's end at once. Absent if nothing had to be sent. */
  receipt?: string;
}

const digestOf = (value: unknown): string => hash('sha256', JSON.stringify(value), 'base64url');

/** The job as url-judge will read it, with what it inherits. Throws if the caller may not submit it. */
export async function judgeJob(store: Store, caller: Caller, { fields, seeds }: CheckedJob): Promise<ValidJob> {
  const { refreshOf } = fields;
  const old =
    typeof refreshOf === 'string'
      ? await findPredecessor(store, refreshOf, undefined, (job) => maySee(caller, job))
      : undefined;
  if (old && 'field' in old) throw rejection([old]);
  const validation = validateJob({ ...fields, seeds, refreshOf: old?._id }, old?.options);
  if ('errors' in validation) throw rejection(validation.errors);
  checkGrants(caller, validation.job.options, validation.job.seeds);
  return { ...validation.job, previousRun: old?.run, refreshesOlderJob: old && !old.defaultSelect };
}

/** The job that this submission repeats, if any. Throws if its id or its idempotency key is another job's. */
async function earlierJob(store: Store, id: unknown, marks: Partial<JobDocument>): Promise<JobDocument | null> {
  const byKey = marks.idempotencyKey ? await jobWithIdempotencyKey(store, marks.idempotencyKey) : null;
  const job = byKey ?? (typeof id === 'string' ? await jobWithId(store, id) : null);
  if (job && (job.owner !== marks.owner || job.submission?.digest !== marks.submission?.digest)) {
    const [field, code] = byKey ? ['idempotency key', 'idempotency-key-taken'] : ['id', 'id-taken'];
    const problems = [{ field, message: 'belongs to a different job' }];
    throw new Conflict(`the ${field} belongs to a different job`, { code, problems });
  }
  return job;
}

/** Null if another request got there first. */
async function reserve(store: Store, caller: Caller, checked: CheckedJob, marks: Partial<JobDocument>) {
  const valid = await judgeJob(store, caller, checked);
  const part = { index: 0, of: splitIntoParts(checked.seeds).length || 1 };
  try {
    return await reserveWithinQuotas(store, caller, { ...valid, id: checked.id, part }, marks);
  } catch (error) {
    // What has spent the quota may be this very job, sent twice at once.
    if (error instanceof QuotaSpent && (await earlierJob(store, checked.id, marks))) return null;
    throw error;
  }
}

/** Throws for a job that will never have results, since its sender would take it for accepted. */
function acceptance(job: JobDocument, repeated: boolean, receipt?: string): Acceptance {
  if (isBeingDeleted(job))
    throw new Conflict(`job ${job._id} is being deleted; send it again once it is gone`, { code: 'being-deleted' });
  if (!job.startedAt) {
    const message = `job ${job._id} ended as ${job.reason} before it had started; delete it, and send it again`;
    throw new Conflict(message, { code: 'never-started' });
  }
  const maxPages = job.submission?.maxPages;
  const lowered = maxPages && { field: 'maxPages', message: `is ${formatCount(maxPages)}, all that the quota leaves` };
  return { job, repeated, receipt, warnings: [...(lowered ? [lowered] : []), ...job.warnings] };
}

/** Resolves once url-judge has stored the seeds, after which the job cannot be lost. */
export async function acceptJob(context: Context, request: AcceptRequest, options: Options = {}): Promise<Acceptance> {
  const { caller } = context;
  const checked = { ...checkJob(request.job), ...(request.newId && { id: request.newId }) };
  const { id } = checked.fields;
  const marks = {
    ...request.marks,
    owner: caller.owner,
    idempotencyKey: request.idempotencyKey && digestOf([caller.owner, request.idempotencyKey]),
    submission: {
      digest: digestOf([Object.entries(checked.fields).toSorted(([a], [b]) => (a < b ? -1 : 1)), checked.seeds]),
    },
  };
  const store = await context.store();

  let job = await earlierJob(store, id, marks);
  if (job && job.state !== 'receiving') return acceptance(job, true);
  // Asking first means that a broker that is away leaves no job behind.
  await promptBroker(context);
  const reserved = job ? null : await reserve(store, caller, checked, marks);
  job ??= reserved ?? (await earlierJob(store, checked.id, marks));
  if (!job) throw deletedMeanwhile();

  const fields = { ...checked.fields, ...(job.submission?.maxPages && { maxPages: job.submission.maxPages }) };
  // A caller who cannot name the job would submit it anew after a failure, and so have it twice.
  const isCancelledOnFailure = id === undefined && !marks.idempotencyKey;
  try {
    const { started, receipt } = await inIntakeTurn({ owner: caller.owner, seeds: checked.seeds.length }, () =>
      deliverJob(context, job, { ...checked, id: job._id, fields, isHarmlessIfLate: isCancelledOnFailure }, options),
    );
    return acceptance(started, !reserved, receipt);
  } catch (error) {
    if (error instanceof Invalid) await withdrawReservation(store, job.run);
    else if (isCancelledOnFailure) await moveJob(store, 'cancel', { run: job.run }, { reason: 'cancelled' });
    throw error;
  }
}
