// When to look at the hosts that may be mirrors. Comparing pages takes many reads, so each look is one effect,
// which the other files of this folder carry out.
import type { Progress } from '@pentapod/contracts/messages';
import type { SiteDocument } from '@pentapod/store/sites/documents';
import { all, perform, type Task } from '../core/tasks.ts';
import type { Time } from '../core/time.ts';
import type { Discovery } from '../hosts/discovery.ts';
import type { HostTable } from '../hosts/table.ts';
import { collapsesMirrors, type Job } from '../jobs/job.ts';

/** Leasing waits meanwhile, so past this each job gets only one more batch of reviews. */
const REVIEW_FOR_MS = 100;

interface Parts {
  time: Time;
  hosts: HostTable;
  discovery: Discovery;
}

export class MirrorReviews {
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  *noteHomes(job: Job, homes: NonNullable<Progress['homes']>): Task {
    if (homes.length === 0 || !collapsesMirrors(job)) return;
    for (const site of yield* perform('noteHomes', job.run, homes)) {
      job.nextMirrorReview.set(-Infinity);
      this.#tellQueue(job, site);
    }
  }

  *reviewDue(jobs: Iterable<Job>): Task {
    const { time } = this.#parts;
    const until = time.now + REVIEW_FOR_MS;
    for (const job of jobs) {
      while (job.isRunning && job.nextMirrorReview.isDue(time.now)) {
        yield* job.attempt(this.#reviewBatch(job));
        if (time.now > until) break;
      }
    }
  }

  /** Hosts on trial with the same home page go one by one, as each verdict bears on the next. */
  *#reviewBatch(job: Job): Task {
    const { time } = this.#parts;
    const next = yield* perform('readSitesToReview', job.run);
    const due = next.filter(({ reviewAt }) => reviewAt && reviewAt.getTime() <= time.today);
    if (due.length === 0) job.nextMirrorReview.set(next[0]?.reviewAt ? time.fromDate(next[0].reviewAt) : Infinity);
    const families = Map.groupBy(due, ({ role, digest, _id }) => (role === 'trial' ? digest : _id));
    yield* all([...families.values()].map((family) => this.#reviewInTurn(job, family)));
  }

  *#reviewInTurn(job: Job, sites: SiteDocument[]): Task {
    const { hosts, discovery } = this.#parts;
    for (const before of sites) {
      const { site, woken } = yield* perform('reviewSite', job, before, hosts.get(before.host)?.pace.delayMs ?? 0);
      this.#tellQueue(job, site);
      yield* discovery.activate(job, woken);
    }
  }

  #tellQueue(job: Job, site: SiteDocument): void {
    const queue = this.#parts.hosts.queuesOf(job).get(site.host);
    if (queue) queue.site = site;
  }
}
