// Watches a job in MongoDB, which has the truth. A reply only says that it is worth looking at once.
import { isDeepStrictEqual } from 'node:util';
import { describeError, NotFound } from '@pentapod/contracts/errors';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import type { Warning } from '@pentapod/contracts/jobs/warnings';
import type { DownHost, Wait } from '@pentapod/contracts/waits';
import type { Connection } from '@pentapod/runtime/amqp/connection';
import { sleep, unlessAborted } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { statusOf } from '@pentapod/store/jobs/events';
import { jobWithId } from '@pentapod/store/jobs/lookups';
import { findDownHosts } from '@pentapod/store/visits/clocks';
import { waitsShownTo } from '../activity/waits.ts';
import { alarmOn, probeForAlarm, promptly, type Outage } from '../broker/outages.ts';
import { repliesOn } from '../broker/replies.ts';
import { absentStages } from '../broker/stages.ts';
import type { Context, Options } from '../context.ts';
import { requestedJob, type JobRequest } from './find.ts';
import { rejection } from './submit.ts';

const POLL_MS = 500;
const HINDRANCE_CHECK_MS = 3000;
const WARNINGS_KEPT = { factor: 100, longestMs: 30_000 };
const LONGEST_DATABASE_OUTAGE_MS = 120_000;

export interface FollowRequest extends JobRequest {
  /** From `submitJob`. Without one, the job has to exist already. */
  receipt?: string | undefined;
  /** By default, until it has ended. */
  until?: 'started' | 'ended';
  /** Whether snapshots are to have `warnings`. */
  warns?: boolean;
}

export interface JobSnapshot {
  /** Null until url-judge has taken the job. */
  status: JobStatus | null;
  /** The stages that the job needs, and that no replica is serving. */
  absentStages: string[];
  /** What keeps the follower itself from a server. */
  outage?: Outage | undefined;
  /** What the services are waiting for. */
  waits?: Wait[];
  downHosts?: DownHost[];
  /** Those that an update can still cure. */
  warnings?: Warning[];
}

type Hindrances = Omit<JobSnapshot, 'status'>;

const unreachable = (server: Outage['server'], error: unknown): Outage => {
  return { type: 'outage', server, kind: 'unreachable', cause: describeError(error) };
};

async function askBroker(context: Context, job: JobDocument | null, isStalled: boolean): Promise<Hindrances> {
  let broker: Connection | undefined;
  try {
    broker = await promptly(context.broker());
    if (alarmOn(broker)) return { absentStages: [], outage: alarmOn(broker) };
    const absent = await promptly(absentStages(broker, job));
    // Without a dns service, the probes would pile up in its queue.
    if (isStalled && !absent.includes('dns')) await promptly(probeForAlarm(broker));
    return { absentStages: absent };
  } catch (error) {
    return { absentStages: [], outage: (broker && alarmOn(broker)) ?? unreachable('RabbitMQ', error) };
  }
}

/** A long queue takes a while to sample, so the answer is kept for much longer than that, and the crawl hardly pays. */
function warningsReader(store: Store): (job: JobDocument) => Promise<Warning[]> {
  let last = { warnings: [] as Warning[], keptUntil: 0 };
  return async (job) => {
    const { queueWarnings } = await import('../activity/job-activity.ts');
    const startedAt = Date.now();
    if (startedAt < last.keptUntil) return last.warnings;
    const warnings = await queueWarnings(store, job);
    const keptMs = Math.min(WARNINGS_KEPT.longestMs, WARNINGS_KEPT.factor * (Date.now() - startedAt));
    last = { warnings, keptUntil: Date.now() + keptMs };
    return warnings;
  };
}

/** Returns a function that waits until the next look is due, and throws if the job has been rejected. */
async function pacerFor(context: Context, { receipt, until }: FollowRequest, signal: AbortSignal | undefined) {
  if (receipt === undefined) return () => sleep(POLL_MS, signal);
  const replies = await unlessAborted(context.broker().then(repliesOn), signal);
  const awaited = until === 'started' ? 'job.accepted' : 'job.finished';
  let hasCome = false;
  return async () => {
    const due = AbortSignal.any([AbortSignal.timeout(POLL_MS), ...(signal ? [signal] : [])]);
    for (; !due.aborted; await replies.next(receipt, due)) {
      const reply = replies.latest(receipt);
      if (reply?.type === 'job.rejected') throw rejection(reply.errors);
      if (hasCome || reply?.type !== awaited) continue;
      hasCome = true;
      return;
    }
  };
}

/** Yields how the job stands, twice a second. The last snapshot is the one that `until` asks for. */
export async function* followJob(
  context: Context,
  request: FollowRequest,
  { signal }: Options = {},
): AsyncGenerator<JobSnapshot> {
  const { receipt, until } = request;
  const nextLook = await pacerFor(context, request, signal);
  // A job that was just sent gets a start before MongoDB's driver is loaded, which takes a core from the crawl.
  if (receipt !== undefined) await nextLook();
  const store = await unlessAborted(context.store(), signal);
  let job = receipt === undefined ? (await unlessAborted(requestedJob(context, request), signal)).job : null;
  const id = job?._id ?? request.id;
  const warningsOf = warningsReader(store);
  let hindrances: Hindrances = { absentStages: [] };
  let checked = { at: Date.now(), counts: job?.counts };

  for (let answeredAt = Date.now(); ; await nextLook()) {
    let found: JobDocument | null;
    try {
      found = await promptly(jobWithId(store, id), signal);
      answeredAt = Date.now();
    } catch (error) {
      signal?.throwIfAborted();
      if (Date.now() - answeredAt > LONGEST_DATABASE_OUTAGE_MS)
        throw new Error(`lost MongoDB: ${describeError(error)}`);
      yield { status: job && statusOf(job), absentStages: [], outage: unreachable('MongoDB', error) };
      continue;
    }
    if (job && found?.run !== job.run) throw new NotFound(`job ${id} has been deleted`, { code: 'deleted-meanwhile' });
    job = found;
    const status = job && statusOf(job);
    if (job && (until === 'started' ? job.state !== 'receiving' : job.finishedAt)) {
      yield { status, absentStages: [] };
      return;
    }
    if (Date.now() - checked.at >= HINDRANCE_CHECK_MS) {
      const isStalled = isDeepStrictEqual(job?.counts, checked.counts);
      // If MongoDB has gone, the next look says so.
      const asked = Promise.all([
        askBroker(context, job, isStalled),
        promptly(waitsShownTo(store, context.caller)).catch(() => []),
        job ? promptly(findDownHosts(store, job)).catch(() => []) : [],
        job && request.warns ? promptly(warningsOf(job)).catch(() => []) : [],
      ]);
      const [broker, waits, downHosts, warnings] = await unlessAborted(asked, signal);
      hindrances = { ...broker, waits, downHosts, warnings };
      checked = { at: Date.now(), counts: job?.counts };
    }
    yield { status, ...hindrances };
  }
}
