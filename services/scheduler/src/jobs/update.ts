// Carrying out an update. The job goes on meanwhile, and whatever is leased for it is first held against the new options.
import { routes } from '@pentapod/runtime/amqp/routes';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { Leasable } from '@pentapod/store/frontier/queued';
import { JOB_CHANGE_KNOWN_MS } from '@pentapod/store/jobs/live-runs';
import type { PendingUpdate } from '@pentapod/store/jobs/update';
import type { Batches } from '../core/effects.ts';
import { perform, type Task } from '../core/tasks.ts';
import type { Time } from '../core/time.ts';
import type { Flow } from '../flow/flow.ts';
import type { HostQueue } from '../hosts/queue.ts';
import type { HostTable } from '../hosts/table.ts';
import type { Job } from './job.ts';

const POLL_MS = 100;
const REJUDGING = { pollMs: 20, askAgainMs: 2000 };
/** Going through the job's URLs in large batches is quicker than finding the unwanted ones a visit at a time. */
const GIVE_WAY_TO_REVIEW_MS = 250;
/** A host that is due sooner than this will show by itself whether it has URLs left. */
const WORTH_A_LOOK_MS = 3000;

interface Parts {
  time: Time;
  hosts: HostTable;
  flow: Flow;
}

/** Revises those of the URLs about to be leased that an update has ruled out. Returns whether there were any. */
export function* holdBackUnwanted(queue: HostQueue, urls: Leasable[], { now }: Time): Task<boolean> {
  const { job } = queue;
  const unwanted = job.revision?.unwantedOf(urls) ?? [];
  if (unwanted.length === 0) return false;
  yield* perform('saveRevisions', unwanted);
  const lost = unwanted.filter(({ stored, to }) => queue.lost.has(stored._id) && to.reason !== 'queued');
  const ids = lost.map(({ stored }) => stored._id);
  if (lost.length > 0) yield* perform('dropUncountedPages', ids);
  queue.expectMore(true);
  if (job.hasUpdate) queue.postpone(now + GIVE_WAY_TO_REVIEW_MS);
  job.noteProgress();
  return true;
}

/** The work for one version of a job's options. It stops as soon as there is a later one, whose work includes it. */
export class UpdateWork {
  readonly #job: Job;
  readonly #parts: Parts;
  readonly #version: number;

  constructor(job: Job, parts: Parts) {
    this.#job = job;
    this.#parts = parts;
    this.#version = job.optionsVersion;
  }

  *run(): Task {
    const document = yield* perform('readJob', this.#job.run);
    const pending = document?.optionsVersion === this.#version && document.pendingUpdate;
    if (pending && pending.seeds.length > 0) {
      yield* perform('saveAddedSeeds', document);
      yield* perform('completeUpdate', document, 'seeds');
    } else if (pending) yield* this.#review(document, pending);
    // Each of these raises the version, and the roster then reads the job again.
    yield* this.#waitUntil(() => false);
  }

  get #isCurrent(): boolean {
    return this.#job.hasUpdate && this.#job.optionsVersion === this.#version;
  }

  /**
   * The first pass cannot touch the URLs that are being fetched, and a judge with the old options may store links behind
   * it. Both are over once the URLs that were out have come back, so a second pass then finds all that is left.
   */
  *#review(document: JobDocument, { reviewed, links }: PendingUpdate): Task {
    const { time, hosts } = this.#parts;
    const allKnowAt = time.now + JOB_CHANGE_KNOWN_MS;
    if (!reviewed) {
      yield* this.#reviewUrls(document, this.#leased());
      if (this.#isCurrent) yield* perform('completeUpdate', document, 'review');
    }
    yield* this.#waitUntil(() => time.now >= allKnowAt);
    yield* this.#awaitLeased();
    yield* this.#awaitRejudging();
    const lost = hosts.queuesOf(this.#job).lostUrls();
    yield* this.#reviewUrls(document, this.#leased().difference(new Set(lost)));
    if (lost.length > 0) yield* perform('dropUncountedPages', lost);
    yield* this.#dropEmptiedQueues();
    if (links) yield* this.#goThrough(yield* perform('beginRejudging', document), () => this.#awaitRejudging());
    if (this.#isCurrent) yield* perform('completeUpdate', document, 'all');
  }

  *#reviewUrls(document: JobDocument, spared: Set<string>): Task {
    yield* this.#goThrough(yield* perform('beginReview', document, spared));
    this.#job.scan.restart();
  }

  *#goThrough(batches: Batches, afterEach?: () => Task): Task {
    try {
      while (this.#isCurrent && (yield* perform('doNextBatch', batches)).more) {
        this.#job.noteProgress();
        if (afterEach) yield* afterEach();
      }
    } finally {
      yield* perform('endBatches', batches);
    }
  }

  /** The job would otherwise wait for each host's turn, only to find nothing left. The next scan corrects a mistake. */
  *#dropEmptiedQueues(): Task {
    const { time, hosts } = this.#parts;
    const waiting = [...hosts.queuesOf(this.#job).values()].filter(
      (queue) => this.#job.isRunning && queue.mayHaveMore && queue.expectedTurn(time.now) > time.now + WORTH_A_LOOK_MS,
    );
    for (const queue of waiting) {
      if (!this.#isCurrent) return;
      const left = yield* perform('countQueued', this.#job.run, queue.host.name, { except: [], limit: 1 });
      if (left === 0) queue.expectMore(false);
    }
  }

  #leased(): Set<string> {
    const queues = this.#parts.hosts.queuesOf(this.#job).values();
    return new Set(queues.flatMap(({ leased }) => leased));
  }

  /** Waits for the URLs that are out now. The lost ones of a paused job would never come back. */
  *#awaitLeased(): Task {
    const queues = this.#parts.hosts.queuesOf(this.#job);
    let out = [...queues.values()].flatMap((queue) => [...queue.leased].map((id) => ({ queue, id })));
    yield* this.#waitUntil(() => {
      out = out.filter(({ queue, id }) => queue.leased.has(id) && (this.#job.isRunning || !queue.lost.has(id)));
      return out.length === 0;
    });
  }

  *#awaitRejudging(): Task {
    const { time, flow } = this.#parts;
    const { run } = this.#job;
    let askedAt: number | undefined;
    while (this.#isCurrent && (yield* perform('findUnfinished', run)).toRejudge) {
      const isOverdue = time.now > (askedAt ?? 0) + REJUDGING.askAgainMs;
      if (askedAt === undefined || (isOverdue && flow.queues.isDrained(routes.links))) {
        askedAt = time.now;
        yield* perform('askToRejudge', run);
      }
      yield* perform('wait', isOverdue ? POLL_MS : REJUDGING.pollMs);
    }
  }

  *#waitUntil(isDone: () => boolean): Task {
    while (this.#isCurrent && !isDone()) yield* perform('wait', POLL_MS);
  }
}
