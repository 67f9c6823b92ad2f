// Counting a job's URLs, ending it, and carrying out its retries and updates. All can take long, so they run beside the steps.
import { countsOf, type Reason } from '@pentapod/contracts/reasons';
import { hasRoles } from '@pentapod/contracts/roles';
import { routes } from '@pentapod/runtime/amqp/routes';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { isOnBudget } from '@pentapod/store/history/on-budget';
import { perform, spawn, type Task } from '../core/tasks.ts';
import type { Time } from '../core/time.ts';
import type { Flow } from '../flow/flow.ts';
import type { Leases } from '../hosts/leases.ts';
import type { HostTable } from '../hosts/table.ts';
import { collapsesMirrors, type Job } from './job.ts';
import { requeueFailedUrls } from './requeue.ts';
import type { Roster } from './roster.ts';
import { UpdateWork } from './update.ts';

/** This many jobs may be counted at once, and as many ended, so that long counts keep no job from its end. */
const JOBS_AT_ONCE = 32;
const LEAST_COUNT_INTERVAL_MS = 500;
/** A job of one page has no progress to show, unless it is kept waiting. */
const FIRST_COUNT_OF_ONE_PAGE_MS = 3000;
/** After a count, the next waits this many times as long as that one took. */
const COUNT_PAUSE_FACTOR = 30;
/** The pauses before the next try at ending a job: it was not over, it waits for a judge, or the try failed. */
const PAUSE_MS = { notOver: 200, rejudging: 2000, failed: 5000 };

interface Parts {
  time: Time;
  hosts: HostTable;
  leases: Leases;
  roster: Roster;
  flow: Flow;
}

interface Schedule {
  countAt: number;
  endAt: number;
}

interface Waiting {
  job: Job;
  dueAt: number;
}

/** As many as may start beside those that are under way. */
function longestDue(waiting: Waiting[], underWay: Set<Job>): Job[] {
  if (underWay.size >= JOBS_AT_ONCE) return [];
  return waiting
    .sort((a, b) => a.dueAt - b.dueAt)
    .slice(0, JOBS_AT_ONCE - underWay.size)
    .map(({ job }) => job);
}

/**
 * Closes the job if none of its URLs is unfinished. A judge raises the revision between storing a page's links and
 * making the page final. `seen` was read before the URLs, so if the count missed a link, the closing is refused.
 */
function* closeIfComplete(job: Job, seen: JobDocument): Task<JobDocument | null> {
  const reasons = yield* perform('countUrls', job.run);
  // Leasing goes on meanwhile, and a URL may have moved between `queued` and `retrying` behind the first look.
  if (seen.state === 'running' && (job.pages.leased > 0 || countsOf(reasons).pending > 0)) return null;
  return yield* perform('closeJob', seen, reasons);
}

function* skipRest({ run }: Job, reason: Reason): Task {
  while ((yield* perform('skipPending', run, reason)).more);
}

function* passBudget(job: Job): Task {
  // An update may raise it meanwhile.
  const { maxPages } = job.options;
  while ((yield* perform('withdrawPages', job, 'max-pages')).more);
  job.pages.pass(maxPages);
}

export class Finisher {
  readonly #parts: Parts;
  readonly #onDone: () => void;
  readonly #counting = new Set<Job>();
  readonly #ending = new Set<Job>();
  readonly #requeueing = new Set<Job>();
  readonly #updating = new Set<Job>();
  readonly #schedules = new WeakMap<Job, Schedule>();

  /** `onDone` is called whenever a count or a try at ending is over. */
  constructor(parts: Parts, onDone: () => void) {
    this.#parts = parts;
    this.#onDone = onDone;
  }

