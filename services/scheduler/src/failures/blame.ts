// Decides whose fault a visit's failures are. Ours makes the host wait, however long. A host that is down is probed,
// and at last given up. Only the other failures cost their URL an attempt.
import type { Outage, VisitReport } from '@pentapod/contracts/messages';
import type { Reason } from '@pentapod/contracts/reasons';
import type { Settings } from '@pentapod/runtime/settings';
import type { FailureStreak } from '@pentapod/store/visits/documents';
import { perform, spawn, type Task } from '../core/tasks.ts';
import type { Time } from '../core/time.ts';
import type { Lease } from '../hosts/leases.ts';
import type { HostQueue } from '../hosts/queue.ts';
import type { HostTable } from '../hosts/table.ts';
import { NetworkWatch } from './network-watch.ts';
import * as streaks from './streak.ts';

/** During an outage a host is tried again after a quarter of the time that it has waited, within these bounds. */
const OUTAGE_PAUSE_MS = { least: 1000, most: 15_000 };
/** A host's silence says something about the network only if it answered this lately, beyond its delay. */
const LATELY_MS = 300_000;
const SILENCES = new Set<Reason>(['timeout', 'connection-error', 'proxy-error', 'dns-error']);

interface Parts {
  time: Time;
  settings: Settings;
  hosts: HostTable;
}

export interface Verdict {
  /** Without the outcomes that are not their URL's own. Those URLs stay queued. */
  report: VisitReport;
  /** The host has just been found down, so no URL may end with this visit's failure if that was its first. */
  hasGoneDown?: boolean;
}

