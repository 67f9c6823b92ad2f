// What host names resolve to, which all replicas of the dns service share.
import type { Store } from '../connect.ts';
import type { HostDocument } from './documents.ts';

export type HostAddresses = Pick<HostDocument, '_id' | 'v' | 'addresses' | 'resolvedAt' | 'expiresAt'>;

/** By name. It includes answers that have expired. */
export async function findAddresses(store: Store, names: string[]): Promise<Map<string, HostAddresses>> {
  const found = await store.hosts.find({ _id: { $in: names } }).toArray();
  return new Map(found.map((host) => [host._id, host]));
}

export async function saveAddresses(store: Store, hosts: HostAddresses[]): Promise<void> {
  await store.hosts.bulkWrite(
    hosts.map(({ _id, ...fields }) => ({ updateOne: { filter: { _id }, update: { $set: fields }, upsert: true } })),
    { ordered: false },
  );
}
