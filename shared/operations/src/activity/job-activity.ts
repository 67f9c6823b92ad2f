// How a job is getting on: its rate, its likely end, what its queue holds, and whether that is running away.
import { formatCount } from '@pentapod/contracts/format-count';
import type { HistoryPoint, JobActivity, PendingPattern } from '@pentapod/contracts/jobs/activity';
import type { Warning } from '@pentapod/contracts/jobs/warnings';
import type { Counts } from '@pentapod/contracts/reasons';
import type { DownHost } from '@pentapod/contracts/waits';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { pastCountsOf } from '@pentapod/store/jobs/past-counts';
import { hasStopped } from '@pentapod/store/jobs/transitions';
import { runsAtByteLimit } from '@pentapod/store/visits/byte-limits';
import { explainHosts } from './host-delays.ts';
import { readQueue, type Queue } from './queue.ts';
import { pagesPerSecond, recentChange, recentPoints, runawayGrowth, timeLeftOf, type Change } from './trend.ts';
import { isWholeSite, shapesAmong, shapeToCut } from './url-shapes.ts';

const LISTED_PATTERNS = 10;
/** Excluding a shape that has less of the queue than this would not stop it. */
const LEAST_SHARE_TO_CUT = 0.2;
/** Any site of middling size fills a queue this far at first. Below it, only URLs with a query are suspect. */
const ORDINARY_QUEUE = 500;

/** Where no shape is to blame, or the shape is the site itself, going no deeper is what ends the job. */
function depthCure({ options }: JobDocument, { sample }: Queue): Pick<Warning, 'field' | 'cure' | 'update'> {
  const maxDepth = Math.min(...sample.map(({ depth }) => depth));
  if (maxDepth >= (options.maxDepth ?? Infinity)) return { field: 'maxPages', cure: 'To end it sooner, set maxPages.' };
  return { field: 'maxDepth', cure: `To go no deeper, set maxDepth to ${maxDepth}.`, update: { maxDepth } };
}

function growthWarning(
  job: JobDocument,
  pending: number,
  growth: Change,
  queue: Queue,
  shape?: PendingPattern,
): Warning {
  const [added, done, seconds] = [growth.pending + growth.done, growth.done, Math.round(growth.ms / 1000)];
  const code = 'queue-growing';
  const trend = `The queue grows much faster than it drains: in ${formatCount(seconds)} s, ${formatCount(added)} URLs joined it and ${formatCount(done)} were done.`;
  if (!shape || shape.pending < LEAST_SHARE_TO_CUT * pending) return { code, message: trend, ...depthCure(job, queue) };
  const { pattern, exclude, examples } = shape;
  const share = Math.min(100, Math.round((100 * shape.pending) / pending));
  const message = `${trend} About ${share}% of it looks like ${pattern}`;
  const finding = { code, message, pattern, count: shape.pending, examples } as const;
  if (isWholeSite(shape)) return { ...finding, ...depthCure(job, queue) };
  const cure = `If those are not wanted, add ${exclude} to exclude.`;
  return { ...finding, field: 'exclude', cure, update: { exclude: [exclude] } };
}

function growthWarnings(job: JobDocument, { pending }: Counts, growth: Change, queue: Queue): Warning[] {
  const shape = shapeToCut(queue.sample);
  const isSuspect = shape !== undefined && shape.pattern.includes('?') && 2 * shape.pending > pending;
  return isSuspect || pending >= ORDINARY_QUEUE ? [growthWarning(job, pending, growth, queue, shape)] : [];
}

/** By the scheduler's last counts. It reads nothing unless the queue is growing fast. */
export async function queueWarnings(store: Store, job: JobDocument): Promise<Warning[]> {
  const growth = !hasStopped(job.state) && runawayGrowth(job, recentPoints(job, job.counts));
  return growth ? growthWarnings(job, job.counts, growth, await readQueue(store, job.run, job.counts.pending)) : [];
}

function historyOf({ startedAt, finishedAt, pastCounts = [] }: JobDocument, counts: Counts): HistoryPoint[] {
  if (!startedAt) return [];
  return [...pastCounts, pastCountsOf(counts, finishedAt ?? new Date())].map(({ at, done, pending, pages }) => {
    return { at: at.toISOString(), done, pending, pages };
  });
}

const LATELY_MS = 5000;

async function isAtByteLimit(store: Store, { run, state, options }: JobDocument): Promise<boolean> {
  if (state !== 'running' || options.maxBytesPerSecond === undefined) return false;
  return (await runsAtByteLimit(store, [run], LATELY_MS)).length > 0;
}

/** `counts` may be fresher than the job's own. */
export async function activityOf(
  store: Store,
  job: JobDocument,
  counts: Counts,
  downHosts: DownHost[],
): Promise<JobActivity & { warnings: Warning[] }> {
  const isOver = hasStopped(job.state);
  const queue = isOver ? { busiest: [], sample: [] } : await readQueue(store, job.run, counts.pending);
  const hosts = isOver ? [] : await explainHosts(store, job, queue.busiest, downHosts);
  const points = recentPoints(job, counts);
  const [recent, growth] = [recentChange(points), !isOver && runawayGrowth(job, points)];
  return {
    pagesPerSecond: pagesPerSecond(job, recent),
    atByteLimit: await isAtByteLimit(store, job),
    timeLeft: timeLeftOf(job, counts, recent, hosts),
    hosts,
    patterns: shapesAmong(queue.sample).slice(0, LISTED_PATTERNS),
    history: historyOf(job, counts),
    warnings: growth ? growthWarnings(job, counts, growth, queue) : [],
  };
}
