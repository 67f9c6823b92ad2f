// A refresh starts its history from the job before it. Every step can be repeated, since the first write stands.
import { isDeparture } from '@pentapod/contracts/changes';
import type { Reason } from '@pentapod/contracts/reasons';
import { FORMAT } from '@pentapod/contracts/version';
import { FIRST_SEEN } from '@pentapod/rules/freshness';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { insertNew } from '../insert-new.ts';
import { notBeingDeleted } from '../jobs/long-operations.ts';
import { urlIdOfPage } from '../records/records.ts';
import { scan, scanById } from '../results/scan.ts';
import { findUrls, scanGoneUrls, scanUrlsWithReason } from '../results/urls.ts';
import { idsOfRun } from '../schema.ts';
import {
  findHistories,
  historyId,
  historyOf,
  SEEN_PAGE,
  sightingOf,
  type HistoryDocument,
  type SeenPage,
} from './history.ts';
import { copyLastmods, Learning } from './learning.ts';
import { isOnBudget } from './on-budget.ts';

export type EarlierRun = Pick<JobDocument, 'run' | 'previousRun' | 'changes' | 'learnt'>;

/** An entry before it has its place in the new run. */
type Inherited = Omit<HistoryDocument, '_id' | 'v' | 'run'>;

/** A temporary redirect or a `noindex` may be one night's mistake, and the page may have no link that would bring it back. */
const ASKS_AFTER_LEAVING = 7;
const FINAL_STATUSES: unknown[] = [301, 308, 404, 410];
/** On a budget, a link that is no page is remembered for this many runs, so that it does not pass for a new one. */
const RUNS_REMEMBERED = 100;
const NO_PAGES: Reason[] = ['http-4xx', 'redirect', 'not-html', 'noindex', 'robots-disallowed'];
const EXPIRY_DELAY_MS = 10_000;

/**
 * The runs that a refresh learns from, the latest first. That is one, unless it has no settled history, as an earlier
 * release's refreshes have not. Then the one before it may know of pages that it missed.
 */
export async function earlierRuns(store: Store, { previousRun }: EarlierRun): Promise<EarlierRun[]> {
  const runs: EarlierRun[] = [];
  for (let run = previousRun; run;) {
    const job = await store.jobs.findOne<EarlierRun>(
      { run },
      { projection: { run: 1, previousRun: 1, changes: 1, learnt: 1 } },
    );
    if (job) runs.push(job);
    run = job?.changes ? undefined : job?.previousRun;
  }
  return runs;
}

/**
 * Keeps the earlier runs from being deleted while the job needs them, and from reporting any more changes, which would
 * be reported twice. False if the deletion of the job that it refreshes came first.
 */
export async function holdEarlierRuns(store: Store, job: JobDocument, earlier: EarlierRun[]): Promise<boolean> {
  const historyFrom = earlier.map(({ run }) => run);
  if (historyFrom.length > 1) await store.jobs.updateOne({ run: job.run }, { $set: { historyFrom } });
  // An expiry that has looked for refreshes already must look again.
  await store.jobs.updateMany(
    { run: { $in: historyFrom }, expiresAt: { $exists: true } },
    { $max: { expiresAt: new Date(Date.now() + EXPIRY_DELAY_MS) } },
  );
  const { matchedCount } = await store.jobs.updateMany(
    { run: { $in: historyFrom }, ...notBeingDeleted },
    { $currentDate: { refreshedAt: true } },
  );
  return matchedCount > 0 && matchedCount === historyFrom.length;
}

const lineageOf = ({ url, depth, seed, referrer, score }: Pick<UrlDocument, 'score'> & Omit<Inherited, 'capture'>) => ({
  url,
  depth,
  seed,
  referrer,
  score,
});

async function* seenPages(
  store: Store,
  { run, previousRun }: EarlierRun,
  learning?: Learning,
): AsyncGenerator<Inherited[]> {
  // What a retry stores after the job has been refreshed is reported nowhere, so it does not count as seen.
  const filter = previousRun ? { run, change: { $exists: true } } : { run };
  for await (const pages of scan(store, store.pages, filter, { projection: SEEN_PAGE })) {
    const urlIds = pages.map(({ _id }) => urlIdOfPage(_id));
    const urls = new Map((await findUrls(store, urlIds)).map((url) => [url._id, url]));
    const entryIdOf = ({ url, capture }: SeenPage) => historyId(run, url, capture);
    const entries = learning && (await findHistories(store, pages.map(entryIdOf)));
    yield pages.map((page) => {
      const entry = entries?.get(entryIdOf(page));
      const freshness = learning && (entry ? learning.from(entry) : FIRST_SEEN);
      const lineage = lineageOf(urls.get(urlIdOfPage(page._id)) ?? page);
      return { ...lineage, capture: page.capture, ...sightingOf(page), freshness };
    });
  }
}

/** What is passed on of a URL for which the run has no page. */
function carriedOn(entry: HistoryDocument, learning?: Learning): Inherited[] {
  const { capture, since, last, change, reason, status, asksLeft = 0 } = entry;
  const freshness = learning?.from(entry);
  const place = { ...lineageOf(entry), capture, freshness };
  if (last && !isDeparture(change)) return [{ ...place, since, last }];
  const wasAsked = reason !== 'not-due' && reason !== 'cancelled';
  const asks = last ? ASKS_AFTER_LEAVING : Math.max(0, asksLeft - Number(wasAsked));
  const left = FINAL_STATUSES.includes(status) ? 0 : asks;
  const isRemembered = left > 0 || (freshness && freshness.runsUnasked < RUNS_REMEMBERED);
  return capture === 0 && isRemembered ? [{ ...place, asksLeft: left }] : [];
}

async function* entriesFrom(store: Store, earlier: EarlierRun, learning?: Learning): AsyncGenerator<Inherited[]> {
  const { run, changes } = earlier;
  yield* seenPages(store, earlier, learning);
  if (changes) {
    const withoutPage = { ...idsOfRun(run), page: { $exists: false } };
    for await (const entries of scanById(store, historyOf(store), withoutPage))
      yield entries.flatMap((entry) => carriedOn(entry, learning));
    return;
  }
  // What is `gone` has been reported, and must keep an older run's page from coming back.
  const isFirstOnBudget = learning && !earlier.previousRun;
  for await (const urls of isFirstOnBudget ? scanUrlsWithReason(store, run, NO_PAGES) : scanGoneUrls(store, run))
    yield urls.map((url) => ({ ...lineageOf(url), capture: 0, asksLeft: 0, freshness: learning && FIRST_SEEN }));
}

/** Gives up, and returns false, once `mayWrite` says no. */
export async function inheritHistory(
  store: Store,
  job: JobDocument,
  earlier: EarlierRun[],
  mayWrite: () => Promise<boolean> | boolean = () => true,
): Promise<boolean> {
  const { run } = job;
  const [latest] = earlier;
  const learning = isOnBudget(job) ? new Learning(latest?.learnt) : undefined;
  for (const source of earlier) {
    for await (const inherited of entriesFrom(store, source, learning)) {
      if (!(await mayWrite())) return false;
      const entries = inherited.map((entry) => {
        return { _id: historyId(run, entry.last?.url ?? entry.url, entry.capture), v: FORMAT, run, ...entry };
      });
      await insertNew<HistoryDocument>(historyOf(store), entries);
    }
  }
  // A first run has no history to pass its sitemaps' dates on.
  if (learning && latest && !latest.previousRun) await copyLastmods(store, latest.run, run, 'freshness.lastmod');
  await store.jobs.updateOne({ run }, { $set: { hasHistory: true, learnt: learning?.learnt } });
  return true;
}
