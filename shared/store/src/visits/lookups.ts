// What a fetcher looks up about a job's URLs in the course of a visit.
import type { Reason } from '@pentapod/contracts/reasons';
import type { Store } from '../connect.ts';
import type { PageDocument } from '../pages/documents.ts';
import { historyId, historyOf, pageIdIn } from '../history/history.ts';
import { idInRun } from '../schema.ts';

export type EarlierPage = Pick<PageDocument, 'url' | 'headers' | 'rendering' | 'file'>;

/**
 * By URL: enough of each page, as it was last seen, to ask its server whether it has changed. The job before is asked
 * about those that the history lacks, since a job that an earlier release took in has none.
 */
export async function findEarlierPages(store: Store, run: string, previousRun: string, urls: string[]) {
  const known = await historyOf(store)
    .find({ _id: { $in: urls.map((url) => historyId(run, url)) } }, { projection: { 'last.text': 0 } })
    .toArray();
  const versions = new Map(known.map(({ _id, last }) => [_id, last]));
  const ids = urls.filter((url) => !versions.has(historyId(run, url))).map((url) => pageIdIn(previousRun, url));
  const projection = { url: 1, headers: 1, rendering: 1, file: 1 };
  const others = ids.length === 0 ? [] : await store.pages.find({ _id: { $in: ids } }, { projection }).toArray();
  const pages = new Map(others.map((page) => [page._id, page]));
  return new Map<string, EarlierPage | undefined>(
    urls.map((url) => [url, versions.get(historyId(run, url)) ?? pages.get(pageIdIn(previousRun, url))]),
  );
}

/** Undefined if the job has never met the URL. */
export async function findReasonOfUrl(store: Store, id: string): Promise<Reason | undefined> {
  return (await store.urls.findOne({ _id: id }, { projection: { reason: 1 } }))?.reason;
}

/** Whether the run's seeds have brought any of these hosts, domains or folders into scope. */
export async function isAnyInScope(store: Store, run: string, keys: string[]): Promise<boolean> {
  return (await store.scopes.findOne({ _id: { $in: keys.map((key) => idInRun(run, key)) } })) !== null;
}
