// The way of a message from `pentapod.seeds`. Every step can be repeated, so a redelivery picks up where it stopped.
import type { Problem } from '@pentapod/contracts/errors';
import { RESERVED_RUN_HEADER } from '@pentapod/contracts/jobs/control';
import { rejectedEvent } from '@pentapod/contracts/jobs/events';
import { readJobMessage } from '@pentapod/rules/intake/message';
import { NO_USABLE_SEED, type Validation, type ValidJob } from '@pentapod/rules/intake/validate';
import { ownHostProblems } from '@pentapod/rules/own-hosts';
import type { Delivery } from '@pentapod/runtime/amqp/consume';
import type { Service } from '@pentapod/runtime/service';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { acceptedEvent, finishedEvent } from '@pentapod/store/jobs/events';
import { completePart, hasAllParts, registerPart, startJob } from '@pentapod/store/jobs/intake';
import { findPredecessor } from '@pentapod/store/jobs/refresh';
import type { Judge } from '../links/judge.ts';
import { jobMessages } from '../metrics.ts';
import { isScheduledRun, receiveScheduledRun } from './scheduled-run.ts';
import { storeSeeds, type Intake } from './seeds.ts';

/** A refresh is read twice: once to learn which job it refreshes, and again with that job's options as its defaults. */
async function readJob(store: Store, body: Buffer): Promise<Validation> {
  const alone = readJobMessage(body);
  const refreshOf = 'job' in alone && alone.job.options.refreshOf;
  if (!refreshOf) return alone;
  const old = await findPredecessor(store, refreshOf, alone.job.id);
  if ('field' in old) return { id: alone.job.id ?? null, errors: [old] };
  const whole = readJobMessage(body, old.options);
  if ('errors' in whole) return whole;
  // The message may have said `NAME@latest`.
  const options = { ...whole.job.options, refreshOf: old._id };
  return { job: { ...whole.job, options, previousRun: old.run, refreshesOlderJob: !old.defaultSelect } };
}

/** Stores the part, and starts the job if it was the last. Returns the job as it then is, or null if it was deleted. */
async function takePart(intake: Intake, registered: JobDocument, message: ValidJob): Promise<JobDocument | null> {
  const { store, lease } = intake;
  let job: JobDocument | null = registered;
  if (job.parts[message.part.index]?.seeds === undefined) {
    const stored = await storeSeeds(intake, job, message);
    job = stored ? await completePart(store, job, message, stored) : null;
  }
  if (job?.state !== 'receiving' || !hasAllParts(job)) return lease.release();
  if (job.previousRun) await (await import('./refresh.ts')).carryOver(intake, job, job.previousRun);
  return (await startJob(store, job)) ?? lease.release();
}

/** Returns the problems for which the job is rejected, if it is. */
async function acceptJob(
  { store, publisher, log, settings }: Service,
  judge: Judge,
  validation: Validation,
  { replyTo, headers }: Delivery<Buffer>,
): Promise<Problem[] | undefined> {
  const sender = replyTo ? [replyTo] : [];
  const reject = async (id: string | null, errors: Problem[], to = sender) => {
    jobMessages.inc({ outcome: 'rejected' });
    log.warn({ job: id, errors }, 'job rejected');
    await publisher.announce(rejectedEvent(id, errors), to);
    return errors;
  };

  if ('errors' in validation) return reject(validation.id, validation.errors);
  const message = validation.job;
  const refusals = ownHostProblems(message, settings.ownHosts);
  if (refusals.length > 0) return reject(message.id ?? null, refusals);
  const run = headers[RESERVED_RUN_HEADER];
  const registered = await registerPart(store, message, replyTo, typeof run === 'string' ? run : undefined);
  if (!registered) return reject(message.id ?? null, [{ field: 'id', message: 'belongs to a different job' }]);

  const wasReceiving = registered.job.state === 'receiving';
  const intake = { store, judge, lease: registered.lease };
  const job = wasReceiving ? await takePart(intake, registered.job, message) : registered.job;
  if (!job) return undefined;

  const audience = wasReceiving ? job.replyTo : sender;
  if (job.reason === 'no-usable-seed') return reject(job._id, [NO_USABLE_SEED, ...job.warnings], audience);
  jobMessages.inc({ outcome: wasReceiving ? 'accepted' : 'repeated' });
  if (job.startedAt) await publisher.announce(acceptedEvent(job), audience);
  if (job.finishedAt) await publisher.announce(finishedEvent(job), sender);
  if (wasReceiving && job.state === 'running') {
    log.info({ job: job._id }, 'job accepted');
    await judge.progress.send(job.run);
  }
  return undefined;
}

export async function receiveJob(service: Service, judge: Judge, delivery: Delivery<Buffer>): Promise<void> {
  const body = delivery.message;
  const accept = (validation: Validation) => acceptJob(service, judge, validation, delivery);
  if (isScheduledRun(body)) await receiveScheduledRun(service.store, body, accept);
  else await accept(await readJob(service.store, body));
}
