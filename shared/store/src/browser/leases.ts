// A browser visit has no fixed length, so its fetcher renews its lease. It may also borrow other hosts.
import { visit as visitMessage, type Visit, type VisitOnWire } from '@pentapod/contracts/messages';
import type { Store } from '../connect.ts';
import type { VisitDocument } from '../visits/documents.ts';

/** A browser visit ends this long after its last renewal: the fetcher stops, and the scheduler frees the host. */
export const BROWSER_LEASE_MS = 6000;

export interface BrowserVisitDocument extends VisitDocument {
  /** Counts the renewals, so that no two machines' clocks are compared. */
  renewals?: number;
  /** The visit has to navigate to another host, and asks for that host's clock. */
  wants?: string;
  /** The answer: a visit to that host with no URLs, which this visit's fetcher claims, renews and reports. */
  loan?: VisitOnWire;
}

export const browserVisits = ({ db }: Store) => db.collection<BrowserVisitDocument>('visits');

/** Renews a visit's lease and those of the hosts that it has borrowed. False if the visit or its job has stopped. */
export async function renewLeases(store: Store, run: string, visit: string, borrowed: string[]): Promise<boolean> {
  const renew = (_id: string) => browserVisits(store).updateOne({ _id, reported: false }, { $inc: { renewals: 1 } });
  const [job, { matchedCount }] = await Promise.all([
    store.jobs.findOne({ run, state: 'running' }, { projection: { _id: 1 } }),
    renew(visit),
    ...borrowed.map(renew),
  ]);
  return job !== null && matchedCount === 1;
}

/** Replaces the visit's last request, and its answer. */
export async function askToBorrow(store: Store, visit: string, host: string): Promise<void> {
  await browserVisits(store).updateOne({ _id: visit }, { $set: { wants: host }, $unset: { loan: '' } });
}

/** The scheduler's answer to `askToBorrow`, once there is one. */
export async function findBorrowedHost(store: Store, visit: string, host: string): Promise<Visit | undefined> {
  const found = await browserVisits(store).findOne({ _id: visit }, { projection: { loan: 1 } });
  return found?.loan?.host === host ? visitMessage.parse(found.loan) : undefined;
}

export async function stopAskingToBorrow(store: Store, visit: string): Promise<void> {
  await browserVisits(store).updateOne({ _id: visit }, { $unset: { wants: '' } });
}
