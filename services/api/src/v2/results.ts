// Reads how a job stands, and its documents, for the status routes, the watcher and webhooks.
import { setImmediate } from 'node:timers/promises';
import { formatCount } from '@pentapod/contracts/format-count';
import type { JobState } from '@pentapod/contracts/jobs/events';
import { reasonsIn, type Reason } from '@pentapod/contracts/reasons';
import { withDocuments } from '@pentapod/operations/export/rows/bodies';
import { currentStatus } from '@pentapod/operations/jobs/status';
import { urlId } from '@pentapod/rules/url-id';
import { chunksOf } from '@pentapod/runtime/batcher';
import { findScreenshot } from '@pentapod/store/browser/screenshots';
import type { Store } from '@pentapod/store/connect';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import type { FirecrawlJob } from '@pentapod/store/jobs/firecrawl';
import { findSelectedPages } from '@pentapod/store/results/pages';
import { findUrl, findUrls, scanUrlsWithReason } from '@pentapod/store/results/urls';
import { documentOf, PAGE_FIELDS, warningOf, type FirecrawlDocument } from './document.ts';
import { describeOutcome } from './errors.ts';
import { outcomeOfSeed } from './jobs.ts';
import { KEEP_DAYS } from './plans.ts';

/** A page's document may have 16 MiB. */
const PAGES_AT_ONCE = 10;
const MAX_REDIRECTS = 20;
const MAX_ERRORS = 10_000;
const DAY_MS = 86_400_000;

/** A URL at depth 0 that has a referrer is where a seed redirects to. */
async function sourceOf(store: Store, start: UrlDocument): Promise<string> {
  let at = start;
  for (let step = 0; at.depth === 0 && at.referrer && step < MAX_REDIRECTS; step++)
    at = (await findUrl(store, urlId(at.run, new URL(at.referrer)))) ?? { ...at, referrer: null };
  return at.url;
}

export async function* documentsOfPages(
  store: Store,
  job: FirecrawlJob,
  pages: PageDocument[],
  sourceUrlOf: (page: PageDocument) => string | Promise<string>,
): AsyncGenerator<[id: string, FirecrawlDocument]> {
  const { run, options } = job;
  for await (const [page, document] of withDocuments({ store, run, job, content: {} }, pages)) {
    const screenshot = options.browser?.screenshot && (await findScreenshot(store, run, page._id))?.png;
    yield [page._id, documentOf({ page, document, sourceURL: await sourceUrlOf(page), screenshot }, job)];
    // Reading a page takes milliseconds, which other requests must not have to wait for in a row.
    await setImmediate();
  }
}

/** The documents of the pages with these ids, in this order. */
export async function* documentsOf(store: Store, job: FirecrawlJob, ids: string[]) {
  for (const chunk of chunksOf(ids, PAGES_AT_ONCE)) {
    const [found, urls] = await Promise.all([
      findSelectedPages(store, { run: job.run }, chunk, PAGE_FIELDS),
      findUrls(store, chunk),
    ]);
    const pages = chunk.flatMap((id) => found.find(({ _id }) => _id === id) ?? []);
    yield* documentsOfPages(store, job, pages, (page) => {
      const url = urls.find(({ _id }) => _id === page._id);
      return url ? sourceOf(store, url) : page.url;
    });
  }
}

const ROBOTS: Reason[] = ['robots-disallowed', 'robots-too-complex'];

/** A crawl meets pictures and feeds on its way. In a batch each URL was asked for, and so is missed. */
const errorReasons = ({ firecrawl }: FirecrawlJob): Reason[] => [
  ...reasonsIn('failed'),
  'address-refused',
  'blocked',
  ...(firecrawl.kind === 'batch' ? (['not-html', 'sitemap', 'action-link', 'not-http', 'url-too-long'] as const) : []),
];

/** The guess that a site has `/sitemap.xml` is ours, so its 404 is nothing that the caller has missed. */
const isMissed = ({ sitemap, status }: UrlDocument): boolean => !(sitemap && status === 404);

export async function errorsOf(store: Store, job: FirecrawlJob) {
  const urls: UrlDocument[] = [];
  for await (const batch of scanUrlsWithReason(store, job.run, [...errorReasons(job), ...ROBOTS]))
    if (urls.push(...batch.filter(isMissed)) > MAX_ERRORS) break;
  const { robots = [], errors = [] } = Object.groupBy(urls.slice(0, MAX_ERRORS), ({ reason }) =>
    ROBOTS.includes(reason) ? 'robots' : 'errors',
  );
  const rest = `Only ${formatCount(MAX_ERRORS)} URLs are listed; /v1/jobs/${job._id}/urls has them all.`;
  return {
    errors: errors.map((url) => ({ id: url._id, url: url.url, code: url.reason, error: describeOutcome(url) })),
    robotsBlocked: robots.map(({ url }) => url),
    warning: warningOf([urls.length > MAX_ERRORS && rest]),
  };
}

const STATUSES = {
  receiving: 'scraping',
  running: 'scraping',
  paused: 'scraping',
  finished: 'completed',
  failed: 'failed',
  cancelled: 'cancelled',
} as const satisfies Record<JobState, string>;

async function failureOf(store: Store, job: FirecrawlJob): Promise<string | undefined> {
  if (job.state === 'failed') return `the job has failed: ${job.error ?? job.reason}`;
  if (job.state !== 'finished' || job.counts.pages > 0) return undefined;
  const seed = await outcomeOfSeed(store, job);
  return `no URL gave a page. ${seed.url} ended as ${describeOutcome(seed)}`;
}

async function hasMissed(store: Store, job: FirecrawlJob): Promise<boolean> {
  const reasons = [...errorReasons(job), ...ROBOTS].filter((reason) => job.reasons[reason]);
  if (reasons.length === 0) return false;
  for await (const urls of scanUrlsWithReason(store, job.run, reasons)) if (urls.some(isMissed)) return true;
  return false;
}

/** A job's status without its documents. One that ended without any page has failed. */
export async function progressOf(store: Store, job: FirecrawlJob) {
  const { submittedAt, finishedAt, options, firecrawl } = job;
  const [{ counts }, error, missed] = await Promise.all([
    currentStatus(store, job),
    failureOf(store, job),
    finishedAt && hasMissed(store, job),
  ]);
  const end = finishedAt ?? new Date();
  return {
    status: error ? ('failed' as const) : STATUSES[job.state],
    error,
    completed: counts.pages,
    total: Math.min(counts.pages + counts.pending, options.maxPages ?? Infinity),
    creditsUsed: counts.pages,
    createdAt: submittedAt.toISOString(),
    completedAt: finishedAt?.toISOString(),
    duration: (end.getTime() - submittedAt.getTime()) / 1000,
    expiresAt: new Date(end.getTime() + (options.keepDays ?? KEEP_DAYS) * DAY_MS).toISOString(),
    warning: warningOf([
      ...firecrawl.warnings,
      job.state === 'paused' && 'The job is paused.',
      Boolean(job.submission?.maxPages) && `The key's quota leaves only ${options.maxPages} pages.`,
      Boolean(job.reasons['max-pages']) && 'There are more pages than the limit.',
      Boolean(missed) && 'Some URLs gave no page: see /errors.',
    ]),
  };
}
