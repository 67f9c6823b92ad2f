// A refresh starts with every page that is known, since one that has been deleted is usually no longer linked to.
import type { LinkSource } from '@pentapod/rules/links/outlinks';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { queueSitemapSeeds } from '@pentapod/store/history/budget';
import { scanLinkedHistory, type HistoryDocument } from '@pentapod/store/history/history';
import { earlierRuns, holdEarlierRuns, inheritHistory } from '@pentapod/store/history/inherit';
import { isOnBudget } from '@pentapod/store/history/on-budget';
import { copySites, groupedSites } from '@pentapod/store/jobs/refresh';
import { moveJob } from '@pentapod/store/jobs/transitions';
import { shareBodies } from '@pentapod/store/pages/shares';
import type { Intake } from './seeds.ts';

/** The old page as a link from its old referrer. At depth 0 it can only have been a redirect. */
function referrerOf({ url, depth, seed, referrer, score }: HistoryDocument): LinkSource {
  const step = depth > 0 ? { depth: depth - 1, links: [url] } : { depth, links: [], redirectTo: url };
  return { url: referrer ?? seed, seed, hops: 0, score, inherited: true, ...step };
}

/** Gives up if the job stops receiving meanwhile. */
export async function carryOver({ store, judge, lease }: Intake, job: JobDocument, previousRun: string): Promise<void> {
  const { run } = job;
  const mayWrite = () => lease.mayWrite();
  const earlier = await earlierRuns(store, job);
  if (!(await holdEarlierRuns(store, job, earlier))) {
    await moveJob(store, 'refuse', { run }, { reason: 'refreshed-job-deleted' });
    return;
  }
  if (job.schedule && !(await shareBodies(store, run, previousRun, mayWrite))) return;
  if (!(await inheritHistory(store, job, earlier, mayWrite))) return;
  // The same name of each site is crawled as before, or all its pages would count as new.
  for await (const sites of job.options.mirrors === 'collapse' ? groupedSites(store, previousRun) : []) {
    if (!(await mayWrite())) return;
    await copySites(store, run, sites);
  }
  for await (const entries of scanLinkedHistory(store, run)) {
    if (!(await mayWrite())) return;
    await judge.admit(job, entries.map(referrerOf));
  }
  if (isOnBudget(job) && (await mayWrite())) await queueSitemapSeeds(store, run, previousRun);
}
