import { isDeepStrictEqual } from 'node:util';
import { Conflict } from '@pentapod/contracts/errors';
import { contentOptionsOf } from '@pentapod/contracts/jobs/content-spec';
import { unlessAborted } from '@pentapod/runtime/time';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { isBeingDeleted } from '@pentapod/store/jobs/long-operations';
import { jobOfRun } from '@pentapod/store/jobs/lookups';
import type { Context, Options } from '../context.ts';
import { requestedJob, type JobRequest } from '../jobs/find.ts';
import { spreadColumns, type Column } from './columns.ts';
import { gzipped } from './formats/gzip.ts';
import { formats, type Chunks, type FolderEntry, type Format, type Output } from './formats/index.ts';
import { kindOf, namedColumns, plannedRules, rowKindFor, type ExportPlan } from './plan.ts';
import type { RowKindName, Source } from './rows/index.ts';
import type { ExportWarning } from './warnings.ts';

export interface ExportJobRequest extends JobRequest, Partial<Pick<Output, 'gzip' | 'filename' | 'escape'>> {
  /** From `planExport`. */
  plan: ExportPlan;
}

/** `row` comes for every row, so it should cost little. */
export type ExportProgress = { type: 'row' } | ExportWarning;

/** A stream, or a folder's files. Nothing is read until they are asked for. If anything is missing, they end in an error. */
type Contents = { chunks: Chunks } | { entries: AsyncIterable<FolderEntry> };

export type Export = Contents & ExportFacts;

interface ExportFacts {
  /** Before compression. */
  mediaType: string;
  /** What one row is called. */
  noun: string;
  /** Where that is known beforehand. */
  expectedRows: number | undefined;
  /** If not, a later export may have more. */
  jobHasEnded: boolean;
}

function refuseIfDeleted(job: JobDocument | null): asserts job {
  if (!job || isBeingDeleted(job)) throw new Conflict('the job is being deleted', { code: 'being-deleted' });
}

async function columnsFor(
  source: Source,
  what: RowKindName,
  { fields, join }: ExportPlan,
  flat: boolean,
): Promise<Column[]> {
  const kind = kindOf(what, join);
  // Learning the inner names takes a look at every seed, so it is done only when they matter.
  const inner = ((flat || fields) && (await kind.innerNames?.(source))) || {};
  const columns = namedColumns(what, fields ?? kind.usualFields(source.job.options, flat, source.changes), inner, join);
  const spread = flat ? spreadColumns(columns, inner) : columns;
  return spread.length > 0 ? spread : columns;
}

/** Rows that were deleted or replaced under the export would be missing without a sign. */
async function refuseIfOvertaken(store: Store, before: JobDocument, what: RowKindName): Promise<void> {
  const job = await jobOfRun(store, before.run);
  refuseIfDeleted(job);
  if (what === 'records' && (job.reapplying || !isDeepStrictEqual(job.options.extract, before.options.extract))) {
    const message = `new rules were applied to job ${job._id} during the export; export it again`;
    throw new Conflict(message, { code: 'being-extracted' });
  }
}

async function contentsOf(
  source: Source,
  what: RowKindName,
  plan: ExportPlan,
  output: Output,
  checkAtEnd: () => Promise<void>,
): Promise<Contents> {
  async function* checked<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    yield* items;
    await checkAtEnd();
  }

  const format: Format = formats[plan.format];
  if (format.holds === 'folder') return { entries: checked(await format.write(source, output)) };
  if (format.holds === 'pages') return { chunks: checked(await format.write(source, output)) };
  const { flat } = format;
  const columns = await columnsFor(source, what, plan, flat);
  const kind = kindOf(what, plan.join);
  const rows = await kind.read(source, { fields: columns.map(({ field }) => field), flat, warn: output.warn });
  const chunks = checked(await format.write(output.counted(rows), columns, output, source));
  return { chunks: output.gzip ? gzipped(chunks) : chunks };
}

/** A job's results as a stream. A request that cannot be met is refused before the stream is returned. */
export async function exportJob(
  context: Context,
  request: ExportJobRequest,
  { signal, onProgress = () => {} }: Options<ExportProgress> = {},
): Promise<Export> {
  const { plan, gzip = false, filename, escape } = request;
  const { distinct, changes } = plan;
  const { store, job } = await requestedJob(context, request);
  refuseIfDeleted(job);
  const what = rowKindFor(plan, job.options);
  const extract = plannedRules(plan, job.options.extract);

  async function* counted<Item>(items: AsyncIterable<Item>): AsyncGenerator<Item> {
    for await (const item of items) {
      signal?.throwIfAborted();
      onProgress({ type: 'row' });
      yield item;
    }
  }

  const source: Source = {
    store,
    job: extract ? { ...job, options: { ...job.options, extract } } : job,
    ruleNames: plan.rules,
    signal,
    run: job.run,
    distinct,
    changes,
    content: contentOptionsOf(job, plan.content),
  };
  const output = { gzip, filename, escape, counted, warn: onProgress };
  const checkAtEnd = () => refuseIfOvertaken(store, job, what);
  return {
    ...(await unlessAborted(contentsOf(source, what, plan, output, checkAtEnd), signal)),
    mediaType: formats[plan.format].mediaType,
    noun: kindOf(what, plan.join).noun,
    expectedRows: what === 'pages' && job.finishedAt && !distinct && !changes ? job.counts.pages : undefined,
    jobHasEnded: job.finishedAt !== null,
  };
}
