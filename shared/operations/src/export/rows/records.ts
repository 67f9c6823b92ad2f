// A job's records in the order of export: those of the seeds as they were listed, then the other pages' as stored.
import { Conflict } from '@pentapod/contracts/errors';
import type { Rule } from '@pentapod/contracts/jobs/extract-spec';
import { urlId } from '@pentapod/rules/url-id';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { RecordDocument } from '@pentapod/store/records/documents';
import type { SeedDocument } from '@pentapod/store/seeds/documents';
import { findSelectedPages, scanFirstCaptures } from '@pentapod/store/results/pages';
import { recordsInOrder, type RecordChoice } from '@pentapod/store/results/records';
import { findSeedMeta } from '@pentapod/store/results/urls';
import { rulesFor } from '../../extraction/rules.ts';
import { pageIdOf } from '../../redirect-chains.ts';
import { IdSet } from './id-set.ts';
import type { Source, Wanted } from './index.ts';
import { seedColumns, seedRows, type SeedRow } from './seeds.ts';
import { inBatches } from './streams.ts';

export interface RecordRow extends Pick<RecordDocument, 'url' | 'capture' | 'parent' | 'seed' | 'data' | 'linkIds'> {
  /** These three are null in a blank row. */
  page: string | null;
  rule: string | null;
  row: number | null;
  meta: SeedDocument['meta'] | null;
}

interface WantedRecords extends Omit<Wanted, 'fields'> {
  only?: RecordChoice;
}

/** Throws unless the job has rules, and all its records come from them. */
export function appliedRules(job: JobDocument): Rule[] {
  const rules = rulesFor(job);
  if (job.reapplying)
    throw new Conflict(`new rules have reached only some pages of job ${job._id}`, { code: 'being-extracted' });
  return rules;
}

function rowOf(record: RecordDocument, seed: string, meta: SeedDocument['meta']): RecordRow {
  const { page, url, capture, rule, row, parent, data, linkIds } = record;
  return { page, url, capture, rule, row, parent, seed, meta: meta ?? null, data, linkIds };
}

function blankRow({ url, meta }: SeedRow): RecordRow {
  return { page: null, url, capture: 0, rule: null, row: null, parent: null, seed: url, meta: meta ?? null, data: {} };
}

/** Goes by the seeds and not by the pages, so that each seed has its own `meta` whatever page it shares. */
async function* rowsOfSeeds(
  store: Store,
  run: string,
  covered: IdSet,
  blanks: boolean,
  only?: RecordChoice,
): AsyncGenerator<RecordRow> {
  for await (const seeds of inBatches(seedRows(store, run))) {
    const ids = seeds.map(({ end }) => pageIdOf(end));
    for (const id of ids) if (id) covered.add(id);
    let next = 0;
    for await (const record of recordsInOrder(store, run, ids, only)) {
      if (blanks) yield* seeds.slice(next, record.slot).map(blankRow);
      next = record.slot + 1;
      const seed = seeds[record.slot];
      if (seed) yield rowOf(record, seed.url, seed.meta);
    }
    if (blanks) yield* seeds.slice(next).map(blankRow);
  }
}

/** By the seeds' URLs. */
export async function metaOfSeeds(
  store: Store,
  run: string,
  urls: string[],
): Promise<Map<string, SeedDocument['meta']>> {
  const ids = new Map([...new Set(urls)].map((url) => [url, urlId(run, new URL(url))]));
  const byId = await findSeedMeta(store, [...ids.values()]);
  return new Map([...ids].map(([url, id]) => [url, byId.get(id)]));
}

async function* rowsOfOtherPages(
  store: Store,
  run: string,
  covered: IdSet,
  only?: RecordChoice,
): AsyncGenerator<RecordRow> {
  for await (const batch of scanFirstCaptures(store, run, ['seed'])) {
    const pages = batch.filter(({ _id }) => !covered.has(_id));
    if (pages.length === 0) continue;
    const [ids, seeds] = [pages.map(({ _id }) => _id), pages.map(({ seed }) => seed)];
    const meta = await metaOfSeeds(store, run, seeds);
    for await (const record of recordsInOrder(store, run, ids, only))
      yield rowOf(record, record.seed, meta.get(record.seed));
  }
}

/** In a flat file, a seed of a list job that has no record gets a row with no data, so that the list stays whole. */
async function* allRows({ store, job }: Source, { flat, warn, only }: WantedRecords): AsyncGenerator<RecordRow> {
  const covered = new IdSet();
  let blank = 0;
  for await (const row of rowsOfSeeds(store, job.run, covered, flat && job.options.maxDepth === 0, only)) {
    if (row.rule === null) blank++;
    yield row;
  }
  yield* rowsOfOtherPages(store, job.run, covered, only);
  if (blank > 0) warn({ type: 'blank-rows', count: blank });
}

async function* ofSelectedPages(source: Source, all: AsyncIterable<RecordRow>): AsyncGenerator<RecordRow> {
  for await (const rows of inBatches(all)) {
    const ids = rows.flatMap(({ page }) => page ?? []);
    const selected = new Set<string | null>((await findSelectedPages(source.store, source, ids)).map(({ _id }) => _id));
    yield* rows.filter(({ page }) => selected.has(page));
  }
}

export function recordRows(source: Source, wanted: WantedRecords): AsyncGenerator<RecordRow> {
  appliedRules(source.job);
  const only = wanted.only ?? (source.ruleNames && { rules: source.ruleNames, withLinks: false });
  if (!source.distinct && !source.changes) return allRows(source, { ...wanted, only });
  return ofSelectedPages(source, allRows(source, { ...wanted, only, flat: false }));
}

/** The seeds' own columns and the rules' fields, each in the order in which they first appear. */
export async function recordColumns({ store, job }: Source): Promise<{ meta: string[]; data: string[] }> {
  const data = new Set(appliedRules(job).flatMap(({ fields }) => Object.keys(fields)));
  return { meta: await seedColumns(store, job.run), data: [...data] };
}
