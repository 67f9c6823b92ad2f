// One row for each seed, with the best value of each field from its pages.
import type { Value } from '@pentapod/contracts/extraction';
import { ruleName, type Rule } from '@pentapod/contracts/jobs/extract-spec';
import { urlId } from '@pentapod/rules/url-id';
import type { RecordDocument } from '@pentapod/store/records/documents';
import { findSelectedPages } from '@pentapod/store/results/pages';
import { recordsInOrder, scanRecordsOfSeeds } from '@pentapod/store/results/records';
import { findUrls } from '@pentapod/store/results/urls';
import { endOfChain, loadChains, pageIdOf } from '../../redirect-chains.ts';
import type { Source, Wanted } from '../rows/index.ts';
import { appliedRules } from '../rows/records.ts';
import { seedRows, type SeedRow } from '../rows/seeds.ts';
import { inBatches } from '../rows/streams.ts';
import { emptyData, extractionFailures, hasValue, isUnreadNumber, NO_MATCH } from './values.ts';

/** Compared from the left, and the lower is the better. */
type Rank = (number | string)[];

/** The best value so far of each field of one seed. */
type Choices = Map<string, { value: Value; url: string; rank: Rank }>;

/** The page at which a seed's redirects end counts as nearer than any other. */
const OWN_PAGE_DEPTH = -1;

function isBetter(rank: Rank, other: Rank): boolean {
  const at = rank.findIndex((part, index) => part !== other[index]);
  return (rank[at] ?? 0) < (other[at] ?? 0);
}

/** Nothing in the rank depends on the order in which pages were fetched, so two crawls of a site agree. */
function offer(choices: Choices | undefined, record: RecordDocument, depth: number, rules: Rule[]): void {
  const { url, capture, row, data } = record;
  const ruleIndex = rules.findIndex((rule, index) => ruleName(rule, index) === record.rule);
  if (ruleIndex < 0) return;
  for (const [field, value] of Object.entries(data)) {
    if (!hasValue(value)) continue;
    const rank = [
      Number(isUnreadNumber(rules[ruleIndex]?.fields[field], value)),
      ruleIndex,
      depth,
      url.length,
      url,
      capture,
      row,
    ];
    const held = choices?.get(field);
    if (!held || isBetter(rank, held.rank)) choices?.set(field, { value, url, rank });
  }
}

/**
 * For each seed, what its pages have as their `seed`. Where several seeds lead to one page, as a company's old and
 * new domain do, the site's pages name only one of them, and count for all.
 */
async function namesOnPages({ store, run }: Source, seeds: SeedRow[]): Promise<Set<string>[]> {
  const pageIds = seeds.map(({ end }) => pageIdOf(end));
  const entries = await findUrls(
    store,
    pageIds.filter((id) => id !== undefined),
  );
  const holders = new Map(entries.map(({ _id, seed }) => [_id, seed]));
  const idOf = (seed: string) => urlId(run, new URL(seed));
  const candidates = seeds.map(({ start, end }, slot) =>
    [end?.seed, holders.get(pageIds[slot] ?? '')]
      .filter((name) => name !== undefined)
      .filter((name) => name !== start?.seed),
  );
  const chains = await loadChains(store, candidates.flat().map(idOf));
  return seeds.map(({ start }, slot) => {
    const leadsToSamePage = (name: string) => pageIdOf(endOfChain(chains, idOf(name))?.end) === pageIds[slot];
    const others = pageIds[slot] ? (candidates[slot] ?? []).filter(leadsToSamePage) : [];
    return new Set(start ? [start.seed, ...others] : []);
  });
}

async function choose(source: Source, seeds: SeedRow[], rules: Rule[]): Promise<Choices[]> {
  const { store, run } = source;
  const choices = seeds.map((): Choices => new Map());
  const ownPages = seeds.map(({ end }) => pageIdOf(end));
  for await (const record of recordsInOrder(store, run, ownPages))
    offer(choices[record.slot], record, OWN_PAGE_DEPTH, rules);

  const names = await namesOnPages(source, seeds);
  const slotsByName = Map.groupBy(
    names.flatMap((ofSeed, slot) => [...ofSeed].map((name) => ({ name, slot }))),
    ({ name }) => name,
  );
  for await (const records of scanRecordsOfSeeds(store, run, [...slotsByName.keys()])) {
    source.signal?.throwIfAborted();
    const pages = await findSelectedPages(store, { run }, [...new Set(records.map(({ page }) => page))], ['depth']);
    const depths = new Map(pages.map(({ _id, depth }) => [_id, depth]));
    for (const record of records) {
      for (const { slot } of slotsByName.get(record.seed) ?? [])
        offer(choices[slot], record, depths.get(record.page) ?? Infinity, rules);
    }
  }
  return choices;
}

async function* joined(source: Source, rules: Rule[], warn: Wanted['warn']): AsyncGenerator<object> {
  const empty = emptyData(rules);
  let blank = 0;
  for await (const seeds of inBatches(seedRows(source.store, source.run))) {
    const choices = await choose(source, seeds, rules);
    const fruitless = seeds.flatMap(({ end }, slot) => (choices[slot]?.size ? [] : (pageIdOf(end) ?? [])));
    const failures = await extractionFailures(source, fruitless);
    for (const [slot, seed] of seeds.entries()) {
      const chosen = [...(choices[slot] ?? [])];
      const [last, page] = [seed.end ?? seed, pageIdOf(seed.end)];
      const whyNone = page ? (failures.get(page) ?? NO_MATCH) : last.reason;
      if (chosen.length === 0) blank++;
      yield {
        url: seed.url,
        meta: seed.meta,
        data: { ...empty, ...Object.fromEntries(chosen.map(([field, { value }]) => [field, value])) },
        reason: chosen.length > 0 ? null : whyNone,
        finalUrl: seed.finalUrl,
        status: last.status,
        detail: last.detail,
        sources: Object.fromEntries(chosen.map(([field, { url }]) => [field, url])),
      };
    }
  }
  if (blank > 0) warn({ type: 'unjoined-rows', join: 'seed', count: blank });
}

export const rowsBySeed = (source: Source, warn: Wanted['warn']): AsyncGenerator<object> =>
  joined(source, appliedRules(source.job), warn);
