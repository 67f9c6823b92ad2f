// What must hold after every event, and what must hold once a history has come to rest.
import { blocksCovering } from '@pentapod/rules/blocks';
import { LIVE_RUN_TTL_MS } from '@pentapod/store/jobs/live-runs';
import { addressOf } from './stages.ts';
import { isExcludedBy, optionsSince } from './updates.ts';

/** A job that sets no delay gets an adaptive one, which is never shorter than this. */
const delayIn = (options) => options.delayMs ?? 1000;
/** The longest that the model takes from a check of a job's state to the lease that relies on it. */
const CHECK_TO_LEASE_MS = 250;

const leasedAt = (visit, { now, today }) => visit.leasedAt - today + now;
/** A visit may have any of the options that its job has had since just before it was leased. */
const optionsOf = ({ job, visit }, world) => optionsSince(job, leasedAt(visit, world) - CHECK_TO_LEASE_MS);
const delayOf = (request, world) => Math.min(...optionsOf(request, world).map(delayIn));
/** Pages that were stored under a budget stay when it is lowered. */
const isPastEvery = (job, budget, pages) =>
  pages > job.options[budget] && job.earlierOptions.every(({ options }) => pages > options[budget]);
/** An idle scheduler reads the blocks every 2 s. */
const BLOCK_TO_LEASE_MS = 2500;

const blocksOf = ({ database }, host) => database.blocks.filter((block) => blocksCovering(host).includes(block.host));

function everyJob({ database }, holds) {
  for (const job of database.jobs.values()) if (!job.isDeleted && !holds(job)) return false;
  return true;
}

/** Checks the requests that the last event started. */
const eachRequest = (holds) => (world) => world.stages.newRequests.every((request) => holds(request, world));

export const invariants = [
  {
    name: 'no request is early',
    holds: eachRequest((request, world) => {
      const { start, previous } = request;
      if (!previous) return true;
      const carriedMs = Math.min(delayOf(previous, world), 30_000);
      return start - previous.end >= Math.max(world.settings.minDelayMs, delayOf(request, world), carriedMs);
    }),
  },
  {
    name: 'a host has one visit at a time',
    holds: eachRequest(({ visit }, { stages }) =>
      [...stages.running].every((other) => other === visit || other.host !== visit.host),
    ),
  },
  {
    name: 'no host has more requests open than its job allows',
    holds: eachRequest((request, world) =>
      optionsOf(request, world).some(
        (options) => request.count <= (delayIn(options) > 0 ? 1 : options.hostConcurrency),
      ),
    ),
  },
  {
    name: 'nothing is leased once it has been excluded',
    holds: eachRequest(
      (request, world) => !optionsOf(request, world).every((options) => isExcludedBy(options, request.visit)),
    ),
  },
  {
    name: 'no address has more lanes than its limit',
    holds: eachRequest(({ visit }, { stages, settings }) => {
      const sharing = [...stages.running].filter(({ host }) => addressOf(host) === addressOf(visit.host));
      return sharing.reduce((sum, { concurrency }) => sum + concurrency, 0) <= settings.ipConcurrency;
    }),
  },
  {
    name: 'nothing is leased for a job that has stopped',
    holds: eachRequest(
      ({ job, visit }, world) => job.state === 'running' || leasedAt(visit, world) <= job.movedAt + CHECK_TO_LEASE_MS,
    ),
  },
  {
    name: 'nothing is leased for a reopened job before every service knows',
    holds: eachRequest(({ job: { reopenedAt = Infinity }, visit }, world) => {
      const at = leasedAt(visit, world);
      return at < reopenedAt || at >= reopenedAt + LIVE_RUN_TTL_MS;
    }),
  },
  {
    // A real fetcher would refuse such a visit. The model's does not, so this is the scheduler's doing alone.
    name: 'nothing is leased on a blocked host',
    holds: eachRequest(({ visit }, world) => {
      const at = leasedAt(visit, world);
      return blocksOf(world, visit.host).every(({ since, until }) => at <= since + BLOCK_TO_LEASE_MS || at >= until);
    }),
  },
  {
    name: 'no budget is overspent',
    holds: (world) =>
      everyJob(
        world,
        (job) =>
          !isPastEvery(job, 'maxPages', job.stored) && !isPastEvery(job, 'maxPagesPerHost', job.mostStoredOnAHost),
      ),
  },
  {
    name: 'no job ends early',
    holds: (world) =>
      everyJob(
        world,
        ({ finishedAt, state, pending, toRejudge }) =>
          !finishedAt || (pending === 0 && (state !== 'finished' || toRejudge.size === 0)),
      ),
  },
  {
    name: 'a schedule has one run at a time',
    holds: ({ schedules }) => !schedules.hasOverlapped,
  },
  {
    // Hosts that hold leases stay until those end, and a new leader takes in all that do, so the bound has some slack.
    name: 'memory is bounded',
    holds({ leader, settings, maxJobs }) {
      const { jobs, hosts, leases, leasedUrls } = leader.core.sizes;
      const inWindow = leasedUrls <= (2 + jobs) * settings.maxWindow;
      return (
        inWindow &&
        leases <= leasedUrls + hosts + leader.leasesTakenOver &&
        jobs <= 2 * maxJobs + 1 &&
        hosts <= 2 * settings.maxActiveHosts + jobs + leases
      );
    },
  },
];