  *startWhatIsDue(): Task {
    const { time, hosts, leases, roster } = this.#parts;
    const toEnd: Waiting[] = [];
    const toCount: Waiting[] = [];
    const toRequeue: Waiting[] = [];
    const toUpdate: Job[] = [];
    for (const job of roster.jobs()) {
      if (this.#counting.has(job) || this.#ending.has(job) || this.#requeueing.has(job)) continue;
      const { countAt, endAt } = this.#scheduleOf(job);
      if (this.#updating.has(job)) {
        if (job.countsAreStale && time.now >= countAt) toCount.push({ job, dueAt: countAt });
      } else if (job.state === 'retired') {
        if (time.now < endAt || hosts.queuesOf(job).openVisits > 0) continue;
        leases.releaseJob(job);
        roster.remove(job);
      } else if (job.hasRetries) {
        if (time.now >= endAt) toRequeue.push({ job, dueAt: endAt });
      } else if (job.hasUpdate) toUpdate.push(job);
      else if (time.now >= endAt && this.#mayBeOver(job)) toEnd.push({ job, dueAt: endAt });
      else if (job.countsAreStale && time.now >= countAt) toCount.push({ job, dueAt: countAt });
      else if (job.state === 'paused' && !job.countsAreStale && hosts.queuesOf(job).size === 0) roster.remove(job);
    }
    for (const job of longestDue(toEnd, this.#ending)) yield* spawn(this.#run(job, this.#end(job), this.#ending));
    for (const job of longestDue(toCount, this.#counting))
      yield* spawn(this.#run(job, this.#count(job), this.#counting));
    for (const job of longestDue(toRequeue, this.#requeueing))
      yield* spawn(this.#run(job, requeueFailedUrls(job, leases), this.#requeueing));
    // These mostly wait, so any number may be under way.
    for (const job of toUpdate) yield* spawn(this.#run(job, new UpdateWork(job, this.#parts).run(), this.#updating));
  }

  /** The first count waits too, so that a short job is counted only once, at its end. */
  #scheduleOf(job: Job): Schedule {
    let schedule = this.#schedules.get(job);
    if (!schedule) {
      const { now } = this.#parts.time;
      const waitMs = job.options.maxPages === 1 ? FIRST_COUNT_OF_ONE_PAGE_MS : LEAST_COUNT_INTERVAL_MS;
      schedule = { countAt: now + waitMs, endAt: now };
      this.#schedules.set(job, schedule);
    }
    return schedule;
  }

  /** As far as memory can tell. MongoDB has the last word. */
  #mayBeOver(job: Job): boolean {
    const queues = this.#parts.hosts.queuesOf(job);
    if (queues.openVisits > 0 || job.state === 'paused' || job.state === 'receiving') return false;
    if (!job.isRunning) return queues.lostUrls().length === job.pages.leased;
    if (job.pages.leased > 0) return false;
    return job.pagesLeft <= 0 || (queues.size === 0 && job.scan.isComplete && job.nextRetry.at === Infinity);
  }

  *#run(job: Job, work: Task, underWay: Set<Job>): Task {
    underWay.add(job);
    try {
      yield* work;
    } catch (error) {
      const schedule = this.#scheduleOf(job);
      schedule.countAt = schedule.endAt = this.#parts.time.now + PAUSE_MS.failed;
      yield* job.fail(error);
    }
    underWay.delete(job);
    this.#onDone();
  }

  *#count(job: Job): Task {
    const { time } = this.#parts;
    const startedAt = time.now;
    job.noteCounted();
    yield* perform('saveCounts', job, yield* perform('countUrls', job.run));
    const pauseMs = Math.max(LEAST_COUNT_INTERVAL_MS, COUNT_PAUSE_FACTOR * (time.now - startedAt));
    this.#scheduleOf(job).countAt = time.now + pauseMs;
  }

  *#end(job: Job): Task {
    const stateAtStart = job.state;
    let document = yield* perform('readJob', job.run);
    if (document && !document.finishedAt) {
      if (document.retries?.length) return job.noteRetries(true);
      const isOutdated = document.pendingUpdate || (document.optionsVersion ?? 0) !== job.optionsVersion;
      if (document.state === 'running' && isOutdated) return this.#tryAgainIn(job, PAUSE_MS.notOver);
      const isSettled = document.state === stateAtStart && (yield* this.#settleUrls(job, document));
      document = isSettled ? yield* closeIfComplete(job, document) : null;
      if (!document) return this.#tryAgainIn(job, PAUSE_MS.notOver);
    }
    // Before the announcement, which may take long: from here on the job has no say in any host's pace.
    job.retire();
    if (document && !document.announced) yield* perform('announceEnd', document);
  }

  #tryAgainIn(job: Job, ms: number): void {
    const schedule = this.#scheduleOf(job);
    schedule.endAt = Math.max(schedule.endAt, this.#parts.time.now + ms);
  }

  /** Skips the URLs that the job will not fetch. Returns whether that seems to leave none unfinished. */
  *#settleUrls(job: Job, document: JobDocument): Task<boolean> {
    const { state, revision } = document;
    const { hosts, flow } = this.#parts;
    if (state !== 'running') {
      yield* skipRest(job, 'cancelled');
      yield* perform('dropUncountedPages', hosts.queuesOf(job).lostUrls());
      return true;
    }
    if (job.pagesLeft <= 0) {
      // A job that wanted just as many pages as it had URLs, as a scrape does, has nothing to count or skip.
      if (!hasRoles(job.options) && !isOnBudget(document) && !collapsesMirrors(job)) {
        const { pending, toRejudge } = yield* perform('findUnfinished', job.run);
        if (!pending && !toRejudge) return true;
      }
      job.pages.recount(yield* perform('countPages', job.run));
      if (job.pagesLeft > 0) return false;
      if (hasRoles(job.options)) yield* passBudget(job);
      else yield* skipRest(job, 'max-pages');
    }
    const { pending, toRejudge } = yield* perform('findUnfinished', job.run);
    if (pending) {
      job.scan.restart();
      return false;
    }
    if (toRejudge) {
      if (flow.queues.isDrained(routes.links)) yield* perform('askToRejudge', job.run);
      this.#tryAgainIn(job, PAUSE_MS.rejudging);
      return false;
    }
    if (isOnBudget(document) && job.pagesLeft > 0 && !job.isPastBudget && (yield* perform('spendBudget', document))) {
      job.scan.restart();
      job.noteProgress();
      return false;
    }
    if (
      job.pagesLeft <= 0 ||
      job.isPastBudget ||
      !collapsesMirrors(job) ||
      (yield* perform('mirrorsAgree', job.run, revision))
    )
      return true;
    job.nextMirrorReview.set(-Infinity);
    return false;
  }
}
