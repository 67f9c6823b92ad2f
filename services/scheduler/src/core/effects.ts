// All that the core can ask of the world. shell/effects.ts does it with MongoDB and RabbitMQ.
// tests/scheduler-model does it with maps.
import type { FoundLinks, Outage, Progress, Visit } from '@pentapod/contracts/messages';
import type { Reason, ReasonCounts } from '@pentapod/contracts/reasons';
import type { ScheduleState, Turn, UnfinishedRun } from '@pentapod/rules/schedules/turns';
import type { BlockList } from '@pentapod/rules/blocks';
import type { QueueState } from '@pentapod/runtime/amqp/publisher';
import type { JobDocument, Retry } from '@pentapod/store/jobs/documents';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import type { ClockDocument, VisitDocument } from '@pentapod/store/visits/documents';
import type { UrlChange } from '@pentapod/store/frontier/outcomes';
import type { Leasable, Wanted } from '@pentapod/store/frontier/queued';
import type { UrlToRequeue } from '@pentapod/store/jobs/retry';
import type { JobHeadline, JobOutline } from '@pentapod/store/jobs/roster';
import type { UpdateStep } from '@pentapod/store/jobs/update';
import type { RevisedEntry } from '@pentapod/store/urls/review';
import type { HostClock } from '@pentapod/store/visits/clocks';
import type { Claim } from '@pentapod/store/visits/leases';
import type { JobFacts } from '../jobs/job-facts.ts';

/** What is stored about a host. `site` is what the run makes of it, if that was asked for. */
export interface StoredHost {
  name: string;
  addresses: string[];
  clock: ClockDocument | undefined;
  site: SiteDocument | undefined;
}

/** Long work that the core has done a batch at a time. Only the shell looks inside. */
export type Batches = AsyncGenerator<Reason[]>;

export interface Effects {
  // Jobs
  /** Those that are running, have a retry or an update waiting, or have stopped and are yet to be announced. */
  listJobs(): JobHeadline[];
  readHeadlines(runs: string[]): JobHeadline[];
  readOutlines(runs: string[]): JobOutline[];
  readJob(run: string): JobDocument | null;
  countUrls(run: string): ReasonCounts;
  saveCounts(job: JobFacts, reasons: ReasonCounts): void;
  /** Null if the job's state or revision is no longer as in `seen`. */
  closeJob(seen: JobDocument, reasons: ReasonCounts): JobDocument | null;
  announceEnd(job: JobDocument): void;
  failJob(job: Pick<JobFacts, 'id' | 'run'>, error: unknown): void;
  failJobsWithMissingParts(): void;

  // Retries that users ask for
  findUrlsToRequeue(run: string, retry: Retry): UrlToRequeue[];
  requeueUrls(run: string, retry: Retry, ids: string[]): void;
  dropSpentDeadLetters(ids: string[]): void;
  completeRetry(run: string, retry: Retry): void;

  // Schedules
  /** Those that are due by then, or have a run to start. */
  readSchedules(dueBy: Date): ScheduleState[];
  readUnfinishedRuns(schedule: ScheduleState): UnfinishedRun[];
  /** False if the schedule is no longer as in `seen`. */
  takeTurn(seen: ScheduleState, turn: Turn): boolean;
  cancelPausedRun(id: string): void;
  publishRun(schedule: string, id: string): void;
  noteScheduleError(schedule: string, error: unknown): void;

  // Updates
  saveAddedSeeds(job: JobDocument): void;
  /** Each batch gives some URLs, but none of the `spared`, the verdict of the new options. */
  beginReview(job: JobDocument, spared: Set<string>): Batches;
  /** Each batch marks some fetched URLs, for a judge to go through their links again. */
  beginRejudging(job: JobDocument): Batches;
  doNextBatch(batches: Batches): { more: boolean };
  endBatches(batches: Batches): void;
  saveRevisions(urls: RevisedEntry[]): void;
  /** Does nothing if the job's options have changed since it was read. */
  completeUpdate(job: JobDocument, step: UpdateStep): void;
  wait(ms: number): void;

  // The frontier
  findHostsWithWork(run: string, after: string): { hosts: string[]; isLast: boolean };
  readQueued(run: string, host: string, wanted: Wanted): Leasable[];
  peekAtQueued(run: string, host: string, except: string[], limit: number): Pick<UrlDocument, 'score' | 'depth'>[];
  countQueued(run: string, host: string, wanted: Wanted): number;
  readUrls(ids: string[]): Leasable[];
  /** Those that are no longer queued. */
  findSettled(ids: string[]): { id: string; reason: Reason }[];
  findUnfinished(run: string): { pending: boolean; toRejudge: boolean };
  /** Queues the next pages that a schedule's budget pays for. Returns whether there were any. */
  spendBudget(job: JobDocument): boolean;
  countPages(run: string): number;
  countHostPages(run: string, host: string, atMost?: number): number;
  changeUrls(changes: UrlChange[]): void;
  queueDueRetries(run: string): { hosts: string[]; nextAt: Date | undefined };
  /** Ends a batch of the pending URLs of a run, or of one of its hosts. */
  skipPending(run: string, reason: Reason, host?: string, detail?: string): { more: boolean };
  /** The same for a spent budget, in a job whose assets and checks go on. */
  withdrawPages(job: JobFacts, reason: Reason, host?: string): { more: boolean };
  dropUncountedPages(ids: string[]): void;
  askToRejudge(run: string): void;

  // Hosts and visits
  readHosts(run: string, names: string[], withSites: boolean): StoredHost[];
  /** Returns `known` itself if nothing has changed. */
  readBlocks(known: BlockList): BlockList;
  saveClocks(clocks: HostClock[]): void;
  readVisits(): VisitDocument[];
  saveVisits(visits: VisitDocument[]): void;
  updateVisits(reported: { id: string; urls: string[] }[], spent: string[]): void;
  /** Calls off those of `revoke` that no fetcher has claimed, and then reads the claims of `ids`. */
  checkClaims(ids: string[], revoke: string[]): Map<string, Claim>;
  isLatestTerm(): boolean;
  publishVisit(visit: Visit): void;
  grantBorrowedHost(borrower: string, visit: Visit): void;
  noteExpiry(lease: { job: string; host: string; phase: string; urls: number }): void;
  noteHostDown(facts: { job: string; host: string; failure: string; isGivenUp: boolean }): void;
  /** All that hosts are now waiting for. */
  showOutages(outages: Outage[]): void;

  // Mirrors
  /** Returns the sites that this has put on trial. */
  noteHomes(run: string, homes: NonNullable<Progress['homes']>): SiteDocument[];
  readSitesToReview(run: string): SiteDocument[];
  /** `woken` are the hosts that may have gained a URL to lease. */
  reviewSite(job: JobFacts, site: SiteDocument, delayMs: number): { site: SiteDocument; woken: string[] };
  /** Whether every mirror has had its last checks at this revision. Those that have not become due for them. */
  mirrorsAgree(run: string, revision: number): boolean;
  publishMapped(items: FoundLinks[]): void;

  // The pipeline
  inspectQueues(): Map<string, QueueState>;
  /** Those of the runs for which a fetcher has lately waited, to keep their `maxBytesPerSecond`. */
  findRunsAtByteLimit(runs: string[], withinMs: number): string[];
  publishProbe(token: string): void;
  /** All that a batch of reports called for is stored. */
  acknowledge(batch: number): void;
}

export type EffectName = keyof Effects;

export interface Effect {
  /** Names the effect in the event that brings its outcome. */
  id: number;
  name: EffectName;
  args: unknown[];
}