export const isAtRest = (world) =>
  world.schedules.areAtRest() &&
  everyJob(world, ({ announced }) => announced) &&
  Object.entries(world.leader.core.sizes).every(([name, size]) => name === 'window' || size === 0);

const urlsWith = (job, reason) => job.urls.filter((url) => url.reason === reason);

export const finalInvariants = [
  {
    name: 'only a job that met an error fails',
    holds: (world) => everyJob(world, ({ state, wasBroken }) => state !== 'failed' || wasBroken),
  },
  {
    name: 'a finished job knows every link of its pages',
    holds: (world) =>
      everyJob(world, (job) => {
        const links = urlsWith(job, 'stored').flatMap(({ page }) => [...page.links, ...page.lateLinks]);
        return job.state !== 'finished' || links.every(({ id }) => world.database.urls.has(id));
      }),
  },
  {
    name: 'URLs are skipped only for a budget that is spent',
    holds: (world) =>
      everyJob(
        world,
        (job) =>
          job.pendingUpdate ||
          (urlsWith(job, 'max-pages').every(() => job.stored >= job.options.maxPages) &&
            urlsWith(job, 'max-pages-per-host').every(
              ({ host }) => job.storedByHost.get(host) >= job.options.maxPagesPerHost,
            )),
      ),
  },
  {
    name: 'a job finishes only once its updates are done',
    holds: (world) => everyJob(world, ({ state, pendingUpdate }) => state !== 'finished' || !pendingUpdate),
  },
  {
    name: 'a URL stays excluded only by a pattern that the job still has',
    holds: (world) =>
      everyJob(
        world,
        (job) => job.pendingUpdate || urlsWith(job, 'excluded').every((url) => isExcludedBy(job.options, url)),
      ),
  },
  {
    name: 'a URL is blocked only by a block that outlasted its last retry, and has its note',
    holds: (world) =>
      everyJob(world, (job) =>
        urlsWith(job, 'blocked').every(
          ({ host, detail, requeuedAt = 0 }) =>
            detail.endsWith(': it complained') && blocksOf(world, host).some(({ until }) => until >= requeuedAt),
        ),
      ),
  },
  {
    name: 'a retry misses no URL',
    holds: (world) => everyJob(world, ({ urls }) => urls.every(({ owedRetry }) => owedRetry === undefined)),
  },
  {
    name: 'the final counts are exact',
    holds: (world) =>
      everyJob(world, (job) => {
        const counted = Object.entries(job.reasons);
        const total = counted.reduce((sum, [, count]) => sum + count, 0);
        return total === job.urls.length && counted.every(([reason, count]) => urlsWith(job, reason).length === count);
      }),
  },
  {
    name: 'a URL is charged only the attempts that its host failed',
    holds: (world) =>
      everyJob(world, ({ urls }) =>
        urls.every(
          ({ attempts, page, host }) => attempts <= (page.failures ?? 0) + 1 || world.troubles.ownOf(host).length > 0,
        ),
      ),
  },
  {
    name: 'no URL fails for an outage of ours',
    holds: (world) =>
      everyJob(world, (job) => urlsWith(job, 'dns-error').length + urlsWith(job, 'proxy-error').length === 0),
  },
  {
    name: 'only a host that has failed is given up',
    holds: (world) =>
      everyJob(world, (job) =>
        urlsWith(job, 'host-down').every(({ host, page }) => page.failures || world.troubles.ownOf(host).length > 0),
      ),
  },
  {
    name: "each of a schedule's times has exactly one turn",
    holds: ({ schedules }) =>
      schedules.all.every(({ firstAt, nextAt, runs }) => {
        const turns = runs.filter(({ trigger }) => trigger !== 'manual');
        const times = turns.flatMap(({ dueAt, missed = 0 }) =>
          Array.from({ length: missed + 1 }, (_, index) => dueAt.getTime() + index * 1000),
        );
        return times.length === (nextAt - firstAt) / 1000 && times.every((at, index) => at - firstAt === index * 1000);
      }),
  },
  {
    name: 'each run that was started became exactly one job',
    holds: ({ schedules }) =>
      schedules.all.every(
        ({ runs, jobs }) => runs.flatMap(({ job }) => job ?? []).join() === jobs.map(({ runId }) => runId).join(),
      ),
  },
  { name: 'no wait is shown once all is over', holds: ({ leader }) => leader.waitsFor.length === 0 },
];
