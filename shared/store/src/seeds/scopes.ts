// The hosts, domains or folders that a run's seeds bring into scope, each under a key.
import { FORMAT } from '@pentapod/contracts/version';
import { scopeMayGrow } from '@pentapod/rules/links/verdicts';
import { candidateKeys, type ScopeMatch } from '@pentapod/rules/scope/scope';
import { LRUCache } from 'lru-cache';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { ScopeDocument } from './documents.ts';
import { gathered } from '../gather.ts';
import { insertNew } from '../insert-new.ts';
import type { LiveRun } from '../jobs/live-runs.ts';
import { idInRun, idsOfRun } from '../schema.ts';

const CACHE_BYTES = 16 * 1024 * 1024;
const KEYS_AT_ONCE = 2000;
const SMALL_SCOPE_KEYS = 1000;
const ABSENT = '';

/** A key stays with the first seed that brought it. */
export async function saveScopes(store: Store, run: string, scopes: ScopeMatch[]): Promise<void> {
  const documents = scopes.map(({ key, seed }) => ({ _id: idInRun(run, key), v: FORMAT, seed }));
  await insertNew(store.scopes, documents);
}

type SeedsByKey = Map<string, string>;

const bytesOf = (seed: string, key: string): number => 150 + seed.length + key.length;
const cacheKey = ({ run, optionsVersion = 0 }: LiveRun, key = ''): string => `${run} ${optionsVersion} ${key}`;

/** The keys of several runs, unless they are too many for all of the runs to be sure to have small scopes. */
const findFewKeys = gathered(async (store: Store, runs: string[]) => {
  const limit = SMALL_SCOPE_KEYS + 1;
  const found = await store.scopes.find({ $or: runs.map(idsOfRun) }, { limit, batchSize: limit + 1 }).toArray();
  return found.length < limit ? found : undefined;
});

function keysIn(run: string, scopes: ScopeDocument[]): [key: string, seed: string][] {
  const prefix = idInRun(run, '');
  return scopes.filter(({ _id }) => _id.startsWith(prefix)).map(({ _id, seed }) => [_id.slice(prefix.length), seed]);
}

/** Looks up scope keys. That a key is absent is cached too, unless the job may yet gain it. */
export class ScopeIndex {
  readonly #store: Store;
  readonly #keys = new LRUCache<string, string>({ maxSize: CACHE_BYTES, sizeCalculation: bytesOf });
  /** All of a run's keys, or false if it has too many. Links to ever new hosts then need no query. */
  readonly #smallScopes = new LRUCache<string, SeedsByKey | false>({
    maxSize: CACHE_BYTES,
    sizeCalculation: (seeds) => [...(seeds || [])].reduce((sum, [key, seed]) => sum + bytesOf(seed, key), 500),
  });

  constructor(store: Store) {
    this.#store = store;
  }

  /** For each URL, the best of the run's keys that covers it. */
  async match(job: LiveRun, urls: URL[]): Promise<(ScopeMatch | undefined)[]> {
    if (urls.length === 0) return [];
    const candidates = urls.map((url) => candidateKeys(url, job.options.scope));
    const isComplete = job.state !== 'receiving' && !scopeMayGrow(job.options);
    const seeds =
      (isComplete && (await this.#smallScope(job))) ||
      (await this.#lookUp(job, new Set(candidates.flat()), isComplete));
    return candidates.map((keys) => {
      const key = keys.find((candidate) => seeds.has(candidate));
      return key === undefined ? undefined : { key, seed: seeds.get(key) ?? ABSENT };
    });
  }

  async #smallScope(job: LiveRun): Promise<SeedsByKey | false> {
    const cached = this.#smallScopes.get(cacheKey(job));
    if (cached !== undefined) return cached;
    const few = await findFewKeys(this.#store, job.run);
    const found = few ? keysIn(job.run, few) : await this.#find(job.run, idsOfRun(job.run), SMALL_SCOPE_KEYS + 1);
    const seeds = found.length <= SMALL_SCOPE_KEYS && new Map(found);
    this.#smallScopes.set(cacheKey(job), seeds);
    return seeds;
  }

  async #lookUp(job: LiveRun, keys: Set<string>, isComplete: boolean): Promise<SeedsByKey> {
    const seeds: SeedsByKey = new Map();
    const unknown: string[] = [];
    for (const key of keys) {
      const seed = this.#keys.get(cacheKey(job, key));
      if (seed === undefined) unknown.push(key);
      else if (seed !== ABSENT) seeds.set(key, seed);
    }
    for (let start = 0; start < unknown.length; start += KEYS_AT_ONCE) {
      const ids = unknown.slice(start, start + KEYS_AT_ONCE).map((key) => idInRun(job.run, key));
      for (const [key, seed] of await this.#find(job.run, { _id: { $in: ids } }, ids.length)) seeds.set(key, seed);
    }
    for (const key of unknown)
      if (isComplete || seeds.has(key)) this.#keys.set(cacheKey(job, key), seeds.get(key) ?? ABSENT);
    return seeds;
  }

  async #find(run: string, filter: Filter<ScopeDocument>, limit: number): Promise<[key: string, seed: string][]> {
    return keysIn(run, await this.#store.scopes.find(filter, { limit, batchSize: limit + 1 }).toArray());
  }
}
