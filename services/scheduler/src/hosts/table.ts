// The hosts in memory, each job's queue on them, and which are due. Hosts and queues tell the table of every change,
// and it takes those in before it answers, so nobody has to ask it to.
import { BlockList } from '@pentapod/rules/blocks';
import type { Settings } from '@pentapod/runtime/settings';
import type { ClockDocument } from '@pentapod/store/visits/documents';
import TinyQueue from 'tinyqueue';
import { all, perform, type Task } from '../core/tasks.ts';
import type { Time } from '../core/time.ts';
import { collapsesMirrors, type Job } from '../jobs/job.ts';
import { AddressLimit } from './address-limit.ts';
import { Host } from './host.ts';
import { JobQueues } from './job-queues.ts';
import { UNVISITED, type HostHistory } from './politeness.ts';
import { HostQueue } from './queue.ts';

/** How far another scheduler's wall clock may be behind ours. */
const SKEW_MS = 1000;
/** With this many pages, an order's lookahead is several full visits, and counting on would gain nothing. */
const PAGES_FOR_FULL_LOOKAHEAD = 8192;

/** What a visit takes up while it is open. */
export interface Reservation {
  queue: HostQueue;
  addresses: string[];
  lanes: number;
}

type Wakeup = [host: Host, at: number];
const earliestFirst = (a: Wakeup, b: Wakeup): number => a[1] - b[1];

const isWorthKeeping = ({ lastResponseAt, answeredAt, streaks }: HostHistory): boolean =>
  Number.isFinite(lastResponseAt) || answeredAt !== undefined || streaks.length > 0;

/** A host's pages are counted only for a budget, or for an order whose lookahead grows with them. */
function* countPages({ run, options, order }: Job, host: string): Task<number> {
  if (options.maxPagesPerHost !== undefined) return yield* perform('countHostPages', run, host);
  if (order.lookahead(0) === order.lookahead(PAGES_FOR_FULL_LOOKAHEAD)) return 0;
  return yield* perform('countHostPages', run, host, PAGES_FOR_FULL_LOOKAHEAD);
}

export class HostTable {
  readonly addresses: AddressLimit;
  readonly #time: Time;
  readonly #settings: Settings;
  readonly #term: number;
  readonly #hosts = new Map<string, Host>();
  readonly #byJob = new WeakMap<Job, JobQueues>();
  readonly #changed = new Set<Host>();
  readonly #idle = new Set<HostQueue>();
  readonly #withDueQueues = new Set<JobQueues>();
  /** When each waiting host is to be looked at again. The heap may also hold times that have been replaced. */
  readonly #wakeAt = new Map<Host, number>();
  #wakeups = new TinyQueue<Wakeup>([], earliestFirst);
  #queueCount = 0;
  #blocks = new BlockList();

  constructor(time: Time, settings: Settings, term: number) {
    this.#time = time;
    this.#settings = settings;
    this.#term = term;
    this.addresses = new AddressLimit(settings.ipConcurrency);
  }

  get size(): number {
    return this.#hosts.size;
  }

  /** Of all jobs, with those that are being loaded and without the idle ones. */
  get queueCount(): number {
    this.#refresh();
    return this.#queueCount - this.#idle.size;
  }

  get dueCount(): number {
    return this.#withDueQueues.values().reduce((sum, { due }) => sum + due.size, 0);
  }

  /** No waiting host falls due before this. */
  get nextDueAt(): number {
    return this.#wakeups.peek()?.[1] ?? Infinity;
  }

  get(name: string): Host | undefined {
    return this.#hosts.get(name);
  }

  queuesOf(job: Job): JobQueues {
    let queues = this.#byJob.get(job);
    if (!queues) this.#byJob.set(job, (queues = new JobQueues(job, () => this.#refresh())));
    return queues;
  }

