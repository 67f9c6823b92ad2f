import { verdict } from '@pentapod/contracts/reasons';
import { hostOf } from '@pentapod/contracts/url-identity';
import { FORMAT } from '@pentapod/contracts/version';
import type { Seed } from '@pentapod/rules/intake/validate';
import { orderOf, standing } from '@pentapod/rules/orders/index';
import { keysOfSeed, type ScopeMatch } from '@pentapod/rules/scope/scope';
import { urlId } from '@pentapod/rules/url-id';
import { batchesOf } from '../batches.ts';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { SeedDocument } from './documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { heldForBudget } from '../history/on-budget.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun, idsOfRun } from '../schema.ts';
import { saveScopes } from './scopes.ts';

export const SEEDS_AT_ONCE = 2000;

export interface SavedSeeds {
  /** One for each usable seed. */
  urls: UrlDocument[];
  /** How many of them the run did not have yet. */
  added: number;
  /** Of the seeds that have a priority. */
  priorities: JobDocument['firstHosts'];
}

/** Sorts in the order in which the seeds were given. */
const seedId = (run: string, part: number, index: number): string =>
  idInRun(run, `${String(part).padStart(4, '0')}.${String(index).padStart(8, '0')}`);

/** Stores an entry for each seed given, the scope that the seeds span, and their URLs. Seeds pass no rule. */
export async function saveSeeds(
  store: Store,
  ofJob: JobDocument,
  given: Seed[],
  { part, offset }: { part: number; offset: number },
): Promise<SavedSeeds> {
  const { _id: job, run, options } = ofJob;
  const order = orderOf(options);
  const seeds: SeedDocument[] = [];
  const scopes = new Map<string, ScopeMatch>();
  const urls: UrlDocument[] = [];
  const priorities: SavedSeeds['priorities'] = [];
  for (const [index, seed] of given.entries()) {
    const { url, meta, priority } = seed;
    const entry = { _id: seedId(run, part, offset + index), v: FORMAT, run, url, meta, priority };
    if (!seed.usable) {
      seeds.push({ ...entry, reason: seed.reason, detail: seed.detail });
      continue;
    }
    const parsed = new URL(url);
    const [_id, host] = [urlId(run, parsed), hostOf(parsed)];
    const { schemeGuessed } = seed;
    seeds.push({ ...entry, urlId: _id, schemeGuessed });
    const lineage = { depth: 0, ...standing(order, order.seedScore(priority ?? 0), 0), seed: url, referrer: null };
    urls.push({ _id, v: FORMAT, run, job, host, url, ...verdict('queued'), ...lineage, schemeGuessed });
    if (priority) priorities.push({ host, priority });
    for (const key of keysOfSeed(parsed, options.scope)) if (!scopes.has(key)) scopes.set(key, { key, seed: url });
  }
  const [repeated] = await Promise.all([
    insertNew(store.urls, heldForBudget(ofJob, urls)),
    insertNew(store.seeds, seeds),
    saveScopes(store, run, [...scopes.values()]),
  ]);
  return { urls, added: urls.length - repeated.length, priorities };
}

const asGiven = ({ url, meta, priority, schemeGuessed, reason, detail = '' }: SeedDocument): Seed =>
  reason
    ? { usable: false, url, meta, priority, reason, detail }
    : { usable: true, url, meta, priority, schemeGuessed };

/** For a refresh that names none of its own. */
export async function* seedsOfRun(store: Store, run: string): AsyncGenerator<Seed[]> {
  const cursor = store.seeds.find(idsOfRun(run), { sort: { _id: 1 }, batchSize: SEEDS_AT_ONCE });
  for await (const seeds of batchesOf(cursor)) yield seeds.map(asGiven);
}