export class Blame {
  readonly #parts: Parts;
  readonly #network = new NetworkWatch();
  readonly #waiting = new Map<HostQueue, Outage & { since: number }>();
  #shown = '';

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  *judge(lease: Lease, report: VisitReport): Task<Verdict> {
    const { now, today } = this.#parts.time;
    const { queue, leasedAt } = lease;
    const { answered, failures } = streaks.readVisit(report, queue.streak);
    if (answered) queue.host.noteAnswer(queue.job.run, today);
    if (report.outage) return this.#waitOut(lease, report, report.outage);
    const isSilent = !answered && report.connected === false && failures.every(isSilence);
    if (report.traffic && !isSilent) this.#network.noteContact(leasedAt, today);
    const [failure] = failures;
    if (!failure) {
      if (report.outcomes.length > 0) this.#waiting.delete(queue);
      return { report };
    }

    const streak = this.#streakBefore(lease);
    if (isSilent) {
      const isNews = streak.mayBeNetwork && this.#network.noteSilence(queue.host, failure.outcome.reason, queue.job);
      if (this.#network.wasDownAfter(leasedAt)) {
        const detail = `no host can be reached; ${queue.host.name} gave ${streaks.describeFailure(failure)}`;
        return this.#waitOut(lease, report, { dependency: 'network', detail });
      }
      // The first hosts to meet an outage report before it can be told from their own failure.
      if (isNews) {
        queue.postpone(now + this.#parts.settings.retryDelayMs);
        return this.#excuse(lease, report);
      }
    }
    // An outage may have ended just now, too late for a request that it had swallowed.
    if (this.#waiting.delete(queue) && !answered && failures.every(isSilence)) return this.#excuse(lease, report);
    return yield* this.#blameHost(lease, report, streaks.extended(streak, failures, today + report.holdMs), failures);
  }

  /** Tells the user what hosts are waiting for, whenever that changes. */
  *showWaits(): Task {
    const { hosts } = this.#parts;
    this.#network.forgetStoppedJobs();
    const outages = new Map<string, Outage>();
    for (const [queue, { dependency, detail }] of this.#waiting) {
      const { job, host } = queue;
      if (!job.isRunning || hosts.queuesOf(job).get(host.name) !== queue) this.#waiting.delete(queue);
      else if (!outages.has(dependency)) outages.set(dependency, { dependency, detail });
    }
    const shown = [...outages.keys()].sort().join();
    if (shown !== this.#shown) yield* perform('showOutages', [...outages.values()]);
    this.#shown = shown;
  }

  /** The streak that a failed visit adds to, which may be a new one. */
  #streakBefore({ queue, leasedAt, delayMs }: Lease): FailureStreak {
    const { time, settings } = this.#parts;
    const { streak, job, host } = queue;
    if (streak && streaks.isStale(streak, leasedAt, delayMs, settings.hostDownMs))
      return { ...streaks.newStreak(job.run, time.today, false), probes: streak.probes };
    if (streak) return { ...streak, mayBeNetwork: streak.mayBeNetwork && !this.#network.hasWorkedSince(streak.lastAt) };
    const answeredLately = leasedAt - (host.history.answeredAt ?? -Infinity) < delayMs + LATELY_MS;
    return streaks.newStreak(job.run, time.today, answeredLately);
  }

  #waitOut(lease: Lease, report: VisitReport, outage: Outage): Verdict {
    const { now } = this.#parts.time;
    const { queue } = lease;
    const since = this.#waiting.get(queue)?.since ?? now;
    this.#waiting.set(queue, { ...outage, since });
    queue.postpone(now + Math.min(OUTAGE_PAUSE_MS.most, Math.max(OUTAGE_PAUSE_MS.least, (now - since) / 4)));
    return this.#excuse(lease, report);
  }

  /** Nothing of the visit is held against its host: not its failures, not its slowness, and not the time gone by. */
  #excuse(lease: Lease, report: VisitReport): Verdict {
    const { today } = this.#parts.time;
    const { host } = lease.queue;
    host.keepStreak({ ...this.#streakBefore(lease), since: today, lastAt: today, wasExcused: true });
    const outcomes = report.outcomes.filter(({ outcome }) => outcome.kind !== 'retry');
    const traffic = report.traffic && { ...report.traffic, responseMs: host.history.responseMs };
    return { report: { ...report, outcomes, traffic } };
  }

  *#blameHost(
    lease: Lease,
    report: VisitReport,
    streak: FailureStreak,
    failures: streaks.FailedEntry[],
  ): Task<Verdict> {
    const { time, settings } = this.#parts;
    const { queue } = lease;
    const { job, host } = queue;
    const wasDown = streaks.isDown(streak);
    // A host that was dead from the start is seldom worth waiting for, and its URLs' attempts are mostly quick.
    const hasAnswered = (host.history.answeredAt ?? 0) >= Number(job.startedAt);
    const hasGoneDown = hasAnswered && streaks.mayBeDown(streak) && (yield* hasManyAtStake(lease, report, streak));
    const probes = hasGoneDown ? 0 : streak.probes;
    const isGivenUp = streaks.isHopeless(streak, lease.leasedAt, settings.hostDownMs);
    host.keepStreak({ ...streak, probes, isGivenUp });
    // Its next turn fails whatever is left, in dispatch.ts.
    if (isGivenUp) queue.expectMore(true);
    else if (probes !== undefined) queue.postpone(time.now + streaks.probePauseMs(probes, settings));
    if (hasGoneDown || isGivenUp)
      yield* spawn(perform('noteHostDown', { job: job.id, host: host.name, failure: streak.lastFailure, isGivenUp }));
    if (!wasDown && !isGivenUp) return { report, hasGoneDown };
    const outcome = { kind: 'final', reason: 'host-down', detail: streak.lastFailure } as const;
    const others = [...new Set(report.outcomes).difference(new Set(failures))];
    const outcomes = isGivenUp ? [...others, ...failures.map((entry) => ({ ...entry, outcome }))] : others;
    return { report: { ...report, outcomes } };
  }
}

const isSilence = ({ outcome }: streaks.FailedEntry): boolean => SILENCES.has(outcome.reason);

function* hasManyAtStake({ queue, urls }: Lease, { outcomes }: VisitReport, streak: FailureStreak): Task<boolean> {
  if (streak.firstAttempts > streaks.FEW_URLS) return true;
  const { job, host, leased } = queue;
  const tried = new Set(outcomes.map(({ id }) => id));
  const except = [...leased].filter((id) => tried.has(id) || !urls.has(id));
  const wanted = { except, limit: streaks.FEW_URLS, untried: true };
  const untried = yield* job.attempt(perform('countQueued', job.run, host.name, wanted));
  return streak.firstAttempts + (untried ?? 0) > streaks.FEW_URLS;
}
