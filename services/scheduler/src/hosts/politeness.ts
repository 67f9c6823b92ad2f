import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import type { VisitReport } from '@pentapod/contracts/messages';
import { adaptiveDelayMs } from '@pentapod/rules/delays';
import type { Settings } from '@pentapod/runtime/settings';
import type { FailureStreak, HostCosts } from '@pentapod/store/visits/documents';

/** What is known from a host's visits, whichever job made them. */
export interface HostHistory {
  lastResponseAt: number;
  notBefore: number;
  /** Smoothed. */
  responseMs: number;
  /** How many times the adaptive delay has been doubled for errors. */
  backoff: number;
  costs: HostCosts | undefined;
  crawlDelays: { origin: string; ms: number }[];
  /** When it last answered for a URL, since 1970. */
  answeredAt?: number | undefined;
  /** One for each job whose last visit to it failed. */
  streaks: FailureStreak[];
}

export type Bounds = Pick<Settings, 'minDelayMs' | 'maxHostConcurrency'>;

export interface Pace {
  delayMs: number;
  concurrency: number;
}

export const UNVISITED: HostHistory = {
  lastResponseAt: -Infinity,
  notBefore: -Infinity,
  responseMs: 0,
  backoff: 0,
  costs: undefined,
  crawlDelays: [],
  streaks: [],
};

/** A job's delay outlasts the job by this much at most, so that a mistyped one cannot lock a host for a day. */
const MOST_CARRIED_MS = 30_000;
const MAX_ORIGINS = 8;
/** Enough to take the least delay to the most. */
const MOST_BACKOFF = 5;

/** A visit in which at least half the URLs met a passing failure doubles the delay, and one with none halves it. */
function backoffAfter(backoff: number, { outcomes }: VisitReport): number {
  const failures = outcomes.filter(({ outcome }) => outcome.kind === 'retry').length;
  if (failures === 0) return Math.max(0, backoff - 1);
  return 2 * failures >= outcomes.length ? Math.min(MOST_BACKOFF, backoff + 1) : backoff;
}

/** The strictest of the operator's bounds, the site's Crawl-delay and every job that is on the host. */
export function paceOf(
  history: HostHistory,
  jobs: Pick<JobOptions, 'delayMs' | 'hostConcurrency'>[],
  bounds: Bounds,
): Pace {
  const delayMs = Math.max(
    bounds.minDelayMs,
    ...history.crawlDelays.map(({ ms }) => ms),
    ...jobs.map((job) => job.delayMs ?? adaptiveDelayMs(history)),
  );
  const concurrency = Math.min(bounds.maxHostConcurrency, ...jobs.map((job) => job.hostConcurrency));
  return { delayMs, concurrency: delayMs > 0 ? 1 : concurrency };
}

export const dueAt = (history: HostHistory, { delayMs }: Pace): number =>
  Math.max(history.notBefore, history.lastResponseAt + delayMs);

export function respondedAt(history: HostHistory, time: number, delayMs: number, holdMs = 0): HostHistory {
  const notBefore = Math.max(history.notBefore, time + Math.max(holdMs, Math.min(delayMs, MOST_CARRIED_MS)));
  return { ...history, lastResponseAt: Math.max(history.lastResponseAt, time), notBefore };
}

/** A report is older than it says by its time in transit, which only makes the next visit later. */
export function afterVisit(
  history: HostHistory,
  report: VisitReport,
  delayMs: number,
  receivedAt: number,
): HostHistory {
  const others = history.crawlDelays.filter(({ origin }) => !report.crawlDelays.some((read) => read.origin === origin));
  const crawlDelays = [...others, ...report.crawlDelays]
    .filter(({ ms }) => ms > 0)
    .sort((a, b) => b.ms - a.ms)
    .slice(0, MAX_ORIGINS);
  if (!report.traffic) return { ...history, crawlDelays };
  const measured = report.traffic.responseMs;
  const responseMs = history.responseMs === 0 ? measured : 0.7 * history.responseMs + 0.3 * measured;
  return respondedAt(
    { ...history, crawlDelays, responseMs, backoff: backoffAfter(history.backoff, report) },
    receivedAt - report.traffic.quietMs,
    delayMs,
    report.holdMs,
  );
}

export const MAX_VISIT_URLS = 256;

/**
 * Twice what the visit is expected to manage: a URL that robots.txt forbids takes no time,
 * and one that is handed back costs no write.
 */
export function visitSize({ responseMs }: HostHistory, { delayMs, concurrency }: Pace, visitMs: number): number {
  const perLane = Math.ceil(visitMs / Math.max(1, responseMs + delayMs));
  return Math.min(MAX_VISIT_URLS, 2 * perLane * concurrency);
}
