// Starting the job of a request, and waiting for one whose caller is waiting too.
import { randomUUID } from 'node:crypto';
import { Forbidden, Refusal, ServerUnavailable, Unavailable } from '@pentapod/contracts/errors';
import { formatCount } from '@pentapod/contracts/format-count';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import { promptBroker, promptly } from '@pentapod/operations/broker/outages';
import { repliesOn } from '@pentapod/operations/broker/replies';
import { isBrowserFetcherThere } from '@pentapod/operations/broker/stages';
import { checkGrants } from '@pentapod/operations/callers/grants';
import type { Context } from '@pentapod/operations/context';
import { acceptJob } from '@pentapod/operations/jobs/accept';
import { cancelJob } from '@pentapod/operations/jobs/control';
import { followJob } from '@pentapod/operations/jobs/follow';
import { endOfChain, loadChains } from '@pentapod/operations/redirect-chains';
import { urlId } from '@pentapod/rules/url-id';
import { readUrl } from '@pentapod/rules/intake/seeds';
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import type { Store } from '@pentapod/store/connect';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import type { FirecrawlJob } from '@pentapod/store/jobs/firecrawl';
import type { FastifyRequest } from 'fastify';
import { invalid, NoResult } from './errors.ts';
import { inRequestTerms, type Plan } from './plans.ts';

/** How long the scheduler's reply is waited for before MongoDB is asked as well. */
const REPLY_WAIT_MS = 3000;

export interface Started {
  job: FirecrawlJob;
  receipt: string | undefined;
}

export async function hasBrowser({ server, context }: FastifyRequest): Promise<boolean> {
  if (server.service.settings.browserOnDemand) return true;
  return promptly(isBrowserFetcherThere(await promptBroker(context))).catch((error: unknown) => {
    throw new ServerUnavailable('RabbitMQ', error);
  });
}

function inTermsOfRequest(error: unknown): never {
  if (!(error instanceof Refusal) || error.problems.length === 0) throw error;
  const problems = error.problems.map(inRequestTerms);
  if (error instanceof Forbidden) throw new Forbidden(error.message, { code: 'not-granted', problems });
  throw error.code === 'job-rejected' ? invalid(problems) : error;
}

export async function startJob(
  request: FastifyRequest,
  { job, mark }: Plan,
  idempotencyKey?: string,
): Promise<Started> {
  const { context, ended: signal } = request;
  if (job.browser && job.browser.render !== 'auto' && !(await hasBrowser(request)))
    throw new Unavailable('waitFor, actions and screenshots need a browser fetcher, and none is running');
  if (mark.webhook) checkGrants(context.caller, { webhook: { url: mark.webhook.url, secret: mark.webhook.secret } });
  const firecrawl = { ...mark, webhook: mark.webhook && { ...mark.webhook, dueAt: new Date() } };
  // Firecrawl's command tells a job from a URL by the shape of a UUID.
  const submission = { job, idempotencyKey, newId: randomUUID(), marks: { firecrawl } };
  const accepted = await acceptJob(context, submission, { signal }).catch(inTermsOfRequest);
  return { job: { firecrawl, ...accepted.job }, receipt: accepted.receipt };
}

interface Patience {
  /** When the caller's `timeout` is up, as `Date.now()` counts. */
  deadline: number;
  /** Asked twice a second, in case the job need not end for its caller to have an answer. */
  isEnough?: () => Promise<boolean>;
}

/** The scheduler's reply, if it comes soon. It holds the status, so a quick job is not looked up at all. */
async function quickEnd(context: Context, receipt: string, signal: AbortSignal): Promise<JobStatus | undefined> {
  const replies = await repliesOn(await promptBroker(context));
  while (replies.latest(receipt)?.type !== 'job.finished' && !signal.aborted) await replies.next(receipt, signal);
  const reply = replies.latest(receipt);
  return reply?.type === 'job.finished' ? reply : undefined;
}

/** A job that is left unfinished, for whatever cause, is cancelled. */
export async function awaitEnd(
  { context, ended }: FastifyRequest,
  { job, receipt }: Started,
  { deadline, isEnough }: Patience,
): Promise<JobStatus | 'enough' | 'late'> {
  let end: JobStatus | undefined;
  let late: AbortSignal | undefined;
  const after = (ms: number) => AbortSignal.timeout(Math.max(0, Math.min(ms, deadline - Date.now())));
  try {
    if (receipt && !isEnough) end = await quickEnd(context, receipt, AbortSignal.any([ended, after(REPLY_WAIT_MS)]));
    if (end) return end;
    late = after(Infinity);
    const signal = AbortSignal.any([ended, late]);
    // The reply still ends this wait at once. MongoDB is asked in case it has been lost.
    for await (const { status, outage } of followJob(context, { id: job._id, receipt }, { signal })) {
      if (status?.finishedAt) return (end = status);
      if (outage) throw new ServerUnavailable(outage.server, outage.cause);
      if (await isEnough?.()) break;
    }
    return 'enough';
  } catch (error) {
    if (late?.aborted) return 'late';
    throw error;
  } finally {
    // If this fails, the job only runs to its end.
    if (!end) void cancelJob(context, { id: job._id }).catch(() => {});
  }
}

export function timedOut({ _id: job }: FirecrawlJob, timeoutMs: number): NoResult {
  const cause = "The site may be slow, or its host's turn had not come: each request waits out the host's delay.";
  return new NoResult(`there was no result within the timeout of ${formatCount(timeoutMs)} ms. ${cause}`, {
    status: 408,
    code: 'SCRAPE_TIMEOUT',
    job,
  });
}

/** What became of the job's first URL, at the end of its redirects. */
export async function outcomeOfSeed(store: Store, job: FirecrawlJob): Promise<UrlDocument> {
  const id = urlId(job.run, new URL(readUrl(job.firecrawl.url, followsRoutes(job.options))));
  const end = endOfChain(await loadChains(store, [id]), id)?.end;
  if (end) return end.reason === 'redirect' ? { ...end, reason: 'too-many-redirects' } : end;
  throw new NoResult(`job ${job._id} has been deleted`, { status: 409, code: 'deleted-meanwhile', job: job._id });
}
