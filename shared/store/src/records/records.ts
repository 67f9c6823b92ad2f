// What a job's `extract` rules yield. docs/reference/extraction.md describes it for people who query it directly.
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import type { RecordDocument } from './documents.ts';
import type { RowAddress } from '@pentapod/contracts/pages';
import type { Extraction } from '@pentapod/contracts/extraction';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';

const URL_ID_LENGTH = 33;

/** The id of a further capture starts with that of its URL. */
export const urlIdOfPage = (pageId: string): string => pageId.slice(0, URL_ID_LENGTH);

const padded = (count: number): string => String(count).padStart(6, '0');

/** Sorts by URL, then capture, then position on the page. */
export const recordId = (run: string, urlId: string, capture: number, position: number): string =>
  idInRun(run, `${urlId}.${padded(capture)}.${padded(position)}`);

const under = (prefix: string) => ({ _id: { $gt: `${prefix}.`, $lt: `${prefix}/` } });
/** A filter for the records of all the captures of a URL. */
export const recordsOfUrl = (run: string, urlId: string) => under(idInRun(run, urlId));
/** A filter for the records of a URL's page, without those of a browser's further captures. */
export const recordsOfFirstCapture = (run: string, urlId: string) => under(idInRun(run, `${urlId}.${padded(0)}`));

export interface PageRecords {
  page: Pick<PageDocument, '_id'>;
  records: RecordDocument[];
  extraction: Extraction;
}

/** The driver holds several copies of what it is given to insert. */
const INSERT_RECORDS = 2000;

/** The records go first, so a page that has its `extraction` has them all. A failure never replaces a success. */
export async function saveExtractions(store: Store, pages: PageRecords[]): Promise<void> {
  if (pages.length === 0) return;
  const records = pages.flatMap((page) => page.records);
  for (let start = 0; start < records.length; start += INSERT_RECORDS)
    await insertNew(store.records, records.slice(start, start + INSERT_RECORDS));
  const updates = pages.map(({ page: { _id }, extraction }) => {
    const filter = extraction.reason ? { _id, extraction: { $exists: false } } : { _id };
    return { updateOne: { filter, update: { $set: { extraction } } } };
  });
  await store.pages.bulkWrite(updates, { ordered: false });
}

/** The reverse of `saveExtractions`, in the reverse order. */
export async function clearExtractions(store: Store, run: string, pages: PageDocument[]): Promise<void> {
  if (pages.length === 0) return;
  await store.pages.updateMany({ _id: { $in: pages.map(({ _id }) => _id) } }, { $unset: { extraction: '' } });
  const ranges = pages.map(({ _id, capture }) => under(idInRun(run, `${urlIdOfPage(_id)}.${padded(capture)}`)));
  await store.records.deleteMany({ $or: ranges });
}

/** For each of `links`, the first row of the referrer that holds it. All are the ids of URLs. */
export async function rowsLinkingTo(
  store: Store,
  run: string,
  referrer: string,
  links: string[],
): Promise<Map<string, RowAddress>> {
  const firsts = store.records.aggregate<{ _id: string; first: RowAddress }>([
    { $match: { ...recordsOfUrl(run, referrer), linkIds: { $in: links } } },
    { $unwind: '$linkIds' },
    { $match: { linkIds: { $in: links } } },
    { $sort: { _id: 1 } },
    { $group: { _id: '$linkIds', first: { $first: { url: '$url', capture: '$capture', row: '$row' } } } },
  ]);
  return new Map((await firsts.toArray()).map(({ _id, first }) => [_id, first]));
}
