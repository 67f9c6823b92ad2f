// Finds each request's caller, and ends the request if its key is revoked while it is under way.
import { keyRoles, type KeyRole } from '@pentapod/contracts/api/keys';
import { Forbidden, QuotaSpent, ServerUnavailable, Unavailable } from '@pentapod/contracts/errors';
import { formatCount } from '@pentapod/contracts/format-count';
import { promptly } from '@pentapod/operations/broker/outages';
import type { Caller, Context } from '@pentapod/operations/context';
import { callerWithDigest, digestOfKey } from '@pentapod/operations/keys';
import type { Store } from '@pentapod/store/connect';
import { countRequest } from '@pentapod/store/keys/keys';
import type { FastifyInstance, FastifyReply, FastifyRequest, RouteHandlerMethod } from 'fastify';
import { LRUCache } from 'lru-cache';
import { Unauthenticated } from './failures.ts';
import { keyDigestOfTicket } from './tickets.ts';

declare module 'fastify' {
  interface FastifyContextConfig {
    /** The least role that may use the route. */
    role?: KeyRole;
    /** For a route whose key may also come some other way than in `Authorization`. */
    keyFrom?: (request: FastifyRequest) => string | undefined;
    takesTicket?: boolean;
  }
  interface FastifyRequest {
    /** For calling operations as the request's caller. */
    context: Context;
    /** Aborts once the answer is over, the client has gone or its key is revoked. */
    ended: AbortSignal;
    keyName?: string;
    keyDigest: string;
  }
}

/** How long a key is believed without asking MongoDB, and how often an open request asks again. */
const RECHECK_MS = 1000;

const bearerOf = ({ headers }: FastifyRequest) => /^Bearer +(\S+)$/i.exec(headers.authorization ?? '')?.[1];

const askDatabase = <Answer>(query: Promise<Answer>): Promise<Answer> =>
  promptly(query).catch((error: unknown) => {
    throw new ServerUnavailable('MongoDB', error);
  });

async function keyDigestIn(store: Store, request: FastifyRequest): Promise<string> {
  const { keyFrom, takesTicket } = request.routeOptions.config;
  const key = bearerOf(request) ?? keyFrom?.(request);
  if (key) return digestOfKey(key);
  if (!takesTicket || !/[?&]ticket=/.test(request.url))
    throw new Unauthenticated('send a key, as "Authorization: Bearer KEY"', { code: 'no-key' });
  const digest = await askDatabase(keyDigestOfTicket(store, request.url));
  if (!digest) throw new Unauthenticated('the ticket has expired, or is for another URL', { code: 'bad-ticket' });
  return digest;
}

function checkRole({ role }: Caller, least: KeyRole): void {
  if (keyRoles.indexOf(role) < keyRoles.indexOf(least))
    throw new Forbidden(`this needs the role ${least}, and the key has ${role}`, { code: 'role' });
}

async function checkRate(store: Store, { name, limits }: Caller): Promise<void> {
  const most = limits?.requestsPerMinute;
  if (most === undefined) return;
  const now = Date.now();
  if ((await askDatabase(countRequest(store, name, Math.floor(now / 60_000)))) <= most) return;
  const message = `the quota of ${formatCount(most)} requests a minute is spent`;
  throw new QuotaSpent(message, 'requests-quota', 60 - (Math.floor(now / 1000) % 60));
}

/** Asking again also shows that MongoDB has gone, which a query that is stuck on it would not. */
function keepChecking(reply: FastifyReply, check: () => Promise<unknown>): AbortSignal {
  const ended = new AbortController();
  function end(error: unknown): void {
    const hasBegun = reply.raw.headersSent || reply.sent;
    // A stream can outlast an outage.
    if (ended.signal.aborted || (hasBegun && error instanceof Unavailable)) return;
    if (hasBegun) reply.raw.socket?.resetAndDestroy();
    else reply.send(error);
    ended.abort(error);
  }
  const timer = setInterval(() => void check().catch(end), RECHECK_MS);
  function onClose(): void {
    clearInterval(timer);
    ended.abort();
  }
  if (reply.raw.destroyed) onClose();
  else reply.raw.once('close', onClose);
  return ended.signal;
}

/** A request that `keepChecking` has answered drops its handler's outcome, which Fastify would log as a fault of ours. */
const unlessAnswered = (handler: RouteHandlerMethod): RouteHandlerMethod =>
  async function (request, reply) {
    try {
      const answer = await handler.call(this, request, reply);
      return reply.sent ? undefined : answer;
    } catch (error) {
      if (!reply.sent || !request.ended.aborted) throw error;
      return undefined;
    }
  };

export function requireKeys(app: FastifyInstance): void {
  const { service, connections } = app;
  // An unknown key is not remembered, so a new one works at once.
  const callers = new LRUCache<string, Caller>({
    max: 10_000,
    ttl: RECHECK_MS,
    ignoreFetchAbort: true,
    fetchMethod: (digest) => askDatabase(callerWithDigest(service.store, digest)),
  });

  async function authorise(digest: string, least: KeyRole): Promise<Caller> {
    const caller = await callers.fetch(digest);
    if (!caller) throw new Unauthenticated('the key is not known, or has been revoked', { code: 'bad-key' });
    checkRole(caller, least);
    return caller;
  }

  app.decorateRequest('context').decorateRequest('ended');
  app.addHook('onRoute', (route) => {
    const { method, url, config } = route;
    if (!config?.role) throw new Error(`${String(method)} ${url} must name its least role in config.role`);
    route.handler = unlessAnswered(route.handler);
  });
  app.addHook('onRequest', async (request, reply) => {
    // Answers hold crawled text, which no browser may take for a page.
    reply.headers({
      'x-content-type-options': 'nosniff',
      'content-security-policy': "default-src 'none'; sandbox",
      'cache-control': 'no-store',
    });
    const { role = 'admin' } = request.routeOptions.config;
    const digest = await keyDigestIn(service.store, request);
    const caller = await authorise(digest, role);
    request.keyDigest = digest;
    request.keyName = caller.name;
    await checkRate(service.store, caller);
    request.context = { store: connections.store, broker: connections.broker, caller };
    request.ended = keepChecking(reply, () => authorise(digest, role));
  });
}
