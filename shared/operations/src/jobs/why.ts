// What became of one URL, and how the job came to it.
import { NotFound } from '@pentapod/contracts/errors';
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import { meaningOf, pageReasons } from '@pentapod/contracts/reasons';
import { meaningOfRenderCause, type Rendering } from '@pentapod/contracts/rendering';
import { readUrl } from '@pentapod/rules/intake/seeds';
import { urlId } from '@pentapod/rules/url-id';
import { findScreenshot } from '@pentapod/store/browser/screenshots';
import { loadVerdicts } from '@pentapod/store/browser/verdicts';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { findHistory } from '@pentapod/store/history/history';
import { findSelectedPages } from '@pentapod/store/results/pages';
import { findUrl, isLeased } from '@pentapod/store/results/urls';
import { deriveUrl } from '@pentapod/store/urls/derived';
import type { Context } from '../context.ts';
import { requestedJob, type JobRequest } from './find.ts';

const MAX_REFERRERS = 100;
const PAGE_FIELDS = [
  'rendering',
  'duplicateOf',
  'damaged',
  'invalidLinks',
  'linksTruncated',
  'extraction',
  'file',
  'noText',
  'soft404',
  'change',
];

export interface UrlRequest extends JobRequest {
  /** As a person would write it. */
  url: string;
}

export type Explanation = Awaited<ReturnType<typeof explain>>;

export interface NeverSeen {
  url: string;
  state: null;
  reason: 'never-seen';
  meaning: string;
}

async function requestedUrl(context: Context, request: UrlRequest) {
  const { store, job } = await requestedJob(context, request);
  const url = readUrl(request.url, followsRoutes(job.options));
  const stored = await findUrl(store, urlId(job.run, new URL(url)));
  const mayBeDerived = !stored && job.options.skippedUrls === 'derive';
  return { store, job, url, found: mayBeDerived ? await deriveUrl(store, job, new URL(url)) : stored };
}

/** A page that was stored in the end has no use for the picture of an earlier failure. */
const screenshotOf = async (store: Store, { options }: JobDocument, { run, _id, state }: UrlDocument) =>
  state === 'failed' || options.browser?.screenshot ? findScreenshot(store, run, _id) : null;

/** The URLs that led here, nearest first, back to the seed. */
async function referrersOf(store: Store, start: UrlDocument): Promise<string[]> {
  const referrers: string[] = [];
  for (let at: UrlDocument | null = start; at?.referrer && referrers.length < MAX_REFERRERS;) {
    referrers.push(at.referrer);
    at = await findUrl(store, urlId(start.run, new URL(at.referrer)));
  }
  return referrers;
}

/** In a job that renders only the pages that need it: the verdict on this one, and what the samples have shown by now. */
async function renderingOf(store: Store, { run, host, handover }: UrlDocument, stored: Rendering | undefined) {
  // Under `render: never`, a URL that was handed over for a login is still fetched by plain HTTP.
  const rendering = stored ?? (handover && { ...handover, rendered: !handover.cause.startsWith('login') });
  if (!rendering) return null;
  const { rendered, cause, shape = null, template } = rendering;
  const shapes = template ? await loadVerdicts(store, run, host) : [];
  const verdict = shapes.find((one) => one.shape === shape)?.templates.find((one) => one.template === template);
  const samples = verdict ? { agreed: verdict.agreed, differed: verdict.differed ?? null } : null;
  return { rendered, cause, meaning: meaningOfRenderCause(cause), shape, samples };
}

async function explain(store: Store, job: JobDocument, found: UrlDocument, asked: string) {
  const { _id, run, url, state, reason, depth, seed, referrer } = found;
  const [page] = pageReasons.includes(reason) ? await findSelectedPages(store, { run }, [_id], PAGE_FIELDS) : [];
  const history = job.previousRun ? await findHistory(store, run, url) : null;
  return {
    url,
    /** The URL that was asked about, if it is only another spelling of this one. */
    spelling: asked === url ? null : asked,
    state,
    reason,
    meaning: meaningOf(reason),
    detail: found.detail ?? null,
    role: found.role ?? 'page',
    notCrawled: found.notCrawled ?? null,
    soft404: page?.soft404 ?? null,
    leased: reason === 'queued' && (await isLeased(store, found)),
    status: found.status ?? null,
    redirectTo: found.redirectTo ?? null,
    storedAs: found.storedAs ?? null,
    /** In a refresh. It is null if the job has not seen the page. */
    change: history?.change ?? page?.change ?? (reason === 'gone' ? reason : null),
    /** The earlier job that last saw it as a page, and when. */
    since: history?.since?.job ?? null,
    lastSeenAt: history?.since?.at.toISOString() ?? null,
    duplicateOf: page?.duplicateOf ?? null,
    file: page?.file ?? null,
    noText: page?.noText ?? null,
    damaged: page?.damaged ?? null,
    invalidLinks: page?.invalidLinks ?? null,
    linksTruncated: page?.linksTruncated ?? null,
    rendering: await renderingOf(store, found, page?.rendering),
    screenshot: (await screenshotOf(store, job, found)) !== null,
    records: page?.extraction?.records ?? null,
    extractionReason: page?.extraction?.reason ?? null,
    extractionDetail: page?.extraction?.detail ?? null,
    depth,
    seed,
    attempts: found.attempts ?? 0,
    nextAttemptAt: found.nextAttemptAt?.toISOString() ?? null,
    referrer,
    referrers: await referrersOf(store, found),
  };
}

export async function explainUrl(context: Context, request: UrlRequest): Promise<Explanation | NeverSeen> {
  const { store, job, url, found } = await requestedUrl(context, request);
  if (found) return explain(store, job, found, url);
  const meaning = 'it is not a seed, and no page or redirect that the job has read leads to it';
  return { url, state: null, reason: 'never-seen', meaning };
}

/** What the browser showed when the URL failed, or when it was captured, as PNG. */
export async function failureScreenshot(context: Context, request: UrlRequest): Promise<Uint8Array> {
  const { store, job, found } = await requestedUrl(context, request);
  const screenshot = found && (await screenshotOf(store, job, found));
  if (!screenshot)
    throw new NotFound(
      'that URL has no screenshot; one is taken when a browser step or login fails, or with browser.screenshot',
    );
  return screenshot.png;
}
