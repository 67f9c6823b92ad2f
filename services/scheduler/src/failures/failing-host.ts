// The turns of a host whose last visit failed: which URLs it gets, and how they end once it is given up.
import type { FailureStreak } from '@pentapod/store/visits/documents';
import type { Leasable, Wanted } from '@pentapod/store/frontier/queued';
import { perform, type Task } from '../core/tasks.ts';
import type { HostQueue } from '../hosts/queue.ts';
import type { HostTable } from '../hosts/table.ts';
import { probePosition } from './streak.ts';

/** How far down a host's queue its probes reach. */
const PROBED_URLS = 10_000;
/** So many visits may fail before URLs are taken out of the job's order. */
const VISITS_IN_ORDER = 2;

/**
 * URLs that have never been tried come first, as only they can tell a bad host from a few bad URLs. Later probes take
 * any URL: they cost no attempt, so they would otherwise meet the same few for good.
 */
export function* readForFailingHost({ job, host }: HostQueue, streak: FailureStreak, given: Wanted): Task<Leasable[]> {
  const wanted = { ...given, untried: !streak.probes };
  const turn = Math.max(0, streak.visits - VISITS_IN_ORDER);
  const count = turn > 0 ? yield* perform('countQueued', job.run, host.name, { ...wanted, limit: PROBED_URLS }) : 0;
  const first = yield* perform('readQueued', job.run, host.name, { ...wanted, skip: probePosition(turn, count) });
  if (first.length === given.limit) return first;
  const rest = { except: [...given.except, ...first.map(({ _id }) => _id)], limit: given.limit - first.length };
  return [...first, ...(yield* perform('readQueued', job.run, host.name, rest))];
}

/** Fails a batch of the host's URLs. After the last, a URL that the job finds later gives the host a new chance. */
export function* failRestOfHost(queue: HostQueue, hosts: HostTable): Task {
  const { job, host, streak } = queue;
  const { more } = yield* perform('skipPending', job.run, 'host-down', host.name, streak?.lastFailure);
  queue.expectMore(more);
  job.noteProgress();
  if (more) return;
  // The retry that the job was waiting for may be among them.
  job.nextRetry.set(-Infinity);
  host.giveUp(job.run);
  yield* hosts.save([host]);
}
