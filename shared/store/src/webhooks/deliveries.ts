// Webhooks that are to be sent, or have been. A delivery stays pending until a receiver has taken it.
import { hash } from 'node:crypto';
import type { DeliveryReport } from '@pentapod/contracts/jobs/webhook-spec';
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import { gathered } from '../gather.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';

const FAILURES_SHOWN = 10;

export interface NewDelivery {
  /** Unique in its job, so that queueing it twice sends it once. */
  key: string;
  event: string;
  url: string;
  /** JSON, exactly as it is to be sent and signed. */
  body: string;
  headers?: Record<string, string> | undefined;
  /** The name of the secret that signs it. */
  secret?: string | undefined;
  /** For receivers that know no Standard Webhooks: a header that gets `sha256=` and the HMAC of the body, in hex. */
  bodySignatureHeader?: string | undefined;
}

export interface DeliveryDocument extends Omit<NewDelivery, 'key'> {
  _id: string;
  v: number;
  /** For a schedule's run that was rejected, the schedule's `id`. */
  run: string;
  job: string;
  origin: string;
  state: 'pending' | 'delivered' | 'failed';
  /** Orders those that were queued together. */
  place: number;
  /** Those that have begun, so also one that a crash cut short. */
  attempts: number;
  /** Only while it is pending. During an attempt, it is when another sender may take over. */
  nextAttemptAt?: Date;
  lastAttemptAt?: Date;
  error?: string;
}

const deliveries = ({ db }: Store) => db.collection<DeliveryDocument>('deliveries');

/** The same at every attempt, so that a receiver can tell a repeat. */
export const webhookIdOf = ({ _id }: Pick<DeliveryDocument, '_id'>): string =>
  `msg_${hash('sha256', _id).slice(0, 32)}`;

export async function queueDeliveries(
  store: Store,
  { _id: job, run }: Pick<JobDocument, '_id' | 'run'>,
  list: NewDelivery[],
): Promise<void> {
  const due = { v: FORMAT, run, job, state: 'pending', attempts: 0, nextAttemptAt: new Date() } as const;
  const documents = list.map(({ key, ...delivery }, place) => {
    return { _id: idInRun(run, key), ...due, ...delivery, origin: new URL(delivery.url).origin, place };
  });
  await insertNew(deliveries(store), documents);
}

/** Those of `keys` that have no delivery yet, for a caller whose bodies are costly to make. */
export async function unqueuedKeys(store: Store, run: string, keys: string[]): Promise<string[]> {
  const queued = new Set(
    await deliveries(store).distinct('_id', { _id: { $in: keys.map((key) => idInRun(run, key)) } }),
  );
  return keys.filter((key) => !queued.has(idInRun(run, key)));
}

/** Takes the delivery that has been due for longest, for one attempt, passing over some runs and receivers. */
export function claimDelivery(
  store: Store,
  except: { runs: string[]; origins: string[] },
  leaseMs: number,
): Promise<DeliveryDocument | null> {
  return deliveries(store).findOneAndUpdate(
    { nextAttemptAt: { $lte: new Date() }, run: { $nin: except.runs }, origin: { $nin: except.origins } },
    { $set: { nextAttemptAt: new Date(Date.now() + leaseMs) }, $inc: { attempts: 1 } },
    { sort: { nextAttemptAt: 1, place: 1 }, returnDocument: 'after' },
  );
}

/** Its body is dropped, as it may hold a whole page. */
export async function markDelivered(store: Store, { _id }: DeliveryDocument): Promise<void> {
  await deliveries(store).updateOne(
    { _id },
    { $set: { state: 'delivered', body: '', lastAttemptAt: new Date() }, $unset: { nextAttemptAt: '', error: '' } },
  );
}

/** Without `nextAttemptAt` it is given up. Does nothing if another sender has taken it over. */
export async function markAttemptFailed(
  store: Store,
  { _id, attempts }: DeliveryDocument,
  error: string,
  nextAttemptAt: Date | undefined,
): Promise<void> {
  const facts = { error, lastAttemptAt: new Date() };
  await deliveries(store).updateOne(
    { _id, attempts, state: 'pending' },
    nextAttemptAt
      ? { $set: { ...facts, nextAttemptAt } }
      : { $set: { ...facts, state: 'failed' }, $unset: { nextAttemptAt: '' } },
  );
}

export async function dropDeliveries(store: Store, run: string): Promise<void> {
  await deliveries(store).deleteMany({ run });
}

const runsWithPending = gathered((store: Store, runs: string[]) =>
  deliveries(store).distinct('run', { run: { $in: runs }, state: 'pending' }),
);

export const hasPendingDeliveries = async (store: Store, run: string): Promise<boolean> =>
  (await runsWithPending(store, run)).includes(run);

export async function hasUntriedDeliveries(store: Store, run: string): Promise<boolean> {
  const untried = { run, state: 'pending', lastAttemptAt: { $exists: false } } as const;
  return (await deliveries(store).countDocuments(untried, { limit: 1 })) > 0;
}

/** Undefined if the job has no deliveries. */
export async function reportDeliveries(store: Store, run: string): Promise<DeliveryReport | undefined> {
  const pipeline = [{ $match: { run } }, { $group: { _id: '$state', count: { $sum: 1 } } }];
  const groups = await deliveries(store).aggregate<{ _id: string; count: number }>(pipeline).toArray();
  if (groups.length === 0) return undefined;
  const countOf = (state: DeliveryDocument['state']) => groups.find(({ _id }) => _id === state)?.count ?? 0;
  const failures = await deliveries(store)
    .find<DeliveryDocument & { error: string; lastAttemptAt: Date }>(
      { run, state: { $in: ['failed', 'pending'] }, error: { $exists: true } },
      { projection: { body: 0 }, limit: FAILURES_SHOWN },
    )
    .toArray();
  return {
    delivered: countOf('delivered'),
    pending: countOf('pending'),
    failed: countOf('failed'),
    failures: failures.map(({ _id, event, url, attempts, error, lastAttemptAt, nextAttemptAt }) => ({
      id: webhookIdOf({ _id }),
      event,
      url,
      attempts,
      error,
      lastAttemptAt: lastAttemptAt.toISOString(),
      nextAttemptAt: nextAttemptAt?.toISOString() ?? null,
    })),
  };
}
