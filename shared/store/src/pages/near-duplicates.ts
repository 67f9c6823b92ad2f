// The index that a job with `nearDuplicates` looks its pages up in. Both kinds of `_id` start with the run.
import { FORMAT } from '@pentapod/contracts/version';
import { BAND_SIZE, markCopies, placesByBand, type SketchIndex } from '@pentapod/documents/near-duplicates/marking';
import type { Sketch } from '@pentapod/documents/near-duplicates/sketch';
import type { Store } from '../connect.ts';
import type { PageDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';

const TIME_DIGITS = 9;

const placeOf = ({ _id, fetchedAt }: Pick<PageDocument, '_id' | 'fetchedAt'>): string =>
  fetchedAt.getTime().toString(36).padStart(TIME_DIGITS, '0') + _id;

const pageAt = (place: string): string => place.slice(TIME_DIGITS);

function packed(hashes: Uint32Array): Buffer {
  const bytes = Buffer.alloc(4 * hashes.length);
  hashes.forEach((value, index) => bytes.writeUInt32LE(value, 4 * index));
  return bytes;
}

function unpacked(bytes: Uint8Array): Uint32Array {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  return new Uint32Array(bytes.length / 4).map((_, index) => view.getUint32(4 * index, true));
}

function earliestWith(places: string[]) {
  const input = { $setUnion: [{ $ifNull: ['$places', []] }, { $literal: places }] };
  return { $slice: [{ $sortArray: { input, sortBy: 1 } }, BAND_SIZE] };
}

function indexOf(store: Store, run: string): SketchIndex {
  const withKeys = (keys: string[]) => ({ _id: { $in: keys.map((key) => idInRun(run, key)) } });
  const keyOf = (id: string) => id.slice(idInRun(run, '').length);
  return {
    async placesIn(bands) {
      const found = await store.bands.find(withKeys(bands)).toArray();
      return new Map(found.map(({ _id, places }) => [keyOf(_id), places]));
    },

    async sketchesAt(places) {
      const found = await store.sketches.find(withKeys(places)).toArray();
      return found.map(({ _id, hashes, headline, digest }) => ({
        place: keyOf(_id),
        sketch: { hashes: unpacked(hashes), headline, digest },
      }));
    },

    async file(entries) {
      // First, so that no band names a place that has no sketch.
      await insertNew(
        store.sketches,
        entries.map(({ place, sketch }) => ({
          _id: idInRun(run, place),
          v: FORMAT,
          ...sketch,
          hashes: packed(sketch.hashes),
        })),
      );
      // Most bands are new, and an insert costs less than an update.
      const bands = [...placesByBand(entries)].map(([band, places]) => ({
        _id: idInRun(run, band),
        v: FORMAT,
        places: places.slice(0, BAND_SIZE),
      }));
      const updates = (await insertNew(store.bands, bands)).map(({ _id, places }) => ({
        updateOne: { filter: { _id }, update: [{ $set: { places: earliestWith(places) } }] },
      }));
      if (updates.length > 0) await store.bands.bulkWrite(updates, { ordered: false });
    },

    async unmarked(places) {
      const pages = await store.pages
        .find({ _id: { $in: places.map(pageAt) }, nearDuplicateOf: { $exists: false } })
        .project<Pick<PageDocument, '_id' | 'fetchedAt' | 'url'>>({ fetchedAt: 1, url: 1 })
        .toArray();
      return new Map(pages.map((page) => [placeOf(page), page.url]));
    },

    async mark(originals) {
      const updates = [...originals].map(([place, nearDuplicateOf]) => ({
        updateOne: {
          filter: { _id: pageAt(place), nearDuplicateOf: { $exists: false } },
          update: { $set: { nearDuplicateOf } },
        },
      }));
      await store.pages.bulkWrite(updates, { ordered: false });
    },
  };
}

/**
 * Takes pages as they are stored. An exact duplicate is left out: if its original were marked as a copy of it,
 * an export without duplicates would have neither.
 */
export async function markNearDuplicates(
  store: Store,
  saved: { page: PageDocument; sketch?: Sketch | undefined }[],
): Promise<void> {
  const entries = saved.flatMap(({ page, sketch }) =>
    sketch && page.duplicateOf === null && page.nearDuplicateOf === undefined
      ? { run: page.run, place: placeOf(page), sketch }
      : [],
  );
  const byRun = Map.groupBy(entries, ({ run }) => run);
  await Promise.all([...byRun].map(([run, batch]) => markCopies(indexOf(store, run), batch)));
}
