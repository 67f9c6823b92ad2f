// The scheduler's side of `visits`.
import { visitToWire, type Visit } from '@pentapod/contracts/messages';
import { browserVisits } from '../browser/leases.ts';
import type { Store } from '../connect.ts';
import type { VisitDocument } from './documents.ts';

/** The claim by which the scheduler keeps any fetcher from running a visit. */
export const REVOKED = 'revoked';

export interface Claim {
  claim: VisitDocument['claim'];
  /** By a browser visit, or by one that is downloading a large file. */
  renewals: number | undefined;
  wantedHost: string | undefined;
}

export async function saveVisits(store: Store, visits: VisitDocument[]): Promise<void> {
  await store.visits.insertMany(visits, { ordered: false });
}

/** Oldest first. */
export async function loadVisits(store: Store): Promise<VisitDocument[]> {
  const visits = await store.visits.find().toArray();
  return visits.sort((a, b) => a.leasedAt.getTime() - b.leasedAt.getTime());
}

/** Records that visits have ended with these URLs still unfinished, and removes those that hold nothing any more. */
export async function updateVisits(
  store: Store,
  reported: { id: string; urls: string[] }[],
  spent: string[],
): Promise<void> {
  const updates = [
    ...reported.map(({ id, urls }) => ({
      updateOne: { filter: { _id: id }, update: { $set: { reported: true, urls } } },
    })),
    ...(spent.length > 0 ? [{ deleteMany: { filter: { _id: { $in: spent } } } }] : []),
  ];
  if (updates.length > 0) await store.visits.bulkWrite(updates, { ordered: false });
}

export async function revokeUnclaimed(store: Store, ids: string[]): Promise<void> {
  if (ids.length > 0) await store.visits.updateMany({ _id: { $in: ids }, claim: null }, { $set: { claim: REVOKED } });
}

export async function claimsOf(store: Store, ids: string[]): Promise<Map<string, Claim>> {
  const projection = { claim: 1, renewals: 1, wants: 1 };
  const found = await browserVisits(store)
    .find({ _id: { $in: ids } }, { projection })
    .toArray();
  return new Map(found.map(({ _id, claim, renewals, wants }) => [_id, { claim, renewals, wantedHost: wants }]));
}

/** Answers a browser visit that has asked to borrow a host, with a visit to that host. */
export async function grantBorrowedHost(store: Store, borrower: string, visit: Visit): Promise<void> {
  await browserVisits(store).updateOne(
    { _id: borrower },
    { $set: { loan: visitToWire(visit) }, $unset: { wants: '' } },
  );
}
