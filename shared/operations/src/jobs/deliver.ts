// Sends a job whose document is written already, for a caller who wants a prompt answer and not a long wait.
import { Conflict, ServerUnavailable, Unavailable } from '@pentapod/contracts/errors';
import { RESERVED_RUN_HEADER } from '@pentapod/contracts/jobs/control';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { jobOfRun } from '@pentapod/store/jobs/lookups';
import { SEEDS } from '../broker/connect.ts';
import { failingOnOutage, promptBroker, promptly } from '../broker/outages.ts';
import { repliesOn } from '../broker/replies.ts';
import type { Context, Options } from '../context.ts';
import { rejection, submitJob, type JobMessage } from './submit.ts';

/** A reply may be lost, so MongoDB is asked this often as well. */
const POLL_MS = 500;
/** A url-judge that is restarting has this long to come back. */
const ABSENCE_MS = 3000;
/** For one that is there, but has not touched the job. */
const LONGEST_STALL_MS = 30_000;

export const deletedMeanwhile = (): Conflict =>
  new Conflict('the job was deleted while it was being submitted', { code: 'deleted-meanwhile' });

async function isJudgeThere(context: Context): Promise<boolean> {
  const { channel } = await promptBroker(context);
  const { consumerCount } = await promptly(channel.checkQueue(SEEDS)).catch((error: unknown) => {
    throw new ServerUnavailable('RabbitMQ', error);
  });
  return consumerCount > 0;
}

/** Resolves with the job once it is no longer receiving. Throws `Unavailable` if a server or url-judge is away. */
export async function deliverJob(
  context: Context,
  { run }: JobDocument,
  message: JobMessage,
  { signal }: Options,
): Promise<{ started: JobDocument; receipt: string }> {
  const headers = { [RESERVED_RUN_HEADER]: run };
  const { receipt } = await failingOnOutage(signal, (options) => submitJob(context, { ...message, headers }, options));
  const [store, replies] = await Promise.all([context.store(), promptBroker(context).then(repliesOn)]);
  for (const sentAt = Date.now(); ;) {
    if (!replies.latest(receipt)) await replies.next(receipt, AbortSignal.timeout(POLL_MS));
    const reply = replies.latest(receipt);
    const job = await jobOfRun(store, run);
    if (!job) throw deletedMeanwhile();
    if (reply?.type === 'job.rejected') throw rejection(reply.errors);
    if (job.state !== 'receiving') return { started: job, receipt };
    // Only an older url-judge answers for a job that it has made itself, under the id of one that was deleted.
    if (reply) throw deletedMeanwhile();
    signal?.throwIfAborted();
    const stalledMs = Date.now() - Math.max(sentAt, job.lastPartAt.getTime());
    if (stalledMs > LONGEST_STALL_MS) throw new Unavailable(`url-judge has not taken job ${job._id} in time`);
    if (stalledMs > ABSENCE_MS && !(await isJudgeThere(context)))
      throw new Unavailable(`no url-judge is running to take job ${job._id}`);
  }
}
