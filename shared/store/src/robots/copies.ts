// The answers to requests for robots.txt, which fetchers share. Each is stored under the URL that was requested.
import type { Store } from '../connect.ts';
import type { RobotsDocument } from './documents.ts';

export const findRobotsCopies = (store: Store, urls: string[]): Promise<RobotsDocument[]> =>
  store.robots.find({ _id: { $in: urls } }).toArray();

export async function saveRobotsCopies(store: Store, copies: RobotsDocument[]): Promise<void> {
  const upserts = copies.map(({ _id, ...replacement }) => ({
    replaceOne: { filter: { _id }, replacement, upsert: true },
  }));
  await store.robots.bulkWrite(upserts, { ordered: false });
}
