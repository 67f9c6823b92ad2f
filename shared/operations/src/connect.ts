// The connections behind a context.
import { ServerUnavailable, UsageError } from '@pentapod/contracts/errors';
import type { Connection } from '@pentapod/runtime/amqp/connection';
import type { ServerUrls } from '@pentapod/runtime/settings';
import { sleep } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { Context } from './context.ts';

export interface ConnectOptions extends ServerUrls {
  /** How the connections are named to the servers. */
  name: string;
  /** For a caller that only shows data: it lets the URL's read preference hold. */
  mayReadStale?: boolean | undefined;
  /** Told of each migration that opening the store runs or waits for, and of options in the URL that are ignored. */
  onNotice?: (message: string) => void;
}

export interface Connections extends Pick<Context, 'store' | 'broker'> {
  close(): Promise<void>;
}

/** A server that has fallen silent would keep a close waiting. */
const CLOSE_TIMEOUT_MS = 2000;

function unreachable(server: ServerUnavailable['server'], url: string, error: unknown): Error {
  const address = /^[^/]*\/\/(?:.*@)?([^/?]*)/.exec(url)?.[1];
  return new ServerUnavailable(server, error, address);
}

async function openStore({ mongodbUrl, name, mayReadStale, onNotice }: ConnectOptions): Promise<Store> {
  const [{ createStore, longQueryOptions }, { prepareDatabase }] = await Promise.all([
    import('@pentapod/store/connect'),
    import('@pentapod/store/migrations/prepare'),
  ]);
  const store = createStore(mongodbUrl, { appName: `pentapod ${name}`, mayReadStale, ...longQueryOptions });
  for (const warning of store.warnings) onNotice?.(warning);
  await store.connect().catch((error: unknown) => {
    throw unreachable('MongoDB', mongodbUrl, error);
  });
  try {
    await prepareDatabase(store, { onProgress: onNotice });
  } catch (error) {
    // A user who may only read can still look at jobs, and leaves migrating to the services.
    if ((await import('@pentapod/store/users')).isUnauthorized(error)) return store;
    await store.close();
    throw error;
  }
  return store;
}

async function openBroker({ amqpUrl, name }: ConnectOptions): Promise<Connection> {
  if (!amqpUrl) throw new UsageError('PENTAPOD_AMQP_URL is not set');
  const { connectBroker } = await import('./broker/connect.ts');
  return connectBroker(amqpUrl, name).catch((error: unknown) => {
    throw unreachable('RabbitMQ', amqpUrl, error);
  });
}

/** Opens nothing yet. A connection that failed or was lost is opened anew when it is next asked for. */
export function connect(options: ConnectOptions): Connections {
  let store: Promise<Store> | undefined;
  let broker: Promise<Connection> | undefined;

  function newStore(): Promise<Store> {
    const opening = openStore(options);
    opening.catch(() => (store = undefined));
    return opening;
  }

  function newBroker(): Promise<Connection> {
    const opening = openBroker(options);
    const forget = () => (broker = undefined);
    const whenLost = (connection: Connection) =>
      connection.lost.addEventListener('abort', () => {
        forget();
        void connection.close();
      });
    opening.then(whenLost, forget);
    return opening;
  }

  return {
    store: () => (store ??= newStore()),
    broker: () => (broker ??= newBroker()),
    async close() {
      const closed = Promise.allSettled([store, broker].map(async (opening) => (await opening)?.close()));
      const done = new AbortController();
      await Promise.race([closed, sleep(CLOSE_TIMEOUT_MS, done.signal)]);
      done.abort();
    },
  };
}
