import type { ValidJob } from '@pentapod/rules/intake/validate';
import { chunksOf } from '@pentapod/runtime/batcher';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { MAX_FIRST_HOSTS, type StoredPart } from '@pentapod/store/jobs/intake';
import type { IntakeLease } from '@pentapod/store/jobs/intake-lease';
import { keepSeedsExcluded } from '@pentapod/store/jobs/refresh';
import { saveSeeds, SEEDS_AT_ONCE, seedsOfRun } from '@pentapod/store/seeds/seeds';
import type { Judge } from '../links/judge.ts';
import { stage } from '../metrics.ts';

/** What it takes to add URLs to a job that has not started. */
export interface Intake {
  store: Store;
  judge: Judge;
  lease: IntakeLease;
}

function mostUrgent(hosts: StoredPart['firstHosts']): StoredPart['firstHosts'] {
  const ranked = hosts.toSorted((a, b) => b.priority - a.priority);
  const byHost = Map.groupBy(ranked, ({ host }) => host);
  return [...byHost.values()].flatMap((entries) => entries.slice(0, 1)).slice(0, MAX_FIRST_HOSTS);
}

/** Stores the seeds of one message. Undefined if the job stopped receiving meanwhile. */
export async function storeSeeds(
  { store, judge, lease }: Intake,
  job: JobDocument,
  { seeds, part, previousRun, routedSeeds }: ValidJob,
): Promise<StoredPart | undefined> {
  const chunks = previousRun && seeds.length === 0 ? seedsOfRun(store, previousRun) : chunksOf(seeds, SEEDS_AT_ONCE);
  const stored: StoredPart = { seeds: 0, usable: 0, firstHosts: [] };
  for await (const chunk of chunks) {
    if (!(await lease.mayWrite())) return undefined;
    const place = { part: part.index, offset: stored.seeds };
    const { urls, added, priorities } = await stage.track(chunk.length, () => saveSeeds(store, job, chunk, place));
    if (seeds.length === 0) await keepSeedsExcluded(store, job, urls);
    stage.count('queued', added);
    await judge.noteSeeds(job, urls);
    stored.seeds += chunk.length;
    stored.usable += urls.length;
    stored.firstHosts = mostUrgent([...stored.firstHosts, ...priorities]);
  }
  if (routedSeeds.length > 0 && (await lease.mayWrite())) {
    await judge.obstacles.note(
      job.run,
      routedSeeds.map((url) => ({ kind: 'needs-browser', url })),
    );
  }
  return stored;
}
