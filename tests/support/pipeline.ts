// The five services on a vhost and database of their own, for the tests of one file to share.
import { randomUUID } from 'node:crypto';
import { operator, type Context } from '@pentapod/operations/context';
import { openConnection, publishConfirmed } from '@pentapod/runtime/amqp/connection';
import { EVENTS_EXCHANGE, routes } from '@pentapod/runtime/amqp/routes';
import { createStore } from '@pentapod/store/connect';
import { findJob } from '@pentapod/store/jobs/control';
import { resolveUrl } from '@pentapod/contracts/url-identity';
import { urlId } from '@pentapod/rules/url-id';
import { startDnsServer } from './dns-server.ts';
import { runCommand, startServices, until, type Env } from './processes.ts';
import { isolatedServers } from './servers.ts';
import { SITE_RANGE, startSite, type Answers, type Site } from './site.ts';

type Message = Record<string, unknown> & { type: string; job: string };

/** For the hook that starts it. One that gave up before `startServices` does would leave the services running. */
export const START_TIMEOUT_MS = 180_000;

export type Pipeline = Awaited<ReturnType<typeof startPipeline>>;

export async function startPipeline(settings: Env = {}) {
  const [servers, dns] = await Promise.all([isolatedServers(), startDnsServer()]);
  const env = {
    PENTAPOD_AMQP_URL: servers.amqpUrl,
    PENTAPOD_MONGODB_URL: servers.mongodbUrl,
    PENTAPOD_DNS_SERVERS: dns.address,
    PENTAPOD_ALLOW_ADDRESSES: SITE_RANGE,
    PENTAPOD_RETRY_DELAY_MS: '100',
    ...settings,
  };
  const store = createStore(env.PENTAPOD_MONGODB_URL, { socketTimeoutMS: 60_000, serverSelectionTimeoutMS: 30_000 });
  const broker = await openConnection(servers.amqpUrl, 'test');
  const services = await startServices(env);
  const sites: Site[] = [];

  async function inbox() {
    const received: Message[] = [];
    const { queue } = await broker.channel.assertQueue('', { exclusive: true });
    await broker.channel.consume(
      queue,
      (message) => {
        if (!message) return;
        const { correlationId } = message.properties;
        const { routingKey } = message.fields;
        received.push({ ...JSON.parse(message.content.toString()), envelope: { correlationId, routingKey } });
      },
      { noAck: true },
    );
    return { queue, received };
  }

  const [events, replies] = [await inbox(), await inbox()];
  await broker.channel.bindQueue(events.queue, EVENTS_EXCHANGE, '#');

  /** Publishes with `reply_to`. Anything but text or bytes goes as JSON. */
  async function send(exchange: string, content: unknown) {
    const correlationId = randomUUID();
    const isRaw = typeof content === 'string' || Buffer.isBuffer(content);
    const body = Buffer.from(isRaw ? content : JSON.stringify(content));
    await publishConfirmed(broker.channel, { exchange, body, replyTo: replies.queue, correlationId });
    const received = () => replies.received.filter(({ envelope }) => envelope.correlationId === correlationId);
    const reply = (type: string) => until(`${type} arrives`, () => received().find((one) => one.type === type));
    return { received, reply };
  }

  async function results(id: string) {
    const job = await findJob(store, id);
    const { run } = job;
    const [urls, pages] = await Promise.all([store.urls.find({ run }).toArray(), store.pages.find({ run }).toArray()]);
    return {
      job,
      urls,
      pages,
      /** The URL of every page, sorted. */
      stored: pages.map(({ url }) => url).toSorted(),
      /** The reason of every URL seen. */
      reasons: Object.fromEntries(urls.map(({ url, reason }) => [url, reason])),
      entry: (url: string) => urls.find((entry) => entry.url === url),
    };
  }

  /** Resolves once the job is accepted. Unless it says otherwise it has no delay, and takes like sites for different ones. */
  async function submit(fields: object) {
    const sent = await send(routes.seeds.name, { id: randomUUID(), delayMs: 0, mirrors: 'keep', ...fields });
    const first = await until('the job is answered', () => sent.received()[0]);
    if (first.type === 'job.rejected') throw new Error(`The job is rejected: ${JSON.stringify(first.errors)}`);
    const id = first.job;
    const { run } = await findJob(store, id);
    return {
      ...sent,
      id,
      /** Waits until the URL has that reason. */
      reaches(url: string, reason: string) {
        const _id = urlId(run, new URL(resolveUrl(url) ?? url));
        return until(`${url} is ${reason}`, () => store.urls.findOne({ _id, reason }));
      },
      finished: () => sent.reply('job.finished').then(() => results(id)),
    };
  }

  const context: Context = { caller: operator, store: async () => store, broker: async () => broker };

  return {
    env,
    store,
    /** For calling operations. */
    context,
    dns,
    services,
    send,
    submit,
    results,
    /** All that has been published on `pentapod.events`. */
    events: events.received,
    crawl: async (fields: object) => (await submit(fields)).finished(),
    command: (args: string[], input?: string) => runCommand(args, env, input),

    async site(answers: Answers, where: { name?: string; address?: string } = {}) {
      const site = await startSite(answers, where);
      if (where.name) dns.records.set(where.name, [site.address]);
      sites.push(site);
      return site;
    },

    async close() {
      await Promise.all(services.map((service) => service.stop('SIGKILL')));
      for (const server of [...sites, dns]) server.close();
      await Promise.all([broker.close(), store.close()]);
      await servers.close();
    },
  };
}
