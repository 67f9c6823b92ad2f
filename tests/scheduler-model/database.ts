// MongoDB as maps. A job's entry also has its URLs, and the site that the model's fetchers find.
import { stateOf } from '@pentapod/contracts/reasons';
import { hasStopped, transitions } from '@pentapod/store/jobs/transitions';
import { isExcludedBy } from './updates.ts';

export class Database {
  term = 0;
  /** By run. A deleted job stays, marked. */
  jobs = new Map();
  urls = new Map();
  visits = new Map();
  clocks = new Map();
  resolvedHosts = new Set();
  /** Every block that there has been, with `since`, and `until` once it is lifted. */
  blocks = [];
  #world;

  constructor(world) {
    this.#world = world;
  }

  addJob(pages, options) {
    const run = `run${this.jobs.size}`;
    const site = pages.map((page, index) => ({ ...page, id: `${run}/${index}`, links: [], lateLinks: [] }));
    for (const page of site) site[page.parent]?.[page.late ? 'lateLinks' : 'links'].push(page);
    const job = {
      _id: run,
      run,
      state: 'running',
      reason: null,
      options,
      revision: 0,
      startedAt: new Date(this.#world.today),
      finishedAt: null,
      announced: false,
      firstHosts: [],
      retries: [],
      optionsVersion: 0,
      /** Each with the time at which an update replaced it. */
      earlierOptions: [],
      site,
      urls: [],
      pending: 0,
      toRejudge: new Set(),
      stored: 0,
      storedByHost: new Map(),
      mostStoredOnAHost: 0,
    };
    this.jobs.set(run, job);
    for (const page of site) if (page.parent === undefined) this.addUrl(job, page, 0);
    return job;
  }

  job(run) {
    const job = this.jobs.get(run);
    return job.isDeleted ? undefined : job;
  }

  moveJob(job, transition, fields) {
    const { from, to } = transitions[transition];
    if (!from.includes(job.state)) return;
    Object.assign(job, fields, { state: to, movedAt: this.#world.now });
  }

  /** As `requestRetry` does. Each URL that it is for notes that it is owed another try. */
  retry(job, reasons) {
    const urls = job.urls.filter(({ reason }) => reasons.includes(reason));
    if (urls.length === 0 || (hasStopped(job.state) && !job.finishedAt)) return;
    const reopens = Boolean(job.finishedAt);
    this.#world.note(reopens ? 'a retry reopens a job' : 'a job is retried before its end');
    if (reopens) job.reopenedAt = this.#world.now;
    this.moveJob(job, 'reopen', { finishedAt: null, announced: false });
    const number = (job.optionsVersion = (job.optionsVersion ?? 0) + 1);
    job.retries = [...job.retries, { number, reasons, reopens }];
    job.revision++;
    for (const url of urls) url.owedRetry ??= number;
  }

  requeue(url, { number }) {
    Object.assign(url, { reason: 'queued', attempts: 0, retry: number, owedRetry: undefined });
    url.requeuedAt = this.#world.now;
    this.jobs.get(url.run).pending++;
  }

  /** Returns the function that unblocks it. */
  block(host) {
    const block = { host, note: 'it complained', since: this.#world.now, until: Infinity };
    this.blocks.push(block);
    return () => (block.until = this.#world.now);
  }

  deleteJob(job) {
    job.isDeleted = true;
    for (const { _id } of job.urls.splice(0)) this.urls.delete(_id);
    for (const [id, { run }] of this.visits) if (run === job.run) this.visits.delete(id);
  }

  /** Returns whether it is new. `options` are those that its judge has. */
  addUrl(job, page, depth, options = job.options) {
    if (this.urls.has(page.id) || job.isDeleted) return false;
    const place = { _id: page.id, run: job.run, host: page.host, url: `http://${page.host}/${page.id}` };
    const reason = depth > 0 && isExcludedBy(options, place) ? 'excluded' : 'queued';
    const url = { ...place, reason, depth, seed: place.url, referrer: depth > 0 ? place.url : null, attempts: 0, page };
    this.urls.set(url._id, url);
    job.urls.push(url);
    if (reason === 'queued') job.pending++;
    return true;
  }

  /** Changes a URL, unless it is final. */
  change(url, fields) {
    if (stateOf(url.reason) !== 'pending') return;
    const job = this.jobs.get(url.run);
    Object.assign(url, fields);
    if (stateOf(url.reason) !== 'pending') job.pending--;
    if (url.reason !== 'stored') return;
    job.stored++;
    job.storedByHost.set(url.host, (job.storedByHost.get(url.host) ?? 0) + 1);
    job.mostStoredOnAHost = Math.max(...job.storedByHost.values());
  }

  /** A job that has `breaksAt` fails the next effect of that name that is done for it. */
  errorFor(effect, [subject]) {
    const job = this.jobs.get(subject?.run ?? subject);
    if (job?.breaksAt !== effect) return undefined;
    job.breaksAt = undefined;
    job.wasBroken = true;
    return new Error(`${effect} went wrong`);
  }
}
