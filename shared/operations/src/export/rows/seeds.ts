import { Conflict } from '@pentapod/contracts/errors';
import type { Reason, UrlState } from '@pentapod/contracts/reasons';
import type { Store } from '@pentapod/store/connect';
import type { SeedDocument } from '@pentapod/store/seeds/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { scanSeedMeta, scanSeeds } from '@pentapod/store/results/urls';
import { endOfChain, loadChains } from '../../redirect-chains.ts';

export interface SeedRow extends Pick<SeedDocument, 'url' | 'meta' | 'detail'> {
  state: UrlState;
  reason: Reason;
  status?: number;
  /** Where the seed's redirects end. Absent unless the seed was fetched. */
  finalUrl?: string;
  /** The entries of the seed's own URL, and of the one at which its redirects end. */
  start?: UrlDocument;
  end?: UrlDocument;
}

/** As many as a spreadsheet has. */
const MAX_COLUMNS = 16_384;

function rowOf(seed: SeedDocument, urls: Map<string, UrlDocument>): SeedRow {
  const { url, meta } = seed;
  if (seed.reason) return { url, meta, state: 'skipped', reason: seed.reason, detail: seed.detail };
  const own = urls.get(seed.urlId ?? '');
  if (!own) return { url, meta, state: 'pending', reason: 'queued' };
  const end = endOfChain(urls, own._id)?.end ?? own;
  const { state, reason, detail, status } = own;
  return {
    url,
    meta,
    state,
    reason,
    detail,
    status,
    start: own,
    end,
    finalUrl:
      state === 'fetched' || (reason === 'mirror' && end.state === 'fetched') ? (end.redirectTo ?? end.url) : undefined,
  };
}

/** One row per seed given, in the order given. */
export async function* seedRows(store: Store, run: string): AsyncGenerator<SeedRow> {
  for await (const seeds of scanSeeds(store, run)) {
    const urls = await loadChains(
      store,
      seeds.flatMap((seed) => seed.urlId ?? []),
    );
    for (const seed of seeds) yield rowOf(seed, urls);
  }
}

/** The names in the seeds' `meta`, in the order in which they first appear. */
export async function seedColumns(store: Store, run: string): Promise<string[]> {
  const names = new Set<string>();
  for await (const seeds of scanSeedMeta(store, run)) {
    for (const { meta } of seeds) for (const name of Object.keys(meta ?? {})) names.add(name);
    if (names.size > MAX_COLUMNS) throw new Conflict(`the seeds have more than ${MAX_COLUMNS} different columns`);
  }
  return [...names];
}
