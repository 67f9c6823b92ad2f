// A retry is one write to the job, which reopens it and says which URLs to queue again. The scheduler then queues
// them, and does not end the job before it has. So a crash at any point leaves the retry whole or not begun.
import { Conflict, NotFound } from '@pentapod/contracts/errors';
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import type { RetrySelection } from '@pentapod/contracts/jobs/control';
import { reasonsIn, retryableReasons, verdict, type Reason } from '@pentapod/contracts/reasons';
import { readUrl } from '@pentapod/rules/intake/seeds';
import { urlId } from '@pentapod/rules/url-id';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument, Retry } from './documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { findJob } from './control.ts';
import { isBeingDeleted } from './long-operations.ts';
import { hasStopped, moveJob } from './transitions.ts';

const MAX_WAITING_RETRIES = 100;
const MAX_REDIRECTS = 30;
const REQUEUES_AT_ONCE = 2000;

export interface RecordedRetry {
  job: JobDocument;
  /** How many URLs it is for. With none, the job is left as it was. */
  urls: number;
  /** The URLs that were named, and whose reason is not one to be retried. */
  passedOver: Pick<UrlDocument, 'url' | 'reason'>[];
}

function refuseUnlessRetryable(job: JobDocument): void {
  const { _id: id, state, startedAt, finishedAt, operation, retries = [] } = job;
  if (isBeingDeleted(job)) throw new Conflict(`job ${id} is being deleted`, { code: 'being-deleted' });
  const obstacle =
    (!startedAt && (state === 'receiving' ? 'it has not started yet' : 'it never started')) ||
    (hasStopped(state) && !finishedAt && 'it is still ending') ||
    (operation && 'new extraction rules are being applied to it') ||
    (retries.length >= MAX_WAITING_RETRIES && `${MAX_WAITING_RETRIES} retries are already waiting for a scheduler`);
  if (obstacle) throw new Conflict(`cannot retry job ${id}: ${obstacle}`);
}

/** The URL's document, or that of the URL at which its redirects end. */
async function findNamedUrl(store: Store, { _id: id, run, options }: JobDocument, given: string): Promise<UrlDocument> {
  const find = (url: string) => store.urls.findOne({ _id: urlId(run, new URL(url)) });
  const wanted = readUrl(given, followsRoutes(options));
  const named = await find(wanted);
  if (!named) throw new NotFound(`job ${id} has never queued ${wanted}`);
  let end = named;
  for (let hops = 0; end.reason === 'redirect' && end.redirectTo && hops < MAX_REDIRECTS; hops++)
    end = (await find(end.redirectTo)) ?? end;
  return end;
}

const urlsOf = (run: string, { number, reasons, urls, onlyAssets }: Retry): Filter<UrlDocument> => ({
  ...(urls ? { _id: { $in: urls } } : { run }),
  ...(onlyAssets && { role: { $exists: true } }),
  reason: { $in: reasons },
  retry: { $not: { $gte: number } },
});

/** No URL has a new retry's number yet. Without that condition, the index alone gives the count. */
const countUrlsOf = (store: Store, { run }: JobDocument, retry: Retry): Promise<number> =>
  store.urls.countDocuments({ ...urlsOf(run, retry), retry: undefined });

/** A job that failed skipped all that it had left as `cancelled`, which nobody had asked for. */
const defaultReasons = ({ state }: JobDocument, namesUrls: boolean): Reason[] =>
  namesUrls ? retryableReasons() : [...reasonsIn('failed'), ...(state === 'failed' ? ['cancelled' as const] : [])];

/** Null if the job has changed since it was read. */
async function record(store: Store, job: JobDocument, retry: Retry): Promise<JobDocument | null> {
  const { run, state, revision, finishedAt, retries = [] } = job;
  const unchanged = { run, optionsVersion: job.optionsVersion ?? { $exists: false }, operation: { $exists: false } };
  const fields = { retries: [...retries, retry], optionsVersion: retry.number };
  if (finishedAt) {
    const reopened = { ...fields, reason: null, finishedAt: null, announced: false, revision: revision + 1 };
    return moveJob(store, 'reopen', { ...unchanged, revision }, reopened);
  }
  // The higher revision keeps the scheduler from ending the job on a look that it took before now.
  const update = { $set: fields, $inc: { revision: 1 } };
  return store.jobs.findOneAndUpdate({ ...unchanged, state }, update, { returnDocument: 'after' });
}

/** Asks for a job's failed URLs to be queued again. An ended job is running afterwards, and a paused one stays paused. */
export async function requestRetry(store: Store, id: string, selection: RetrySelection): Promise<RecordedRetry> {
  for (;;) {
    const job = await findJob(store, id);
    refuseUnlessRetryable(job);
    const named = selection.urls && (await Promise.all(selection.urls.map((url) => findNamedUrl(store, job, url))));
    const reasons = selection.reasons ?? defaultReasons(job, named !== undefined);
    const retry = { number: (job.optionsVersion ?? 0) + 1, reasons, urls: named?.map(({ _id }) => _id) };
    const passedOver = (named ?? []).flatMap(({ url, reason }) => (reasons.includes(reason) ? [] : { url, reason }));
    const urls = await countUrlsOf(store, job, retry);
    if (urls === 0) return { job, urls, passedOver };
    const onlyAssets = mayRetryPages(job) ? undefined : true;
    const allowed = { ...retry, onlyAssets, reopens: job.finishedAt ? true : undefined } satisfies Retry;
    const urlsAllowed = onlyAssets ? await countUrlsOf(store, job, allowed) : urls;
    if (urlsAllowed === 0) throw new Conflict(`cannot retry job ${id}: it has all the pages that maxPages allows`);
    const recorded = await record(store, job, allowed);
    if (recorded) return { job: recorded, urls: urlsAllowed, passedOver };
  }
}

/** Once `maxPages` is spent, a job with `checkLinks` still checks them. */
export const mayRetryPages = ({ options, reasons }: JobDocument): boolean =>
  options.checkLinks === true || (reasons.stored ?? 0) + (reasons.duplicate ?? 0) < (options.maxPages ?? Infinity);

/** Whether any of the run's client errors is one that says "later". */
export const wasAskedToComeBack = async (store: Store, run: string): Promise<boolean> =>
  (await store.urls.findOne({ run, reason: 'http-4xx', status: { $in: [408, 429] } })) !== null;

export type UrlToRequeue = Pick<UrlDocument, '_id' | 'reason'>;

/** The next few URLs that the retry is for, and that it has not queued yet. */
export const urlsToRequeue = (store: Store, run: string, retry: Retry): Promise<UrlToRequeue[]> =>
  store.urls.find<UrlToRequeue>(urlsOf(run, retry), { projection: { reason: 1 }, limit: REQUEUES_AT_ONCE }).toArray();

/** Each URL keeps the retry's number, so that repeating this does not queue one that has failed again meanwhile. */
export async function requeueUrls(store: Store, run: string, retry: Retry, ids: string[]): Promise<void> {
  await store.urls.updateMany(urlsOf(run, { ...retry, urls: ids }), {
    $set: { ...verdict('queued'), retry: retry.number },
    $unset: { attempts: '', status: '', detail: '' },
  });
}

/** The scheduler sets `retriedAt`, as it compares that with times of its own. The new version has it read the job again. */
export async function completeRetry(store: Store, run: string, { number }: Retry): Promise<void> {
  await store.jobs.updateOne(
    { run, 'retries.number': number },
    { $pull: { retries: { number } }, $set: { retriedAt: new Date() }, $inc: { optionsVersion: 1 } },
  );
}
