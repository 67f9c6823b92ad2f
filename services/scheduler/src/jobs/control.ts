import { scheduleNamedBy } from '@pentapod/contracts/jobs/schedules';
import type { Delivery } from '@pentapod/runtime/amqp/consume';
import { describeError, UsageError } from '@pentapod/contracts/errors';
import { controlRequest, type ControlRequest } from '@pentapod/contracts/jobs/control';
import type { ControlReply } from '@pentapod/contracts/jobs/events';
import { statusOf } from '@pentapod/store/jobs/events';
import { decodeText } from '@pentapod/rules/intake/text';
import type { Service } from '@pentapod/runtime/service';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { controlJob, findJob } from '@pentapod/store/jobs/control';
import { requestRetry } from '@pentapod/store/jobs/retry';
import { FORMAT } from '@pentapod/contracts/version';

const rejection = (job: string | null, error: string): ControlReply => {
  return { v: FORMAT, type: 'control.rejected', job, error: error.slice(0, 1000) };
};

async function carryOut(store: Store, request: ControlRequest): Promise<JobDocument> {
  const id = scheduleNamedBy(request.job) ? (await findJob(store, request.job))._id : request.job;
  if (request.action === 'retry') return (await requestRetry(store, id, request)).job;
  if (request.action !== 'update') return controlJob(store, id, request.action);
  const { requestUpdate } = await import('@pentapod/store/jobs/update');
  return (await requestUpdate(store, id, request, { by: 'operator' })).job;
}

async function answer({ store }: Service, body: Buffer): Promise<ControlReply> {
  let value: unknown;
  try {
    value = JSON.parse(decodeText(body).text);
  } catch (error) {
    return rejection(null, `the message is not valid JSON: ${describeError(error)}`);
  }
  const request = controlRequest.safeParse(value);
  if (!request.success) {
    return rejection(
      null,
      request.error.issues.map(({ path, message }) => `${path.join('.')} ${message}`.trim()).join('; '),
    );
  }
  const { job } = request.data;
  try {
    return { v: FORMAT, type: 'job.status', job, ...statusOf(await carryOut(store, request.data)) };
  } catch (error) {
    if (error instanceof UsageError) return rejection(job, error.message);
    throw error;
  }
}

export async function obeyControl(service: Service, { message, replyTo }: Delivery<Buffer>): Promise<void> {
  const reply = await answer(service, message);
  if (reply.type === 'control.rejected') service.log.warn({ job: reply.job, error: reply.error }, 'control rejected');
  else service.log.info({ job: reply.job, state: reply.state }, 'control obeyed');
  if (replyTo) await service.publisher.reply(replyTo, reply);
}
