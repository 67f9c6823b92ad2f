import type { Reason } from '@pentapod/contracts/reasons';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import type { FailureStreak } from '@pentapod/store/visits/documents';
import { PageCount } from '../jobs/budgets.ts';
import type { Job } from '../jobs/job.ts';
import type { Host } from './host.ts';

const ROBOTS_REDIRECTS_PER_VISIT = 16;
/** A guess at how long a host stays taken by another job's visit, or waits for its address. */
const TAKEN_FOR_MS = 1000;

/** For a host order: what a queue's next visit would hold. */
export interface Prospect {
  urls: number;
  quality: number;
  readAt: number;
  /** Whether the queue has gained URLs since. */
  hasGrown: boolean;
}

/** One job's work on one host. The queued URLs are in MongoDB; only the ids of the leased ones are here. */
export class HostQueue {
  readonly job: Job;
  readonly host: Host;
  /** What the job makes of the host, if it collapses mirrors. This and `prospect` have no say in when it is due. */
  site: SiteDocument | undefined;
  prospect: Prospect | undefined;
  readonly #pages = new PageCount();
  readonly #leased = new Set<string>();
  readonly #lost = new Set<string>();
  readonly #mayTurnUp = new Set<string>();
  readonly #robotsRedirects = new Set<string>();
  #mayHaveMore = false;
  #openVisits = 0;
  #notBefore = -Infinity;

  constructor(job: Job, host: Host) {
    this.job = job;
    this.host = host;
  }

  /** Whether MongoDB may hold queued URLs besides the leased ones. */
  get mayHaveMore(): boolean {
    return this.#mayHaveMore;
  }

  get leased(): ReadonlySet<string> {
    return this.#leased;
  }

  /** Leased URLs whose visit or page was lost. They keep their place in the budget, and go out again first. */
  get lost(): ReadonlySet<string> {
    return this.#lost;
  }

  get hasOpenVisit(): boolean {
    return this.#openVisits > 0;
  }

  /** Failures from before a retry do not count against the host. */
  get streak(): FailureStreak | undefined {
    return this.host.history.streaks.find(({ run, since }) => run === this.job.run && since >= this.job.retriedAt);
  }

  /** Set while its visits are probes, of one URL each: how many have failed since its host was found down. */
  get probes(): number | undefined {
    const { streak } = this;
    return streak?.probes ?? (streak?.wasExcused ? 0 : undefined);
  }

  /** None for a host that is blocked, or has been given up. */
  get pagesLeft(): number {
    return this.host.block || this.streak?.isGivenUp ? 0 : this.#pages.leftOf(this.job.options.maxPagesPerHost);
  }

  get isPastBudget(): boolean {
    return this.#pages.hasPassed(this.job.options.maxPagesPerHost);
  }

  /** How many more URLs the job's order lets the host have out before the links of the others are known. */
  get lookaheadLeft(): number {
    const { order, options } = this.job;
    return Math.max(order.lookahead(this.#pages.stored), options.hostConcurrency) - this.#leased.size;
  }

  /** With nothing out and nothing to do, it can leave memory. */
  get isIdle(): boolean {
    const hasWork = this.job.isRunning && (this.#mayHaveMore || this.#robotsRedirects.size > 0);
    return !hasWork && this.#leased.size === 0 && this.#openVisits === 0;
  }

  /** When it may have a visit, given when its host may. Infinity if it wants none. */
  dueAt(hostDueAt: number): number {
    if (!this.#wantsVisit()) return Infinity;
    return this.host.block ? hostDueAt : Math.max(hostDueAt, this.#notBefore);
  }

  /** Like `dueAt`, with a guess where the host cannot yet say. */
  expectedTurn(now: number): number {
    const hostDueAt = this.host.dueAt();
    return this.dueAt(hostDueAt === Infinity ? now + TAKEN_FOR_MS : hostDueAt);
  }

  /** Whether a page of this leased URL may still be on its way from a visit that was given up for lost. */
  mayTurnUp(id: string): boolean {
    return this.#mayTurnUp.has(id);
  }

  noteNewUrls(): void {
    if (this.prospect) this.prospect.hasGrown = true;
    this.expectMore(true);
  }

  expectMore(mayHaveMore: boolean): void {
    this.#mayHaveMore = mayHaveMore;
    this.host.noteChange();
  }

  postpone(until: number): void {
    this.#notBefore = Math.max(this.#notBefore, until);
    this.host.noteChange();
  }

  recountPages(stored: number): void {
    this.#pages.recount(stored);
    this.host.noteChange();
  }

  passBudget(): void {
    this.#pages.pass(this.job.options.maxPagesPerHost);
    this.expectMore(true);
  }

  countVisit(change: 1 | -1): void {
    this.#openVisits += change;
    this.host.countVisit(change);
  }

  /** A URL that was lost is leased already, and is not counted again. */
  lease(id: string): void {
    if (!this.#leased.has(id)) for (const pages of [this.#pages, this.job.pages]) pages.lease();
    this.#leased.add(id);
    this.#lost.delete(id);
    this.host.noteChange();
  }

  /** `wasTried` is false if the visit is known to have sent no request. */
  lose(id: string, wasTried = true): void {
    if (wasTried) this.#mayTurnUp.add(id);
    this.#lost.add(id);
    this.host.noteChange();
  }

  /** Without an outcome, the URL is simply queued again. */
  release(id: string, outcome: Reason | undefined): void {
    this.#leased.delete(id);
    this.#lost.delete(id);
    this.#mayTurnUp.delete(id);
    this.#pages.release(outcome);
    this.job.pages.release(outcome);
    this.job.scan.expectNews();
    this.expectMore(this.#mayHaveMore || !outcome);
  }

  /** Another host's robots.txt redirects to this URL, which only a visit to this host may request. */
  addRobotsRedirect(url: string): void {
    this.#robotsRedirects.add(url);
    this.host.noteChange();
  }

  takeRobotsRedirects(): string[] {
    const urls = this.#robotsRedirects.values().take(ROBOTS_REDIRECTS_PER_VISIT).toArray();
    for (const url of urls) this.#robotsRedirects.delete(url);
    this.host.noteChange();
    return urls;
  }

  #wantsVisit(): boolean {
    if (!this.job.isRunning) return false;
    if (this.#lost.size > 0 || this.#robotsRedirects.size > 0) return true;
    // With its budget spent and nothing leased, a queue needs one more turn, to skip what is left.
    return this.#mayHaveMore && this.lookaheadLeft > 0 && (this.pagesLeft > 0 || this.#leased.size === 0);
  }
}
