// The messages that no service could handle.
import type { Progress } from '@pentapod/contracts/messages';
import { FORMAT } from '@pentapod/contracts/version';
import { publishConfirmed, type Outgoing } from '@pentapod/runtime/amqp/connection';
import { routes } from '@pentapod/runtime/amqp/routes';
import type { Store } from '@pentapod/store/connect';
import {
  changeReason,
  deadLetterIds,
  deadLettersInOrder,
  deleteDeadLetter,
  findDeadLetter,
  raiseRevisionUnlessStopped,
  urlsOfDeadLetter,
} from '@pentapod/store/dead-letters/replay';
import type { DeadLetterDocument } from '@pentapod/store/dead-letters/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { awaitBroker, probeForAlarm, type Outage } from './broker/outages.ts';
import type { Context, Options } from './context.ts';
import { readPage, type Page, type PageRequest } from './paging.ts';

const PREVIEW_BYTES = 200;

export type DeadLetter = ReturnType<typeof summarise>;

/** Why a dead letter cannot be replayed. */
export type Obstacle = { cause: 'job-ended'; job: string } | { cause: 'unknown-queue' | 'cut-short' };

/** A dead letter is `dropped` if all its URLs have had another outcome since, or their job is deleted. */
export type ReplayProgress = { type: 'dropped'; id: string } | ({ type: 'kept'; id: string } & Obstacle) | Outage;

type Publish = (message: Outgoing) => Promise<void>;

function summarise({ _id: id, at, queue, error, size, urls, body }: DeadLetterDocument) {
  const preview = Buffer.from(body.subarray(0, PREVIEW_BYTES)).toString();
  return { id, at: at.toISOString(), queue, error, size, urls: urls.length, preview };
}

/** Oldest first. */
export async function listDeadLetters(context: Context, request: PageRequest = {}): Promise<Page<DeadLetter>> {
  const store = await context.store();
  return readPage(
    request,
    (limit, after) => Array.fromAsync(deadLettersInOrder(store, limit, after), summarise),
    (letter) => letter,
  );
}

function progressReport(news: Omit<Progress, 'v' | 'type'>): Outgoing {
  const { name: exchange, contentType } = routes.reports;
  return { exchange, contentType, body: routes.reports.encode({ v: FORMAT, type: 'progress', ...news }) };
}

/** URLs go back to the frontier, because only a lease keeps them polite and within budget. False if the job has ended. */
async function requeueInRun(store: Store, publish: Publish, run: string, urls: UrlDocument[]): Promise<boolean> {
  const ids = urls.map(({ _id }) => _id);
  // The revision rises on both sides of the change, so the job cannot finish on a look taken in between.
  if (!(await raiseRevisionUnlessStopped(store, run))) return false;
  // The scheduler may still count them as on their way, and would then pass them over until that lease expired.
  await publish(progressReport({ run, hosts: [], finalised: ids.map((id) => ({ id, reason: 'dead-letter' })) }));
  await changeReason(store, ids, 'dead-letter', 'queued');
  if (!(await raiseRevisionUnlessStopped(store, run))) {
    await changeReason(store, ids, 'queued', 'dead-letter');
    return false;
  }
  await publish(progressReport({ run, hosts: urls.map(({ host }) => host), finalised: [] }));
  return true;
}

async function requeue(store: Store, publish: Publish, failed: UrlDocument[]): Promise<Obstacle | undefined> {
  let obstacle: Obstacle | undefined;
  for (const [run, urls] of Map.groupBy(failed, (url) => url.run)) {
    if (!(await requeueInRun(store, publish, run, urls))) obstacle = { cause: 'job-ended', job: urls[0]?.job ?? '' };
  }
  return obstacle;
}

async function resend(publish: Publish, letter: DeadLetterDocument): Promise<Obstacle | undefined> {
  const { queue, body, size, replyTo } = letter;
  if (!Object.values(routes).some(({ name }) => name === queue)) return { cause: 'unknown-queue' };
  if (body.length < size) return { cause: 'cut-short' };
  const reply = { replyTo: replyTo?.queue, correlationId: replyTo?.correlationId };
  await publish({ exchange: queue, body: Buffer.from(body), ...reply });
  return undefined;
}

/** Tries each dead letter once more, and removes those that went back on their way. */
export async function replayDeadLetters(
  context: Context,
  _request: Record<string, never> = {},
  options: Options<ReplayProgress> = {},
): Promise<{ replayed: number; kept: number }> {
  const store = await context.store();
  const publish: Publish = async (message) => {
    const broker = await context.broker();
    await awaitBroker(broker, probeForAlarm(broker), options);
    await awaitBroker(broker, publishConfirmed(broker.channel, message), options);
  };
  const counts = { replayed: 0, kept: 0 };
  for (const id of await deadLetterIds(store)) {
    options.signal?.throwIfAborted();
    const letter = await findDeadLetter(store, id);
    if (!letter) continue;
    const failed = await urlsOfDeadLetter(store, letter);
    const obstacle = await (letter.urls.length > 0 ? requeue(store, publish, failed) : resend(publish, letter));
    if (obstacle) options.onProgress?.({ type: 'kept', id, ...obstacle });
    else await deleteDeadLetter(store, letter);
    if (letter.urls.length > 0 && failed.length === 0) options.onProgress?.({ type: 'dropped', id });
    else counts[obstacle ? 'kept' : 'replayed']++;
  }
  return counts;
}
