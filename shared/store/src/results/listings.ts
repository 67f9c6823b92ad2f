// Reading a run's results from a given place on, in the order of an index that the crawl keeps anyway.
import type { Reason } from '@pentapod/contracts/reasons';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { RecordDocument } from '../records/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { idsOfRun, URLS_BY_REASON } from '../schema.ts';

/** A host has many URLs of one rank, and the index keeps those as they were stored. `ties` of them have been read. */
export interface UrlPlace extends Pick<UrlDocument, 'host' | 'rank'> {
  reason: string;
  ties: number;
}

export async function* urlsFrom(
  store: Store,
  { run, reasons }: { run: string; reasons: Reason[] | undefined },
  after: UrlPlace | undefined,
  batchSize: number,
): AsyncGenerator<UrlDocument> {
  const projection = { response: 0, detour: 0, handover: 0, run: 0, job: 0, seed: 0 };
  const find = (filter: Filter<UrlDocument>, skip = 0) =>
    store.urls.find({ run, ...filter }, { hint: URLS_BY_REASON, sort: URLS_BY_REASON, skip, batchSize, projection });
  if (!after) return yield* find(reasons ? { reason: { $in: reasons } } : {});
  const { host, rank, ties } = after;
  const reason = after.reason as Reason;
  if (reasons?.includes(reason) ?? true) {
    yield* find({ reason, host, rank }, ties);
    yield* find({ reason, host, rank: { $gt: rank } });
    yield* find({ reason, host: { $gt: host } });
  }
  yield* find({ reason: reasons ? { $in: reasons.filter((later) => later > reason) } : { $gt: reason } });
}

/** In the order in which they were stored, without the first `skip`. Only these fields are read. */
export function pagesFrom(
  store: Store,
  run: string,
  { skip, fields, batchSize }: { skip: number; fields: readonly string[]; batchSize: number },
): AsyncIterable<PageDocument> {
  const projection = Object.fromEntries(fields.map((field) => [field, 1]));
  // The sort changes nothing on one server. It makes a router merge its shards' answers in the same way each time.
  return store.pages.find({ run }, { hint: { run: 1 }, sort: { run: 1 }, skip, batchSize, projection });
}

export function recordsFrom(
  store: Store,
  run: string,
  after: string,
  batchSize: number,
): AsyncIterable<RecordDocument> {
  const filter = { _id: { ...idsOfRun(run)._id, $gt: after } };
  return store.records.find(filter, { hint: { _id: 1 }, sort: { _id: 1 }, batchSize, projection: { linkIds: 0 } });
}

export const countPagesOfRun = (store: Store, run: string): Promise<number> => store.pages.countDocuments({ run });
