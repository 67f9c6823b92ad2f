import type { ChangeReport } from '@pentapod/contracts/changes';
import { describeError } from '@pentapod/contracts/errors';
import type { JobActivity, ListedJob } from '@pentapod/contracts/jobs/activity';
import type { JobStatus } from '@pentapod/contracts/jobs/events';
import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import type { JobUpdate } from '@pentapod/contracts/jobs/update';
import type { Warning } from '@pentapod/contracts/jobs/warnings';
import type { DeliveryReport } from '@pentapod/contracts/jobs/webhook-spec';
import type { DownHost, Wait } from '@pentapod/contracts/waits';
import { countsWithCaptures } from '@pentapod/store/browser/captures';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { reportOfUpdate, statusOf } from '@pentapod/store/jobs/events';
import { countByReason } from '@pentapod/store/urls/counts';
import { findDownHosts } from '@pentapod/store/visits/clocks';
import { reportDeliveries } from '@pentapod/store/webhooks/deliveries';
import { activityOf } from '../activity/job-activity.ts';
import { waitsShownTo } from '../activity/waits.ts';
import { absentStages, BROWSER_FETCHER, needsBrowser } from '../broker/stages.ts';
import { changeReport } from '../changes/feed.ts';
import type { Context, Options } from '../context.ts';
import { extractionReport, type ExtractionReport } from '../extraction/report.ts';
import { jobWarnings } from '../warnings/job-warnings.ts';
import { requestedJob, type JobRequest } from './find.ts';
import { listingOf } from './list.ts';

const COUNT_BUDGET_MS = 150;
/** Adding up what rules have matched reads every page, and a large job's other figures need most of the second. */
const EXTRACTION_BUDGET_MS = { small: 500, large: 150 };
const LARGE_JOB_URLS = 200_000;

export interface DetailedStatus extends ListedJob, JobActivity {
  options: JobOptions;
  /** Oldest first. */
  updates: JobUpdate[];
  /** Whether the last of them is still being applied to the job's URLs. */
  updating: boolean;
  warnings: Warning[];
  /** For a job with rules, unless it is too large to add up quickly. */
  extraction: ExtractionReport | undefined;
  /** New rules have reached only some of its pages. */
  isExtracting: true | undefined;
  /** For a refresh that has ended. */
  changes: ChangeReport | undefined;
  waitingFor: typeof BROWSER_FETCHER | undefined;
  /** What the services are waiting for, if the job has not ended and there is anything. */
  waits: Wait[] | undefined;
  downHosts: DownHost[] | undefined;
  /** If it has queued any. */
  webhooks: DeliveryReport | undefined;
}

/** The broker could not be asked, so the status may lack `waitingFor`. */
export type StatusProgress = { type: 'broker-unknown'; cause: string };

const isLarge = ({ reasons }: JobDocument): boolean =>
  Object.values(reasons).reduce((sum, count) => sum + count, 0) > LARGE_JOB_URLS;

/** Counts an unfinished job afresh if that is quick. A large one keeps the scheduler's last count. */
export async function currentStatus(store: Store, job: JobDocument): Promise<JobStatus> {
  if (job.finishedAt || isLarge(job)) return statusOf(job);
  const reasons = await countByReason(store, job.run, COUNT_BUDGET_MS).catch(() => job.reasons);
  return statusOf({ ...job, reasons, counts: await countsWithCaptures(store, job.run, reasons) });
}

/** Only the broker knows whether anything takes the job's visits. */
async function waitsForBrowser(context: Context, job: JobDocument, options: Options<StatusProgress>): Promise<boolean> {
  if (!needsBrowser(job)) return false;
  if (context.servicesStopped) return true;
  try {
    const [broker, { promptly }] = await Promise.all([context.broker(), import('../broker/outages.ts')]);
    return (await promptly(absentStages(broker, job))).includes(BROWSER_FETCHER);
  } catch (error) {
    options.onProgress?.({ type: 'broker-unknown', cause: describeError(error) });
    return false;
  }
}

export async function jobStatus(
  context: Context,
  request: JobRequest,
  options: Options<StatusProgress> = {},
): Promise<DetailedStatus> {
  const { store, job } = await requestedJob(context, request);
  const [status, lacksBrowser, waits, downHosts] = await Promise.all([
    currentStatus(store, job),
    waitsForBrowser(context, job, options),
    job.finishedAt ? [] : waitsShownTo(store, context.caller),
    findDownHosts(store, job),
  ]);
  const [listing, activity, extraction, warnings, webhooks] = await Promise.all([
    listingOf(store, { ...job, counts: status.counts, reasons: status.reasons }),
    activityOf(store, job, status.counts, downHosts),
    extractionReport(store, job, EXTRACTION_BUDGET_MS[isLarge(job) && !job.finishedAt ? 'large' : 'small']).catch(
      () => undefined,
    ),
    jobWarnings(store, job, status),
    reportDeliveries(store, job.run),
  ]);
  const waitingFor = lacksBrowser ? BROWSER_FETCHER : undefined;
  return {
    ...listing,
    options: job.options,
    updates: job.updates?.map(reportOfUpdate) ?? [],
    updating: job.pendingUpdate !== undefined && !job.finishedAt,
    ...activity,
    warnings: [...activity.warnings, ...warnings],
    extraction,
    isExtracting: job.reapplying ? true : undefined,
    webhooks,
    changes: job.finishedAt ? await changeReport(store, job) : undefined,
    waitingFor,
    waits: waits.length > 0 ? waits : undefined,
    downHosts: downHosts.length > 0 ? downHosts : undefined,
  };
}
