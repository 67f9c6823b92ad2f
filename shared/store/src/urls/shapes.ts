// How often, and at which URLs, a run has met one and the same page. The rules for traps read it.
import { hash } from 'node:crypto';
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import type { ShapeDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';

export const shapeId = (run: string, key: string): string =>
  idInRun(run, hash('sha256', key, 'base64url').slice(0, 22));

/** Counts each page under its shape, and adds its URL unless the shape has it or has `mostUrls` already. */
export async function countShapes(store: Store, pages: { id: string; url: string; mostUrls: number }[]): Promise<void> {
  await store.shapes.bulkWrite(
    pages.map(({ id, url, mostUrls }) => {
      const before = { $ifNull: ['$urls', []] };
      const added = { $cond: [{ $in: [{ $literal: url }, before] }, [], { $literal: [url] }] };
      const urls = { $slice: [{ $concatArrays: [before, added] }, mostUrls] };
      const update = [{ $set: { v: FORMAT, urls, count: { $add: [{ $ifNull: ['$count', 0] }, 1] } } }];
      return { updateOne: { filter: { _id: id }, update, upsert: true } };
    }),
    { ordered: false },
  );
}

export async function findShapes(store: Store, ids: string[]): Promise<Map<string, ShapeDocument>> {
  return new Map((await store.shapes.find({ _id: { $in: ids } }).toArray()).map((shape) => [shape._id, shape]));
}

/** How many copies of one page in a row led to a dated page. */
export interface Streak {
  id: string;
  count: number;
}

export async function saveStreaks(store: Store, streaks: Streak[]): Promise<void> {
  const documents = streaks.map(({ id, count }) => ({ _id: id, v: FORMAT, urls: [], count }));
  await insertNew<ShapeDocument>(store.shapes, documents);
}
