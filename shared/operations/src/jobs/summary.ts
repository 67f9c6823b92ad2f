// What a person wants to know of a job that has ended.
import type { ChangeReport } from '@pentapod/contracts/changes';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import type { Warning } from '@pentapod/contracts/jobs/warnings';
import { passingReasons, reasonsIn, type Reason } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { statusOf } from '@pentapod/store/jobs/events';
import { mayRetryPages, wasAskedToComeBack } from '@pentapod/store/jobs/retry';
import { changeReport } from '../changes/feed.ts';
import type { Context } from '../context.ts';
import { extractionReport, type ExtractionReport } from '../extraction/report.ts';
import { linkReport, type LinkReport } from '../link-checks/report.ts';
import { jobWarnings } from '../warnings/job-warnings.ts';
import { failedSeedsOf, type FailedSeed } from './failed-seeds.ts';
import { requestedJob, type JobRequest } from './find.ts';

const SEEDS_REPORTED = 10;

export interface JobSummary {
  status: JobStatus;
  /** The job derives its skipped links, so its counts leave them out. */
  omitsSkippedLinks: boolean;
  hasWebhook: boolean;
  /** Only the first few. */
  failedSeeds: FailedSeed[];
  warnings: Warning[];
  /** The reasons, among its URLs', for which a retry may end otherwise. */
  worthRetrying: Reason[];
  extraction: ExtractionReport | undefined;
  /** For a job with `checkLinks`. */
  links: LinkReport | undefined;
  /** For a refresh: its pages by how they have changed. */
  changes: ChangeReport | undefined;
}

async function worthRetryingIn(store: Store, job: JobDocument): Promise<Reason[]> {
  const { run, state, startedAt, reasons } = job;
  if (!startedAt || state === 'cancelled' || !mayRetryPages(job)) return [];
  if (state === 'failed') return [...reasonsIn('failed'), 'cancelled' as const].filter((reason) => reasons[reason]);
  const passing = passingReasons.filter((reason) => reasons[reason]);
  return reasons['http-4xx'] && (await wasAskedToComeBack(store, run)) ? [...passing, 'http-4xx'] : passing;
}

export async function jobSummary(context: Context, request: JobRequest): Promise<JobSummary> {
  const { store, job } = await requestedJob(context, request);
  const [{ seeds }, warnings, worthRetrying, extraction, changes] = await Promise.all([
    failedSeedsOf(store, job),
    jobWarnings(store, job, statusOf(job)),
    worthRetryingIn(store, job),
    extractionReport(store, job),
    changeReport(store, job),
  ]);
  return {
    status: statusOf(job),
    omitsSkippedLinks: job.options.skippedUrls === 'derive',
    hasWebhook: job.options.webhook !== undefined,
    links: job.options.checkLinks && (await linkReport(store, job)),
    failedSeeds: seeds.slice(0, SEEDS_REPORTED),
    warnings,
    worthRetrying,
    extraction,
    changes,
  };
}
