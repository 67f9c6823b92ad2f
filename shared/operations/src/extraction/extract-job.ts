// Replaces an ended job's rules and records, from its stored pages.
import { Conflict } from '@pentapod/contracts/errors';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { PageDocument } from '@pentapod/store/pages/documents';
import {
  completeExtraction,
  isBeingDeleted,
  isStillExtracting,
  recordExtraction,
  type OperationLease,
} from '@pentapod/store/jobs/long-operations';
import { jobOfRun } from '@pentapod/store/jobs/lookups';
import { measureNewRecords, measureOldRecords } from '@pentapod/store/jobs/sizes';
import { digestOfRules, storeRecords, taskOf, type Task } from '@pentapod/store/records/page-records';
import { clearExtractions } from '@pentapod/store/records/records';
import { extractionTotals } from '@pentapod/store/records/totals';
import { countPagesToExtract, hasPagesOfOtherRules, scanPagesToExtract } from '@pentapod/store/results/records';
import type { Context, Options } from '../context.ts';
import { requestedJob } from '../jobs/find.ts';
import { underLease, type LeaseProgress } from '../long-operations/lease.ts';
import { reportOf, type ExtractionReport } from './report.ts';
import { rulesFor, type RulesRequest } from './rules.ts';

export type ExtractProgress = LeaseProgress | { type: 'pages'; done: number; of: number };

const overtaken = ({ _id: id }: JobDocument) =>
  new Conflict(`another command has changed or deleted job ${id} meanwhile`, { code: 'overtaken' });

async function replaceRecords(store: Store, task: Task, pages: PageDocument[]): Promise<void> {
  await clearExtractions(store, task.run, pages);
  // A page's parent row has to be there before it.
  for (const [, ofDepth] of [...Map.groupBy(pages, ({ depth }) => depth)].sort(([a], [b]) => a - b)) {
    const stored = ofDepth.map((page) => ({ page }));
    await storeRecords(store, task, stored);
  }
}

/** Each page says which rules its records come from, so a repeat does only what is left, and tries the failures again. */
async function applyRules(store: Store, job: JobDocument, lease: OperationLease, options: Options<ExtractProgress>) {
  const task = taskOf(job.run, rulesFor(job), job.options.maxDepth);
  const digest = digestOfRules(task.rules);
  const of = await countPagesToExtract(store, job.run, digest);
  await measureOldRecords(store, job);
  let done = 0;
  for await (const pages of scanPagesToExtract(store, job.run, digest)) {
    options.signal?.throwIfAborted();
    if (!(await isStillExtracting(store, lease, job))) return;
    await replaceRecords(store, task, pages);
    options.onProgress?.({ type: 'pages', done: (done += pages.length), of });
  }
  // A command of the first release takes no lease, and may have been at work with other rules.
  if (await hasPagesOfOtherRules(store, job.run, digest)) throw overtaken(job);
  await measureNewRecords(store, job);
  await completeExtraction(store, lease, job);
}

/** Carries out a re-extraction that is recorded on the job. It stops if other rules or a deletion replace it. */
export const finishExtraction = (
  store: Store,
  { run, reapplying }: Pick<JobDocument, 'run' | 'reapplying'>,
  options: Options<ExtractProgress>,
): Promise<void> =>
  underLease(store, run, options, {
    isWanted: (job) => !isBeingDeleted(job) && job.reapplying === reapplying,
    work: (job, lease) => applyRules(store, job, lease, options),
  });

/**
 * Once the rules are `recorded`, they are applied to every page even if the caller goes away. Until then the job's
 * records are a mixture, and cannot be exported.
 */
export async function extractJob(
  context: Context,
  request: RulesRequest,
  options: Options<ExtractProgress> = {},
): Promise<ExtractionReport> {
  const { store, job } = await requestedJob(context, request);
  const { _id: id, run } = job;
  const rules = rulesFor(job, request.rules);
  if (!job.finishedAt) throw new Conflict(`job ${id} has not ended; wait for it, or cancel it, to change its rules`);
  const digest = digestOfRules(rules);
  options.signal?.throwIfAborted();
  if (!(await recordExtraction(store, run, { rules, digest, by: context.caller.name }))) throw overtaken(job);
  options.onProgress?.({ type: 'recorded' });
  await finishExtraction(store, { run, reapplying: digest }, options);

  const after = await jobOfRun(store, run);
  if (!after || isBeingDeleted(after) || digestOfRules(rulesFor(after)) !== digest) throw overtaken(job);
  return reportOf(rules, await extractionTotals(store, run));
}
