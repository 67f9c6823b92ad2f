// What a job with `checkLinks` has found, in short.
import { isReason, type Reason, type ReasonCounts } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { countCheckedByCause, countThrottledUrls, countUrlsBehindRobots } from '@pentapod/store/results/urls';
import { brokenLinks, type BrokenLink } from './broken-links.ts';
import { linkVerdict } from './verdict.ts';

const EXAMPLES = 20;

export interface LinkReport {
  /** The rows of `export broken`, and how many pages hold them. */
  broken: number;
  holders: number;
  /** The first few. */
  examples: BrokenLink[];
  /** How many URLs are neither known to work nor to be broken, by the cause. */
  notChecked: Partial<Record<Reason | 'HTTP 429', number>>;
  /** URLs in scope that work, but whose own links were not checked, by the reason not to crawl them. */
  notCrawled: ReasonCounts;
}

export async function linkReport(store: Store, job: JobDocument): Promise<LinkReport> {
  const { 'out-of-scope': _outside, ...notCrawled } = await countCheckedByCause(store, job.run);
  const report: LinkReport = { broken: 0, holders: 0, examples: [], notChecked: {}, notCrawled };
  let holder: string | undefined;
  for await (const link of brokenLinks(store, job)) {
    if (report.broken++ < EXAMPLES) report.examples.push(link);
    if (link.from !== holder) report.holders++;
    holder = link.from;
  }
  for (const [reason, count] of Object.entries(job.reasons)) {
    if (isReason(reason) && linkVerdict({ reason }) === 'not-checked') report.notChecked[reason] = count;
  }
  const throttled = await countThrottledUrls(store, job.run);
  if (throttled > 0) report.notChecked['HTTP 429'] = throttled;
  const behindRobots = await countUrlsBehindRobots(store, job.run);
  if (behindRobots > 0)
    report.notChecked['robots-unreachable'] = behindRobots + (job.reasons['robots-unreachable'] ?? 0);
  return report;
}
