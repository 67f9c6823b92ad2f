// Three tiers answer whether a run has seen a URL. Only the last, MongoDB's index on `_id`, is trusted to say no.
import { hash } from 'node:crypto';
import type { Settings } from '@pentapod/runtime/settings';
import type { Store } from '@pentapod/store/connect';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import type { Outlink } from '@pentapod/rules/links/outlinks';
import type { LiveRun } from '@pentapod/store/jobs/live-runs';
import { BloomFilter } from './bloom-filter.ts';
import { LinkCache } from './link-cache.ts';
import { seenChecks } from '../metrics.ts';
import { findKnown, insertUrls, type Known } from '@pentapod/store/urls/links';

/** A refused insert costs about as much as this many lookups. */
const LOOKUPS_PER_REFUSAL = 8;

/** Of the link as written, which spares a repeated link even its parsing. */
export const fingerprintOf = ({ run, optionsVersion = 0 }: LiveRun, { kind, link }: Outlink): string =>
  hash('sha256', `${run} ${optionsVersion} ${kind} ${link}`, 'binary');

export interface Stored {
  inserted: UrlDocument[];
  known: Map<string, Known>;
}

function count(tier: 'cache' | 'filter' | 'database', hits: number, misses: number): void {
  seenChecks.inc({ tier, result: 'hit' }, hits);
  seenChecks.inc({ tier, result: 'miss' }, misses);
}

export class SeenCheck {
  readonly #store: Store;
  readonly #cache: LinkCache;
  readonly #filter: BloomFilter;
  /** The filter knows nothing of what another replica, or this one before a restart, has stored. */
  #trustsFilter = true;

  constructor(store: Store, settings: Pick<Settings, 'seenCacheUrls' | 'seenFilterUrls'>) {
    this.#store = store;
    this.#cache = new LinkCache(settings.seenCacheUrls);
    this.#filter = new BloomFilter(settings.seenFilterUrls);
  }

  cachedDepth(fingerprint: string): number | undefined {
    return this.#cache.get(fingerprint);
  }

  countCacheChecks(hits: number, misses: number): void {
    count('cache', hits, misses);
  }

  /** Only once the URL's write is acknowledged: one that was remembered sooner could be lost for good. */
  remember(fingerprint: string, depth: number): void {
    this.#cache.set(fingerprint, depth);
  }

  /** For URLs that were stored some other way. */
  note(ids: string[]): void {
    for (const id of ids) this.#filter.add(id);
  }

  /** Inserts a document for each id that is new, and returns what is stored for the others. */
  async store(ids: string[], documentsOf: (fresh: string[]) => Promise<UrlDocument[]>): Promise<Stored> {
    const { maybeSeen = [], unseen = [] } = Object.groupBy(ids, (id) =>
      this.#filter.add(id) ? 'maybeSeen' : 'unseen',
    );
    const asked = this.#trustsFilter ? maybeSeen : ids;
    const known = await findKnown(this.#store, asked);
    const documents = await documentsOf(ids.filter((id) => !known.has(id)));
    const refused = await insertUrls(this.#store, documents);
    for (const [id, entry] of await findKnown(this.#store, [...refused])) known.set(id, entry);
    // Another judge's insert may not be readable yet. An infinite depth has the caller try to lower it in any case.
    for (const id of refused) if (!known.has(id)) known.set(id, { depth: Infinity, reason: 'queued' });

    const spared = ids.length - asked.length - refused.difference(new Set(asked)).size;
    count('filter', spared, ids.length - spared);
    count('database', known.size, ids.length - spared - known.size);
    const mistakes = unseen.filter((id) => known.has(id)).length;
    if (unseen.length > 0) this.#trustsFilter = mistakes * LOOKUPS_PER_REFUSAL <= unseen.length;
    return { inserted: documents.filter(({ _id }) => !refused.has(_id)), known };
  }
}
