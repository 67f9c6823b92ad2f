// Spending a schedule's budget. Every page of such a run is first stored as `not-due`. Whenever nothing is pending, the
// scheduler has the most urgent of them queued. So sitemaps are read before any page is chosen, and links that the first
// pages bring compete for the rest.
import { reasonsIn, verdict } from '@pentapod/contracts/reasons';
import { FORMAT } from '@pentapod/contracts/version';
import * as freshness from '@pentapod/rules/freshness';
import { orderOf } from '@pentapod/rules/orders/index';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { insertNew } from '../insert-new.ts';
import { scan } from '../results/scan.ts';
import { scanUrlsWithReason } from '../results/urls.ts';
import { idInRun } from '../schema.ts';
import { findHistories, historyOf, pageIdIn, type HistoryDocument } from './history.ts';
import { copyLastmods } from './learning.ts';

/** Bounds the memory for choosing. A larger budget takes more rounds. */
const MAX_CHOSEN_AT_ONCE = 100_000;
const WRITES_AT_ONCE = 2000;
/** A round takes half of what is left, but at least this share of the whole, which makes four rounds. */
const LEAST_ROUND = 1 / 8;
/**
 * A URL that is chosen and then skipped costs nothing, so its place is filled again. If a whole site were blocked, that
 * would take a round for every few pages, and each round reads them all.
 */
const MAX_FULL_ROUNDS = 16;
/** A link that turns out to be no page is asked for this often, in case that was a passing failure. */
const ASKS_OF_A_NEW_LINK = 2;

async function queue(store: Store, ids: string[], budgeted?: true): Promise<void> {
  for (let start = 0; start < ids.length; start += WRITES_AT_ONCE) {
    const filter = { _id: { $in: ids.slice(start, start + WRITES_AT_ONCE) }, reason: 'not-due' } as const;
    await store.urls.updateMany(filter, { $set: { ...verdict('queued'), budgeted } });
  }
}

/** A seed that was a sitemap in the run before is read in every run, as the others are. */
export async function queueSitemapSeeds(store: Store, run: string, previousRun: string): Promise<void> {
  for await (const sitemaps of scanUrlsWithReason(store, previousRun, ['sitemap'])) {
    await queue(
      store,
      sitemaps.map(({ url }) => pageIdIn(run, url)),
    );
  }
}

/** What robots.txt or a block has kept from being requested costs nothing. */
const countSpent = (store: Store, run: string): Promise<number> =>
  store.urls.countDocuments({ run, reason: { $in: reasonsIn('pending', 'fetched', 'failed') }, budgeted: true });

async function mostUrgent(store: Store, job: JobDocument, budget: number, size: number, isForKnownPages: boolean) {
  const { run, learnt: { spread = freshness.EVEN_SPREAD, lastmods = [] } = {} } = job;
  const order = orderOf(job.options);
  const truthful = new Set(lastmods.filter(freshness.isTruthful).map(({ host }) => host));
  const maxWait = freshness.longestWait(await historyOf(store).countDocuments({ run }), budget);
  const shortlist = new freshness.Shortlist<freshness.Priority & { id: string }>(size);
  const projection = { host: 1, depth: 1, score: 1 };
  for await (const urls of scan(store, store.urls, { run, reason: 'not-due' }, { projection })) {
    const ids = urls.map(({ _id }) => idInRun(run, _id));
    const entries = await findHistories(store, ids, { freshness: 1, lastmod: 1 });
    for (const { _id: id, host, depth, score = 0 } of urls) {
      const { freshness: known, lastmod } = entries.get(idInRun(run, id)) ?? {};
      const hasLastmodMoved = known && truthful.has(host) ? freshness.hasLastmodMoved(known, lastmod) : undefined;
      const candidate = { freshness: known, importance: order.quality(score, depth), hasLastmodMoved };
      const { tier, gain } = freshness.priorityOf(candidate, spread, maxWait);
      shortlist.add({ id, gain, tier: isForKnownPages && !known ? -1 : tier });
    }
  }
  return shortlist.best().map(({ id }) => id);
}

/** Queues the next round. False if the budget is spent, or no URL is left. It counts by `urls`, and so survives a crash. */
export async function spendBudget(store: Store, job: JobDocument): Promise<boolean> {
  const budget = job.schedule?.budget ?? 0;
  if ((job.fullRounds ?? 0) >= MAX_FULL_ROUNDS + Math.floor(budget / MAX_CHOSEN_AT_ONCE)) return false;
  const spent = await countSpent(store, job.run);
  const left = budget - spent;
  if (left <= 0) return false;
  if (spent === 0) await copyLastmods(store, job.run, job.run, 'lastmod');
  const size = Math.min(left, Math.ceil(Math.max(left / 2, budget * LEAST_ROUND)), MAX_CHOSEN_AT_ONCE);
  // Known pages get the first half, or new URLs without end would leave them nothing. A budget of one has no second half.
  const chosen = await mostUrgent(store, job, budget, size, spent === 0 && budget > 1);
  await queue(store, chosen, true);
  if (chosen.length === size) await store.jobs.updateOne({ run: job.run }, { $inc: { fullRounds: 1 } });
  return chosen.length > 0;
}

const entryOfLink = ({ _id, run, url, depth, seed, referrer, score }: UrlDocument): HistoryDocument => ({
  _id: idInRun(run, _id),
  v: FORMAT,
  run,
  url,
  capture: 0,
  depth,
  seed,
  referrer,
  score,
  asksLeft: ASKS_OF_A_NEW_LINK,
});

/** At the run's end. The page that led to a new link may not be fetched again for long, so the history takes it up. */
export async function rememberNewLinks(store: Store, run: string): Promise<void> {
  for await (const urls of scan(store, store.urls, { run, $or: [{ reason: 'not-due' }, { budgeted: true }] })) {
    const entries = urls.map(entryOfLink);
    const ids = entries.map(({ _id }) => _id);
    const known = await findHistories(store, ids, { _id: 1 });
    await insertNew(
      historyOf(store),
      entries.filter(({ _id }) => !known.has(_id)),
    );
  }
  await copyLastmods(store, run, run, 'lastmod');
}
