// Telling why a server keeps an operation waiting.
import { Refusal, ServerUnavailable, Unavailable } from '@pentapod/contracts/errors';
import { FORMAT } from '@pentapod/contracts/version';
import { publishConfirmed, type Connection } from '@pentapod/runtime/amqp/connection';
import { unlessAborted } from '@pentapod/runtime/time';
import type { Context, Options } from '../context.ts';

export interface Outage {
  type: 'outage';
  server: 'MongoDB' | 'RabbitMQ';
  /** Under an alarm RabbitMQ is there, but takes no messages. */
  kind: 'alarm' | 'unreachable';
  cause: string;
}

/** A server that takes longer over a small request is reported as unreachable. */
const ANSWER_MS = 3000;
/** Time is counted in these ticks, so that our own long work, during which no answer is read, does not count. */
const TICK_MS = 200;
const NO_ANSWER = `no answer within ${ANSWER_MS / 1000} s`;

export function alarmOn(broker: Connection): Outage | undefined {
  const cause = broker.alarm;
  return cause === undefined ? undefined : { type: 'outage', server: 'RabbitMQ', kind: 'alarm', cause };
}

/** Rejects if the answer is late. The request itself is not called off. */
export async function promptly<Answer>(request: Promise<Answer>, signal?: AbortSignal): Promise<Answer> {
  const late = Promise.withResolvers<never>();
  let waitedMs = 0;
  const timer = setInterval(() => {
    if ((waitedMs += TICK_MS) >= ANSWER_MS) late.reject(new Error(NO_ANSWER));
  }, TICK_MS);
  return unlessAborted(Promise.race([request, late.promise]), signal).finally(() => clearInterval(timer));
}

/** Waits as long as the broker takes, and reports once for each cause why that is long. */
export async function awaitBroker<Answer>(
  broker: Connection,
  request: Promise<Answer>,
  { signal, onProgress }: Options<Outage>,
): Promise<Answer> {
  let waitedMs = 0;
  const silence: Outage = { type: 'outage', server: 'RabbitMQ', kind: 'unreachable', cause: NO_ANSWER };
  let reported: string | undefined;
  const timer = setInterval(() => {
    const outage = alarmOn(broker) ?? ((waitedMs += TICK_MS) > ANSWER_MS ? silence : undefined);
    if (outage && outage.cause !== reported) onProgress?.(outage);
    reported = outage?.cause;
  }, TICK_MS);
  return unlessAborted(request, signal).finally(() => clearInterval(timer));
}

/** A probe that is under way serves all who ask meanwhile. */
const probes = new WeakMap<Connection, Promise<void>>();

/**
 * RabbitMQ tells of an alarm only once a connection publishes, and still delivers that message when the alarm is over,
 * even if its sender has gone. So a message that does nothing goes first: it asks dns to look up no hosts.
 */
export function probeForAlarm(broker: Connection): Promise<void> {
  const body = Buffer.from(JSON.stringify({ v: FORMAT, hosts: [] }));
  const message = { exchange: 'pentapod.lookups', body, contentType: 'application/json' };
  const probe = probes.get(broker) ?? publishConfirmed(broker.channel, message).finally(() => probes.delete(broker));
  probes.set(broker, probe);
  return probe;
}

/** For a caller who would rather be told of an outage than wait for its end. */
export async function promptBroker(context: Context): Promise<Connection> {
  const broker = await promptly(context.broker()).catch((error: unknown) => {
    throw error instanceof Unavailable ? error : new ServerUnavailable('RabbitMQ', error);
  });
  if (broker.alarm) throw new ServerUnavailable('RabbitMQ', broker.alarm);
  return broker;
}

const isOutage = (progress: { type: string }): progress is Outage => progress.type === 'outage';

/** Runs an operation that publishes, and ends it with `Unavailable` where it would have waited for the broker. */
export async function failingOnOutage<Result>(
  signal: AbortSignal | undefined,
  operation: (options: Required<Options<{ type: string }>>) => Promise<Result>,
): Promise<Result> {
  const outage = new AbortController();
  function onProgress(progress: { type: string }): void {
    if (isOutage(progress)) outage.abort(new Error(progress.cause));
  }
  try {
    return await operation({ signal: AbortSignal.any([outage.signal, ...(signal ? [signal] : [])]), onProgress });
  } catch (error) {
    if (signal?.aborted || error instanceof Refusal || error instanceof Unavailable) throw error;
    throw new ServerUnavailable('RabbitMQ', error);
  }
}
