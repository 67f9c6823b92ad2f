// Submits jobs as any client would, and compares what MongoDB holds with what it should.
import { isDeepStrictEqual } from 'node:util';
import { operator, type Context } from '@pentapod/operations/context';
import { openConnection, publishConfirmed, type Connection } from '@pentapod/runtime/amqp/connection';
import { routes } from '@pentapod/runtime/amqp/routes';
import { countsOf, type Reason, type ReasonCounts } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { until } from '../support/processes.ts';

export const TEST_WEB_ADDRESSES = '127.1.0.0/16';

export async function withBroker<Result>(amqpUrl: string, use: (channel: Connection['channel']) => Promise<Result>) {
  const connection = await openConnection(amqpUrl, 'test');
  try {
    return await use(connection.channel);
  } finally {
    await connection.close();
  }
}

export function submit(amqpUrl: string, job: object): Promise<void> {
  const letter = { exchange: routes.seeds.name, body: Buffer.from(JSON.stringify(job)) };
  return withBroker(amqpUrl, (channel) => publishConfirmed(channel, letter));
}

/** For operations. It has no broker, so each run of a schedule that is asked for is left to the scheduler to start. */
export const contextOf = (store: Store): Context => ({
  caller: operator,
  store: async () => store,
  broker: () => Promise.reject(new Error('no broker')),
});

export const findEnded = (store: Store, id: string) => store.jobs.findOne({ _id: id, finishedAt: { $ne: null } });

export const ended = (store: Store, id: string, timeoutMs?: number): Promise<JobDocument> =>
  until(`job ${id} has ended`, () => findEnded(store, id), timeoutMs);

/** A line about `items` with the first few as examples, or none if there are none. */
export const complaint = (what: string, items: string[]): string[] =>
  items.length === 0 ? [] : [`${items.length} ${what}: ${items.slice(0, 4).join(', ')}`];

const repeatsIn = (urls: string[]) =>
  [...Map.groupBy(urls, (url) => url)].flatMap(([url, copies]) => (copies.length > 1 ? [url] : []));

/** `expected` has the reason of every URL that the job should know. */
export async function storeProblems(store: Store, job: JobDocument, expected: Map<string, Reason>): Promise<string[]> {
  const urls = await store.urls.find({ run: job.run }).toArray();
  const pages = (await store.pages.find({ run: job.run }, { projection: { url: 1 } }).toArray()).map(({ url }) => url);
  const bodies = await store.bodies.countDocuments({ _id: { $gte: `${job.run}.`, $lt: `${job.run}/` } });
  const found = new Map(urls.map(({ url, reason }) => [url, reason]));
  const wanted = new Set([...expected].flatMap(([url, reason]) => (reason === 'stored' ? [url] : [])));
  const reasons: ReasonCounts = {};
  for (const reason of expected.values()) reasons[reason] = (reasons[reason] ?? 0) + 1;
  const wrong = [...new Set([...expected.keys(), ...found.keys()])].filter(
    (url) => found.get(url) !== expected.get(url),
  );
  const [said, due] = [
    { state: job.state, reasons: job.reasons, counts: job.counts, bodies },
    { state: 'finished', reasons, counts: countsOf(reasons), bodies: wanted.size },
  ];
  return [
    ...complaint('pages missing', [...wanted.difference(new Set(pages))]),
    ...complaint('pages that should not be stored', [...new Set(pages).difference(wanted)]),
    ...complaint('URLs with two documents', [...repeatsIn(pages), ...repeatsIn(urls.map(({ url }) => url))]),
    ...complaint(
      'URLs with the wrong outcome',
      wrong.map((url) => `${url} is ${found.get(url) ?? 'unknown'}, not ${expected.get(url) ?? 'unknown'}`),
    ),
    ...(isDeepStrictEqual(said, due) ? [] : [`the job ended as ${JSON.stringify(said)}, not ${JSON.stringify(due)}`]),
  ];
}
