import type { VisitReport } from '@pentapod/contracts/messages';
import { adaptiveDelayMs } from '@pentapod/rules/delays';
import type { FailureStreak, OutsidePace } from '@pentapod/store/visits/documents';
import type { Job } from '../jobs/job.ts';
import { costsAfter } from './costs.ts';
import type { LeaseTerms } from './leases.ts';
import { afterVisit, dueAt, paceOf, respondedAt, type Bounds, type HostHistory, type Pace } from './politeness.ts';
import type { HostQueue } from './queue.ts';
import type { OwnerTurns } from './turns.ts';

/** A job may end in the middle of a streak, which then stays until newer ones push it out. */
const MAX_STREAKS = 32;

/** A host name, whichever jobs are on it. It has one visit at a time, whose lanes make up its concurrency. */
export class Host {
  readonly name: string;
  /** Made when a visit first ends with other jobs on the host. */
  turns: OwnerTurns | undefined;
  readonly #bounds: Bounds;
  readonly #onChange: (host: Host) => void;
  readonly #queues = new Set<HostQueue>();
  #history: HostHistory;
  #addresses: string[];
  /** `heldUntil` is when the host would be free if that visit had had no delay. */
  #lastVisit: { lease: LeaseTerms; heldUntil: number } | undefined;
  #openVisits = 0;
  #waitsForAddress = false;
  #block: string | undefined;
  #isHeld = false;

  /** `onChange` hears of all that may change when one of the host's queues is due. */
  constructor(
    known: { name: string; history: HostHistory; addresses: string[] },
    bounds: Bounds,
    onChange: (host: Host) => void,
  ) {
    this.name = known.name;
    this.#history = known.history;
    this.#addresses = known.addresses;
    this.#bounds = bounds;
    this.#onChange = onChange;
  }

  get history(): HostHistory {
    return this.#history;
  }

  /** As last resolved; empty until then. */
  get addresses(): string[] {
    return this.#addresses;
  }

  /** The operator's block that covers it, with the note. */
  get block(): string | undefined {
    return this.#block;
  }

  get queues(): ReadonlySet<HostQueue> {
    return this.#queues;
  }

  get pace(): Pace {
    const jobs = [...this.#queues].filter(({ job }) => job.isRunning).map(({ job }) => job.options);
    return paceOf(this.#history, jobs, this.#bounds);
  }

  get outsidePace(): OutsidePace {
    const [slowestJob] = [...this.#queues]
      .filter(({ job }) => job.isRunning)
      .map(({ job }) => ({ run: job.run, delayMs: job.options.delayMs ?? adaptiveDelayMs(this.#history) }))
      .toSorted((a, b) => b.delayMs - a.delayMs);
    return { minDelayMs: this.#bounds.minDelayMs, slowestJob, isHeld: this.#isHeld };
  }

  /** When politeness allows the next visit. Infinity while one is open. */
  freeAt(): number {
    return this.#openVisits > 0 ? Infinity : dueAt(this.#history, this.pace);
  }

  /** When it may be chosen for a turn. That of a blocked host sends no request, and so waits for no delay. */
  dueAt(): number {
    if (this.#waitsForAddress) return Infinity;
    return this.#block && this.#openVisits === 0 ? -Infinity : this.freeAt();
  }

  add(queue: HostQueue): void {
    this.#queues.add(queue);
    this.noteChange();
  }

  remove(queue: HostQueue): void {
    this.#queues.delete(queue);
    this.noteChange();
  }

  countVisit(change: 1 | -1): void {
    this.#openVisits += change;
    this.noteChange();
  }

  learnFrom(report: VisitReport, lease: LeaseTerms, receivedAt: number): void {
    const { traffic, connections = {}, addresses } = report;
    const costs = traffic ? costsAfter(this.#history.costs, connections, traffic.responseMs) : this.#history.costs;
    if (traffic) {
      const { notBefore } = respondedAt(this.#history, receivedAt - traffic.quietMs, 0, report.holdMs);
      this.#lastVisit = { lease, heldUntil: notBefore };
    }
    this.#history = { ...afterVisit(this.#history, report, lease.delayMs, receivedAt), costs };
    this.followUpdateOf(lease.queue.job);
    this.#addresses = addresses ?? this.#addresses;
    this.#isHeld = report.holdMs > lease.delayMs;
    this.noteChange();
  }

  /** A job that has lowered its delay since it had the host's last visit need not sit out the old one. */
  followUpdateOf(job: Job): void {
    if (this.#lastVisit?.lease.queue.job !== job) return;
    const { lease, heldUntil } = this.#lastVisit;
    if ((lease.optionsVersion ?? job.optionsVersion) === job.optionsVersion) return;
    const delayMs = Math.min(lease.delayMs, paceOf(this.#history, [job.options], this.#bounds).delayMs);
    this.#history = respondedAt({ ...this.#history, notBefore: heldUntil }, this.#history.lastResponseAt, delayMs);
  }

  keepStreak(streak: FailureStreak): void {
    this.#history = { ...this.#history, streaks: [streak, ...this.#streaksBesides(streak.run)].slice(0, MAX_STREAKS) };
    this.noteChange();
  }

  noteAnswer(run: string, today: number): void {
    this.#history = { ...this.#history, answeredAt: today, streaks: this.#streaksBesides(run) };
    this.noteChange();
  }

  /** Ends the run's streak, and with it the memory that the host was answering. */
  giveUp(run: string): void {
    this.noteAnswer(run, 0);
  }

  /** For a visit that never reported, and so may have had a response until its very end. */
  assumeResponseAt(time: number, delayMs: number): void {
    this.#lastVisit = undefined;
    this.#history = respondedAt(this.#history, time, delayMs);
    this.noteChange();
  }

  noteBlock(block: string | undefined): void {
    if (block === this.#block) return;
    this.#block = block;
    this.noteChange();
  }

  waitForAddress(waits: boolean): void {
    this.#waitsForAddress = waits;
    this.noteChange();
  }

  noteChange(): void {
    this.#onChange(this);
  }

  #streaksBesides(run: string): FailureStreak[] {
    return this.#history.streaks.filter((streak) => streak.run !== run);
  }
}
