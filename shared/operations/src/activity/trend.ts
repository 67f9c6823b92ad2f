// What a job's recent counts say: its rate, when it may end, and whether its queue is running away.
import type { HostActivity, TimeLeft } from '@pentapod/contracts/jobs/activity';
import type { Counts } from '@pentapod/contracts/reasons';
import type { JobDocument, PastCounts } from '@pentapod/store/jobs/documents';
import { pastCountsOf } from '@pentapod/store/jobs/past-counts';

/** A rate is taken over at least this long, and for a slow job over this many URLs. */
const RATE_SPAN = { ms: 30_000, done: 10 };
const GROWTH_SPAN = { ms: 60_000, done: 20 };
/** Every crawl's first pages bring many links. */
const LEAST_RUNAWAY = { ms: 5000, done: 5, pending: 100 };
/** A job that is this near its `maxPages` will soon end anyway. */
const FEW_PAGES = 500;

export interface Change {
  ms: number;
  done: number;
  pending: number;
  pages: number;
}

function changeOver(points: PastCounts[]): Change {
  const [first, last] = [points[0], points.at(-1)];
  if (!first || !last) return { ms: 0, done: 0, pending: 0, pages: 0 };
  const [done, pending, pages] = [last.done - first.done, last.pending - first.pending, last.pages - first.pages];
  return { ms: last.at.getTime() - first.at.getTime(), done, pending, pages };
}

/** The fewest of the last points that cover the span, or all if they do not. */
function lastStretch(points: PastCounts[], span: { ms: number; done: number }): PastCounts[] {
  const start = points.findLastIndex((_, index) => {
    const { ms, done } = changeOver(points.slice(index));
    return ms >= span.ms && done >= span.done;
  });
  return points.slice(Math.max(0, start));
}

/**
 * The job's counts since it last started, resumed or was retried. Time in a pause is left out. A large job is counted
 * only now and then, so counts that have not moved mean a standstill only once the next count is overdue.
 */
export function recentPoints(job: JobDocument, counts: Counts, now = new Date()): PastCounts[] {
  const history = (job.pastCounts ?? []).filter(({ at }) => !job.retriedAt || at > job.retriedAt);
  const resumed = history.findLastIndex(({ paused }, index) => !paused && history[index - 1]?.paused);
  const points = history.slice(Math.max(0, resumed));
  const [last, current] = [points.at(-1), pastCountsOf(counts, now)];
  if (!last) return [];
  if (job.state === 'paused') return [...points, { ...current, at: last.at }];
  if (last.paused) return [];
  const isOverdue = changeOver([last, current]).ms > Math.max(RATE_SPAN.ms, 2 * changeOver(points.slice(-2)).ms);
  return current.done !== last.done || isOverdue ? [...points, current] : points;
}

export const recentChange = (points: PastCounts[]): Change => changeOver(lastStretch(points, RATE_SPAN));

export function pagesPerSecond({ state, startedAt, finishedAt, counts }: JobDocument, recent: Change): number {
  const whole = startedAt && finishedAt && { pages: counts.pages, ms: finishedAt.getTime() - startedAt.getTime() };
  const { pages, ms } = whole ?? recent;
  return (whole || state === 'running') && ms > 0 ? Number(((1000 * Math.max(0, pages)) / ms).toPrecision(3)) : 0;
}

/** Nobody knows how many links are still to be found, so a likely end is given only while the queue shrinks. */
export function timeLeftOf(job: JobDocument, counts: Counts, recent: Change, hosts: HostActivity[]): TimeLeft | null {
  const { maxPages = Infinity, maxPagesPerHost = Infinity } = job.options;
  if (job.state !== 'running' || recent.done <= 0 || recent.ms <= 0) return null;
  // Part of such a queue will be skipped in one go, so its length says nothing.
  if (hosts.some(({ pending }) => pending > maxPagesPerHost)) return null;
  const msFor = (amount: number, recentAmount: number) =>
    recentAmount > 0 ? (amount * recent.ms) / recentAmount : Infinity;
  const budgetMs = msFor(Math.max(0, maxPages - counts.pages), recent.pages);
  // Many small hosts can give a high rate that the one large host will not keep up.
  const hostsMs = hosts.map(({ pending, delayMs, heldUntil }) => {
    return (pending - 1) * delayMs + (heldUntil ? Date.parse(heldUntil) - Date.now() : 0);
  });
  const leastMs = Math.min(budgetMs, Math.max(msFor(counts.pending, recent.done), ...hostsMs));
  const likelyMs = Math.min(budgetMs, Math.max(leastMs, msFor(counts.pending, -recent.pending)));
  return {
    leastSeconds: Math.ceil(leastMs / 1000),
    likelySeconds: Number.isFinite(likelyMs) ? Math.ceil(likelyMs / 1000) : null,
  };
}

/**
 * The queue's recent growth, if URLs have joined it at least twice as fast as they have left it, and it is still
 * growing. It is measured from the queue's lowest point, so that what went before a cut does not count.
 */
export function runawayGrowth({ options }: JobDocument, points: PastCounts[]): Change | undefined {
  const stretch = lastStretch(points, GROWTH_SPAN);
  const last = stretch.at(-1);
  const { maxPages = Infinity } = options;
  if (!last || last.pending < LEAST_RUNAWAY.pending || maxPages - last.pages < FEW_PAGES) return undefined;
  const lowest = Math.min(...stretch.map(({ pending }) => pending));
  const rise = stretch.slice(stretch.findLastIndex(({ pending }) => pending === lowest));
  const growth = changeOver(rise);
  if (growth.ms < LEAST_RUNAWAY.ms || growth.done < LEAST_RUNAWAY.done || growth.pending < growth.done)
    return undefined;
  // One page with very many links, such as a sitemap, makes one jump, after which the queue drains.
  const secondHalf = changeOver(lastStretch(rise, { ms: growth.ms / 2, done: 1 }));
  return secondHalf.pending > 0 ? growth : undefined;
}
