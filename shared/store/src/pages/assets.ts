import type { Store } from '../connect.ts';
import type { AssetDocument } from './documents.ts';
import { scan } from '../results/scan.ts';
import { saveBodies, type NewBody } from './bodies.ts';

export interface NewAsset {
  asset: AssetDocument;
  body: NewBody;
}

/** If an asset comes twice the later copy stands, as its references do. */
export async function saveAssets(store: Store, entries: NewAsset[]): Promise<void> {
  if (entries.length === 0) return;
  const holders = entries.map(({ asset, body }) => ({ asset, page: { ...asset, ofAsset: true as const }, body }));
  await saveBodies(store, holders);
  for (const { asset, page } of holders) asset.bodyRun = page.bodyRun;
  await store.assets.bulkWrite(
    entries.map(({ asset }) => ({ replaceOne: { filter: { _id: asset._id }, replacement: asset, upsert: true } })),
  );
}

export const scanAssets = (store: Store, run: string) => scan(store, store.assets, { run });

export const findAssets = (store: Store, ids: string[]): Promise<AssetDocument[]> =>
  store.assets.find({ _id: { $in: ids } }).toArray();
