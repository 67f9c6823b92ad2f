// How leases pass from one term to the next. A leader stores its leases and then checks its term; a successor takes
// the term and then reads the leases. So either the successor knows of a visit, or the visit is never published.
import { rendersEveryPage } from '@pentapod/contracts/jobs/browser-spec';
import { FORMAT } from '@pentapod/contracts/version';
import type { VisitDocument } from '@pentapod/store/visits/documents';
import { all, perform, type Task } from '../core/tasks.ts';
import type { Time } from '../core/time.ts';
import type { Lease, Leases, Phase } from '../hosts/leases.ts';
import type { HostTable } from '../hosts/table.ts';
import type { Job } from '../jobs/job.ts';
import type { Roster } from '../jobs/roster.ts';

function documentOf(lease: Lease, leasedAt: Date): VisitDocument {
  const { id: _id, queue, urls, addresses, lanes, delayMs, longestMs, browser, phase } = lease;
  const place = { run: queue.job.run, host: queue.host.name };
  const terms = { addresses, lanes, delayMs, longestMs, browser };
  return {
    _id,
    v: FORMAT,
    ...place,
    urls: [...urls],
    leasedAt,
    ...terms,
    claim: null,
    reported: phase.name === 'passed',
  };
}

/** Must come before any of these leases is published. Throws if this term is over. */
export function* commitLeases(leases: Lease[], time: Time): Task {
  const documents = leases.map((lease) => documentOf(lease, new Date(time.today)));
  yield* perform('saveVisits', documents);
  if (!(yield* perform('isLatestTerm'))) throw new Error('another scheduler has taken over');
}

/** Takes over the leases of earlier terms, so that no host gets a second visit while one may be running. */
export function* takeOverLeases(time: Time, roster: Roster, hosts: HostTable, leases: Leases): Task {
  function* takeOver(job: Job, visits: VisitDocument[]): Task {
    const names = visits.map(({ host }) => host);
    // If this fails the job, its visits may still be running, and have to keep other jobs off their hosts.
    if (!(yield* job.attempt(hosts.load(job, names)))) yield* hosts.load(job, names);
    for (const { _id: id, host, urls, reported, delayMs, longestMs, addresses, lanes, ...visit } of visits) {
      const browser = visit.browser ?? (rendersEveryPage(job.options) || undefined);
      const queue = hosts.queuesOf(job).get(host);
      // A visit may never have been published, so one that is still unclaimed is called off at the first look.
      const phase: Phase = reported ? { name: 'passed', at: time.now } : { name: 'sent', at: -Infinity };
      if (queue)
        leases.add(
          { id, leasedAt: visit.leasedAt.getTime(), queue, delayMs, longestMs, addresses, lanes, browser },
          urls,
          phase,
        );
    }
    const ids = visits.flatMap(({ urls }) => urls);
    leases.releaseAll(yield* perform('findSettled', ids));
  }

  const byRun = Map.groupBy(yield* perform('readVisits'), ({ run }) => run);
  if (byRun.size === 0) return;
  yield* roster.restore([...byRun.keys()]);
  const tasks = [...byRun].map(([run, visits]) => {
    const job = roster.get(run);
    const ids = visits.map(({ _id }) => _id);
    return job ? takeOver(job, visits) : perform('updateVisits', [], ids);
  });
  yield* all(tasks);
}
