// The hosts that crawls have met, as the operator sees and corrects them.
import type { Store } from '../connect.ts';
import type { HostDocument } from './documents.ts';

export const findHost = (store: Store, name: string): Promise<HostDocument | null> =>
  store.hosts.findOne({ _id: name });

/** By name. With `nameOrAddress`, only the host of that name and those that have that address. */
export function hostsInOrder(
  store: Store,
  { nameOrAddress, after = '', limit }: { nameOrAddress?: string; after?: string; limit: number },
): Promise<HostDocument[]> {
  const matching = nameOrAddress && {
    $or: [{ _id: nameOrAddress }, { addresses: nameOrAddress.replace(/^\[|\]$/g, '') }],
  };
  return store.hosts.find({ ...matching, _id: { $gt: after } }, { sort: { _id: 1 }, limit }).toArray();
}

/** For each address, the first `limit` names that have it. */
export async function namesByAddress(store: Store, addresses: string[], limit: number): Promise<Map<string, string[]>> {
  const wanted = { addresses: { $in: addresses } };
  const found = store.hosts.aggregate<{ _id: string; names: string[] }>([
    { $match: wanted },
    { $unwind: '$addresses' },
    { $match: wanted },
    { $group: { _id: '$addresses', names: { $minN: { input: '$_id', n: limit } } } },
  ]);
  return new Map((await found.toArray()).map(({ _id, names }) => [_id, names]));
}

/** The hosts whose membership of one of these groups has not expired. */
export const membersOfGroups = (store: Store, groupIds: string[]): Promise<HostDocument[]> =>
  store.hosts.find({ 'group.id': { $in: groupIds }, 'group.expiresAt': { $gt: new Date() } }).toArray();

export async function splitByOperator(store: Store, { _id, group }: HostDocument): Promise<void> {
  const split: HostDocument['split'] = { from: group?.evidence.host, at: new Date(), by: 'operator' };
  await store.hosts.updateOne({ _id }, { $set: { split }, $unset: { group: '' } });
}

export async function forgetSplit(store: Store, name: string): Promise<void> {
  await store.hosts.updateOne({ _id: name }, { $unset: { split: '' } });
}
