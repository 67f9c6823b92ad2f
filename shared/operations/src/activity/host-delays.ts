// Why each host of a job goes no faster.
import type { DelayCause, HostActivity } from '@pentapod/contracts/jobs/activity';
import type { DownHost } from '@pentapod/contracts/waits';
import { adaptiveDelayMs, LEAST_ADAPTIVE_MS } from '@pentapod/rules/delays';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { ClockDocument } from '@pentapod/store/visits/documents';
import { countPendingOfHost, hostsWith } from '@pentapod/store/frontier/samples';
import { findHeldHosts, loadClocks } from '@pentapod/store/visits/clocks';
import { COUNTED_PER_HOST, type PendingHost } from './queue.ts';

const HELD_HOSTS = 5;

type Delay = Pick<HostActivity, 'delayMs' | 'cause' | 'heldUntil'>;

function ownDelay({ options: { delayMs } }: JobDocument, clock: ClockDocument | undefined): Delay {
  if (delayMs !== undefined) return { delayMs, cause: delayMs > 0 ? 'job-delay' : 'none' };
  const { responseMs = 0, strain: backoff = 0 } = clock ?? {};
  const adaptiveMs = adaptiveDelayMs({ responseMs, backoff });
  const cause = backoff > 0 ? 'back-off' : adaptiveMs > LEAST_ADAPTIVE_MS ? 'slow-server' : 'default-delay';
  return { delayMs: adaptiveMs, cause };
}

/** The longest of all that the scheduler obeys. The job's own part is worked out afresh, as it may have been updated. */
function delayOf(job: JobDocument, clock: ClockDocument | undefined): Delay {
  const { minDelayMs = 0, slowestJob, isHeld } = clock?.pace ?? {};
  const others: [DelayCause, number][] = [
    ['crawl-delay', Math.ceil(Math.max(0, ...(clock?.crawlDelays ?? []).map(({ ms }) => ms)))],
    ['min-delay', minDelayMs],
    ['other-job', slowestJob && slowestJob.run !== job.run ? slowestJob.delayMs : 0],
  ];
  let longest = ownDelay(job, clock);
  for (const [cause, delayMs] of others) if (delayMs > longest.delayMs) longest = { delayMs, cause };
  if (!isHeld || !clock || clock.notBefore <= new Date()) return longest;
  return { ...longest, cause: 'retry-after', heldUntil: clock.notBefore.toISOString() };
}

/** The busiest hosts, and after them those that are down or have longest to wait. */
export async function explainHosts(
  store: Store,
  job: JobDocument,
  busiest: PendingHost[],
  downHosts: DownHost[],
): Promise<HostActivity[]> {
  const down = downHosts.map(({ host }) => host);
  const waiting = new Set([...down, ...(await findHeldHosts(store))]);
  for (const { host } of busiest) waiting.delete(host);
  const ours = new Set(waiting.size > 0 ? await hostsWith(store, job.run, ['queued', 'retrying'], [...waiting]) : []);
  const held = [...waiting].filter((host) => ours.has(host)).slice(0, HELD_HOSTS);
  const names = [...busiest.map(({ host }) => host), ...held];
  const [clocks, withQueued, counted] = await Promise.all([
    loadClocks(store, names),
    hostsWith(store, job.run, ['queued'], names),
    Promise.all(
      held.map(async (host) => ({ host, pending: await countPendingOfHost(store, job.run, host, COUNTED_PER_HOST) })),
    ),
  ]);
  return [...busiest, ...counted].map(({ host, pending }) => {
    const delay = delayOf(job, clocks.get(host));
    const trouble = down.includes(host) ? 'down' : withQueued.includes(host) ? undefined : 'retrying';
    return { host, pending, ...delay, cause: delay.heldUntil ? delay.cause : (trouble ?? delay.cause) };
  });
}
