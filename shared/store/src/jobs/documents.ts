// What MongoDB holds of a job.
import type { ChangeCounts } from '@pentapod/contracts/changes';
import type { ReplyAddress } from '@pentapod/contracts/jobs/control';
import type { JobState } from '@pentapod/contracts/jobs/events';
import type { ScheduleMark } from '@pentapod/contracts/jobs/schedules';
import type { JobOptions, Problem } from '@pentapod/contracts/jobs/spec';
import type { Reason, ReasonCounts, Counts } from '@pentapod/contracts/reasons';
import type { PendingUpdate, StoredUpdate } from './update.ts';
import type { FirecrawlMark } from './firecrawl.ts';
import type { Learnt } from '../history/learning.ts';
import type { Versioned } from '../schema.ts';

/** Work on a job that may outlast whoever asked for it. */
export interface LongOperation {
  name: 'delete' | 'extract';
  requestedBy: string;
  requestedAt: Date;
  /** A random id of whoever is carrying it out, who must renew the lease before it ends. */
  holder?: string;
  leasedUntil?: Date;
}

/** A request to queue a job's failed URLs again. */
export interface Retry {
  /** Higher than that of any earlier retry of the job. */
  number: number;
  reasons: Reason[];
  /** The ids of the URLs, if it is not for all that have these reasons. */
  urls?: string[] | undefined;
  /** `maxPages` is spent, so a failed page would only be skipped, and lose its reason. */
  onlyAssets?: true | undefined;
  /** The job had ended. */
  reopens?: true | undefined;
}

/** A job's counts at one time. */
export interface PastCounts {
  at: Date;
  /** Fetched or failed. */
  done: number;
  pending: number;
  pages: number;
  paused?: true;
}

export interface JobDocument extends Versioned {
  run: string;
  state: JobState;
  reason: string | null;
  /** With the reason `internal-error`: what went wrong in the scheduler. */
  error?: string;
  options: JobOptions;
  /** Rises with each change of `options` and each retry, and keys every cache of them. Absent means 0. */
  optionsVersion?: number;
  /** The owner of the key that submitted it. Absent if it is the operator's. */
  owner?: string | undefined;
  /** The name of that key. */
  submittedBy?: string | undefined;
  /** The own hosts that were granted to that key. With `robots: ignore`, it still obeys every other host's. */
  ownHosts?: string[] | undefined;
  /** A digest of the owner and of the idempotency key that it came with. */
  idempotencyKey?: string | undefined;
  /** For a job that was reserved ahead of its message: a digest of what was asked for, and the cap that a quota set. */
  submission?: { digest?: string; maxPages?: number | undefined };
  /** `options` as they were before the first update. Absent until then. */
  submittedOptions?: JobOptions;
  /** The latest ones, oldest first. */
  updates?: StoredUpdate[];
  /** The job cannot finish while it has this. */
  pendingUpdate?: PendingUpdate;
  /** How many seeds its updates have brought. */
  addedSeeds?: number;
  /** The run of the job that it refreshes. */
  previousRun?: string;
  /** Set once a refresh has inherited its whole history. */
  hasHistory?: true;
  /** The runs that it inherits from, if they are more than `previousRun`. */
  historyFrom?: string[];
  /** What a refresh found. It is written with `finishedAt`, once the history is settled. */
  changes?: ChangeCounts | undefined;
  /** For a schedule's run with a budget: what the runs before it have shown. */
  learnt?: Learnt | undefined;
  /** How many of its budget's rounds have found as many URLs as they had room for. */
  fullRounds?: number;
  /** When a refresh last took this job's history over. From then on this job reports no more changes. */
  refreshedAt?: Date;
  /** Set on each run of a schedule. */
  schedule?: ScheduleMark;
  /**
   * Absent from jobs that came before `content`, and from their refreshes, whose default is `wide`. Among the options
   * it would change the fingerprint, and a repeated message would no longer match its job.
   */
  defaultSelect?: 'main' | undefined;
  /** The digest of new extract rules, until they have been applied to every page. */
  reapplying?: string;
  /** Present until it is complete. */
  operation?: LongOperation;
  /** Those whose URLs the scheduler has yet to queue. The job cannot end while there is one. */
  retries?: Retry[];
  retriedAt?: Date;
  identityVersion: number;
  submittedAt: Date;
  startedAt: Date | null;
  /** Set once the counts are final. A cancelled job goes without it until its last visit has ended. */
  finishedAt: Date | null;
  counts: Counts;
  reasons: ReasonCounts;
  /** Oldest first. */
  pastCounts?: PastCounts[];
  /** About how much its pages, bodies, records and assets take. */
  contentBytes?: number;
  /** While new rules are applied: how much of `contentBytes` the old records took. */
  oldRecordBytes?: number;
  /** With `keepDays`, set when it ends: when it is next considered for deletion. */
  expiresAt?: Date | undefined;
  /** The first usable seed of the message that created it, by which lists show and find it. */
  firstSeed?: string | undefined;
  /** Raised between storing a URL's links and making it final, so that the scheduler's last look cannot miss them. */
  revision: number;
  /** Whether `job.finished` has been confirmed. */
  announced: boolean;
  replyTo: ReplyAddress[];
  /** A digest of the options and the number of parts. */
  fingerprint: string;
  /** Held by an unfinished job that came without an id, so that the same message joins it. */
  joinKey?: string;
  partCount: number;
  /** By index. `digest` is set before the part's seeds are stored, and `seeds` and `usable` after. */
  parts: Record<string, { digest: string; seeds?: number; usable?: number }>;
  lastPartAt: Date;
  /** For each judge that is storing its seeds, when that judge's lease ends. */
  intake?: Record<string, Date>;
  /** Present if it came through the API's `/v2`. */
  firecrawl?: FirecrawlMark;
  /** The first few seeds that are not usable URLs. */
  warnings: Problem[];
  /** The hosts of the seeds with the highest priorities, in falling order. */
  firstHosts: { host: string; priority: number }[];
}
