// When a host counts as down for a job, how it is then probed, and when it is given up. Times are since 1970, as a
// streak is stored with its host's clock.
import type { Outcome, VisitReport } from '@pentapod/contracts/messages';
import { stateOf, type Reason } from '@pentapod/contracts/reasons';
import type { Settings } from '@pentapod/runtime/settings';
import type { FailureStreak } from '@pentapod/store/visits/documents';

/** Fewer URLs than this may simply be bad ones. */
const LEAST_FAILED_URLS = 3;
/** With no more URLs than this at stake, each has its own attempts, and keeps its own reason. */
export const FEW_URLS = 20;
/** However long a job's delay is, its host has this many chances. */
const LEAST_FAILED_VISITS = 6;
/** After a gap this long, as when its job was paused, a host's time starts again. */
const LEAST_STALE_MS = 600_000;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

type Entry = VisitReport['outcomes'][number];
export type FailedEntry = Entry & { outcome: Extract<Outcome, { reason: Reason }> };

export const isDown = (streak: FailureStreak | undefined): boolean => streak?.probes !== undefined;

/** The name of a host that is down may vanish while it moves. */
function isHostFailure(entry: Entry, hostIsDown: boolean): entry is FailedEntry {
  const { outcome } = entry;
  if (outcome.kind === 'final') return hostIsDown && outcome.reason === 'dns-not-found';
  return outcome.kind === 'retry' && outcome.status !== 429 && outcome.reason !== 'browser-crashed';
}

const needsNoAnswer = ({ outcome }: Entry): boolean => 'reason' in outcome && stateOf(outcome.reason) === 'skipped';

/** What a visit shows of its host: whether it answered for any URL, and the failures since the last that it did. */
export function readVisit({ outcomes, traffic }: VisitReport, before: FailureStreak | undefined) {
  const fails = (entry: Entry) => isHostFailure(entry, isDown(before));
  const lastAnswer = traffic ? outcomes.findLastIndex((entry) => !fails(entry) && !needsNoAnswer(entry)) : -1;
  return { answered: lastAnswer >= 0, failures: outcomes.slice(lastAnswer + 1).filter(fails) };
}

export const newStreak = (run: string, today: number, mayBeNetwork: boolean): FailureStreak => ({
  run,
  since: today,
  lastAt: today,
  visits: 0,
  urls: [],
  firstAttempts: 0,
  lastFailure: '',
  mayBeNetwork,
});

export const isStale = ({ lastAt }: FailureStreak, leasedAt: number, delayMs: number, hostDownMs: number): boolean =>
  leasedAt - lastAt > delayMs + Math.max(LEAST_STALE_MS, hostDownMs);

export function describeFailure({ outcome: { reason, status, detail } }: FailedEntry): string {
  return [reason, detail ?? (status && `HTTP ${status}`)].filter(Boolean).join(': ');
}

/** The streak with one more visit's failures. `lastAt` includes any time for which the host asked to be left alone. */
export function extended(streak: FailureStreak, failures: FailedEntry[], lastAt: number): FailureStreak {
  const last = failures.at(-1);
  return {
    ...streak,
    lastAt,
    wasExcused: false,
    visits: streak.visits + 1,
    urls: [...new Set([...streak.urls, ...failures.map(({ id }) => id)])].slice(0, LEAST_FAILED_URLS),
    firstAttempts: streak.firstAttempts + failures.filter(({ attempts }) => attempts === 0).length,
    lastFailure: last ? describeFailure(last) : streak.lastFailure,
    probes: streak.probes === undefined ? undefined : streak.probes + 1,
  };
}

/** Only first attempts count: a URL that had failed while its host still answered others is just a bad URL. */
export const mayBeDown = (streak: FailureStreak): boolean =>
  !isDown(streak) && streak.firstAttempts >= LEAST_FAILED_URLS;

/** The failed visit must have been leased after the time was up, so a host that was back before then is not given up. */
export function isHopeless(streak: FailureStreak, leasedAt: number, hostDownMs: number): boolean {
  const { since, visits, urls } = streak;
  return leasedAt >= since + hostDownMs && visits >= LEAST_FAILED_VISITS && urls.length >= LEAST_FAILED_URLS;
}

export function probePauseMs(probes: number, settings: Pick<Settings, 'retryDelayMs' | 'hostDownMs'>): number {
  return Math.min(settings.retryDelayMs * 2 ** probes, settings.hostDownMs / 10);
}

/** Which of `count` waiting URLs a probe takes. Probes spread evenly, so one broken section is not taken for the host. */
export const probePosition = (turn: number, count: number): number => Math.floor(((turn * GOLDEN_RATIO) % 1) * count);