  jobsWithDueQueues(): JobQueues[] {
    this.#refresh();
    return [...this.#withDueQueues];
  }

  /** The job's queue on each host, made if need be. One that is given no work is dropped again after the step. */
  *load(job: Job, names: string[]): Task<HostQueue[]> {
    const queues = this.queuesOf(job);
    const arriving = [...new Set(names)].filter((name) => !queues.get(name));
    if (arriving.length > 0) {
      // Counted ahead, so that jobs which load side by side do not all take the same free places.
      this.#queueCount += arriving.length;
      try {
        yield* this.#loadQueues(job, arriving);
      } finally {
        this.#queueCount -= arriving.length;
      }
    }
    return names.flatMap((name) => queues.get(name) ?? []);
  }

  *recountPages(job: Job): Task {
    const queues = [...this.queuesOf(job).values()];
    const counts = yield* all(queues.map(({ host }) => countPages(job, host.name)));
    for (const [index, queue] of queues.entries()) queue.recountPages(counts[index] ?? 0);
  }

  *readBlocks(): Task {
    const before = this.#blocks;
    this.#blocks = yield* perform('readBlocks', before);
    if (this.#blocks !== before)
      for (const host of this.#hosts.values()) host.noteBlock(this.#blocks.blockOf(host.name));
  }

  /** Stores when these hosts last answered. Do it before their visits end, as they may then leave memory. */
  *save(hosts: Host[]): Task {
    const clocks = hosts
      .filter(({ history }) => isWorthKeeping(history))
      .map(({ name, outsidePace: pace, history: { lastResponseAt, notBefore, ...learnt } }) => {
        // A name may fail before any request. `notBefore` also decides how long its clock is kept.
        const times = Number.isFinite(lastResponseAt)
          ? { lastResponseAt: this.#time.toDate(lastResponseAt), notBefore: this.#time.toDate(notBefore) }
          : { lastResponseAt: new Date(0), notBefore: new Date(this.#time.today) };
        const { backoff: strain, ...others } = learnt;
        return { _id: name, ...times, strain, ...others, pace, term: this.#term };
      });
    if (clocks.length > 0) yield* perform('saveClocks', clocks);
  }

  reserve(reservation: Reservation): void {
    this.#countVisit(reservation, 1);
  }

  free(reservation: Reservation): void {
    this.#countVisit(reservation, -1);
  }

  noteChangeOf(job: Job): void {
    for (const { host } of this.queuesOf(job).values()) {
      host.followUpdateOf(job);
      this.#changed.add(host);
    }
  }

  dropIdleQueues(): void {
    this.#refreshChanged();
    for (const queue of this.#idle) {
      const { job, host } = queue;
      this.queuesOf(job).remove(queue);
      this.#queueCount--;
      host.remove(queue);
      if (host.queues.size === 0) this.#hosts.delete(host.name);
    }
    this.#idle.clear();
    // The hosts that remain may have lost their strictest job.
    this.#refreshChanged();
  }

  *#loadQueues(job: Job, names: string[]): Task {
    const queues = this.queuesOf(job);
    // A job that has failed needs only the hosts themselves, to see its open visits out.
    const mayLease = job.state !== 'failed';
    const [stored, counts] = yield* all([
      perform('readHosts', job.run, names, mayLease && collapsesMirrors(job)),
      all(mayLease ? names.map((name) => countPages(job, name)) : []),
    ]);
    for (const [index, { name, addresses, clock, site }] of stored.entries()) {
      if (queues.get(name)) continue;
      const host = this.#hosts.get(name) ?? this.#addHost(name, addresses, clock);
      const queue = new HostQueue(job, host);
      queue.site = site;
      queue.recountPages(counts[index] ?? 0);
      host.add(queue);
      queues.add(queue);
      this.#queueCount++;
      if (site?.reviewAt) job.nextMirrorReview.noLaterThan(this.#time.fromDate(site.reviewAt));
    }
  }

  #addHost(name: string, addresses: string[], clock: ClockDocument | undefined): Host {
    const history = clock ? this.#historyOf(clock) : UNVISITED;
    const host = new Host({ name, history, addresses }, this.#settings, (changed) => this.#changed.add(changed));
    host.noteBlock(this.#blocks.blockOf(name));
    this.#hosts.set(name, host);
    return host;
  }

  #historyOf({ term, responseMs, strain: backoff, costs, crawlDelays, ...stored }: ClockDocument): HostHistory {
    const { answeredAt, streaks = [] } = stored;
    const read = (date: Date) => this.#time.fromDate(date) + (term === this.#term ? 0 : SKEW_MS);
    const [lastResponseAt, notBefore] = [read(stored.lastResponseAt), read(stored.notBefore)];
    return { lastResponseAt, notBefore, responseMs, backoff, costs, crawlDelays, answeredAt, streaks };
  }

  #countVisit({ queue, addresses, lanes }: Reservation, change: 1 | -1): void {
    // First, so that hosts which were waiting for the address come before this one's next visit.
    this.addresses.count(addresses, change * lanes);
    this.#changed.delete(queue.host);
    queue.countVisit(change);
    this.queuesOf(queue.job).countVisit(queue, lanes, change);
  }

  #refresh(): void {
    while (this.nextDueAt <= this.#time.now) {
      const [host, at] = this.#wakeups.pop() ?? [];
      if (host && this.#wakeAt.get(host) === at) this.#changed.add(host);
    }
    this.#refreshChanged();
  }

  #refreshChanged(): void {
    if (this.#changed.size === 0) return;
    for (const host of this.#changed) this.#file(host);
    this.#changed.clear();
  }

  /** Works out which of a host's queues are due or idle, and when to look again. */
  #file(host: Host): void {
    const { now } = this.#time;
    const hostDueAt = host.dueAt();
    const dueTimes = host.turns?.dueTimes(host.queues, hostDueAt);
    let nextAt = Infinity;
    for (const queue of host.queues) {
      const at = queue.dueAt(dueTimes?.get(queue.job.owner) ?? hostDueAt);
      if (at > now) nextAt = Math.min(nextAt, at);
      const queues = this.queuesOf(queue.job);
      if (queues.file(queue, at <= now ? now : undefined)) this.#withDueQueues.add(queues);
      else this.#withDueQueues.delete(queues);
      if (queue.isIdle) this.#idle.add(queue);
      else this.#idle.delete(queue);
    }
    if (nextAt === Infinity) this.#wakeAt.delete(host);
    else if (nextAt !== this.#wakeAt.get(host)) this.#scheduleWakeup(host, nextAt);
  }

  #scheduleWakeup(host: Host, at: number): void {
    this.#wakeAt.set(host, at);
    this.#wakeups.push([host, at]);
    // Replaced times would otherwise pile up for as long as the longest delay.
    if (this.#wakeups.length > 2 * this.#wakeAt.size + 64)
      this.#wakeups = new TinyQueue([...this.#wakeAt], earliestFirst);
  }
}
