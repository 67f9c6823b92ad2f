// Groups of hosts that serve one site. They outlast the job that found them.
import { isIP } from 'node:net';
import type { Store } from '../connect.ts';
import type { Evidence, HostDocument } from './documents.ts';
import { findByIds } from '../gather.ts';
import { FORMAT } from '@pentapod/contracts/version';

/** After this a group has to prove itself again, and a host that was split off may try again. */
export const GROUP_LIFETIME_MS = 7 * 86_400_000;

export const loadHosts = (store: Store, names: string[]): Promise<Map<string, HostDocument>> =>
  findByIds(store.hosts, names);

/** Empty if they are not known yet. */
export function addressesOf(name: string, host: HostDocument | undefined): string[] {
  const literal = name.replace(/^\[|\]$/g, '');
  return isIP(literal) ? [literal] : (host?.addresses ?? []);
}

export const liveGroup = (host: HostDocument | undefined): HostDocument['group'] =>
  host?.group && host.group.expiresAt > new Date() ? host.group : undefined;

export async function joinGroup(
  store: Store,
  name: string,
  group: { id: string; origin: string; evidence: Evidence },
): Promise<void> {
  const expiresAt = new Date(Date.now() + GROUP_LIFETIME_MS);
  await store.hosts.updateOne({ _id: name }, { $setOnInsert: { v: FORMAT } }, { upsert: true });
  await store.hosts.updateOne(
    { _id: name, 'split.by': { $ne: 'operator' } },
    { $set: { group: { ...group, expiresAt } }, $unset: { split: '' } },
  );
}

export async function leaveGroup(store: Store, name: string, from: string, detail: string): Promise<void> {
  await store.hosts.updateOne(
    { _id: name, group: { $exists: true } },
    { $set: { split: { from, at: new Date(), by: 'mismatch', detail } }, $unset: { group: '' } },
  );
}
