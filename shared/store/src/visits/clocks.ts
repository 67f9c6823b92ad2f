// When each host last answered, and what else its visits have shown.
import { FORMAT } from '@pentapod/contracts/version';
import type { DownHost } from '@pentapod/contracts/waits';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { ClockDocument } from './documents.ts';
import { findByIds } from '../gather.ts';

export type HostClock = Omit<ClockDocument, 'v'>;

export const loadClocks = (store: Store, hosts: string[]): Promise<Map<string, ClockDocument>> =>
  findByIds(store.clocks, hosts);

const LISTED_HOSTS = 10;

/** Some of the hosts on which a running job's last three visits, and three of its URLs, have failed. */
export async function findDownHosts(store: Store, job: JobDocument): Promise<DownHost[]> {
  if (job.state !== 'running') return [];
  const since = { $gte: Number(job.retriedAt ?? job.startedAt) };
  const streaks = {
    $elemMatch: { run: job.run, since, visits: { $gte: 3 }, 'urls.2': { $exists: true }, wasExcused: false },
  };
  const found = await store.clocks.find({ streaks }, { projection: { streaks }, limit: LISTED_HOSTS }).toArray();
  return found.flatMap(({ _id: host, streaks: [streak] = [] }) =>
    streak ? { host, since: new Date(streak.since).toISOString(), detail: streak.lastFailure } : [],
  );
}

/** A host with less than this to wait is only between two requests. */
const HELD_FROM_MS = 2000;
const HELD_HOSTS = 500;

/** The hosts, of any job, that have longest to wait for their next request. */
export async function findHeldHosts(store: Store): Promise<string[]> {
  const filter = { notBefore: { $gt: new Date(Date.now() + HELD_FROM_MS) } };
  const options = { projection: { _id: 1 }, sort: { notBefore: -1 }, limit: HELD_HOSTS } as const;
  return (await store.clocks.find(filter, options).toArray()).map(({ _id }) => _id);
}

export async function saveClocks(store: Store, clocks: HostClock[]): Promise<void> {
  const updates = clocks.map(({ _id, lastResponseAt, notBefore, ...learnt }) => ({
    updateOne: {
      filter: { _id },
      // A scheduler that has been replaced may still write, but cannot turn a clock back.
      update: { $max: { lastResponseAt, notBefore }, $set: { v: FORMAT, ...learnt } },
      upsert: true,
    },
  }));
  await store.clocks.bulkWrite(updates, { ordered: false });
}
