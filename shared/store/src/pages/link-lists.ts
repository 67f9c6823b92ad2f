// Links that no row of `pages` holds for url-judge: a sitemap's, a noindex page's and a further capture's.
import { FORMAT } from '@pentapod/contracts/version';
import type { Entry } from '@pentapod/documents/sitemap/entries';
import { marksOf } from '@pentapod/rules/links/marks';
import type { Store } from '../connect.ts';
import type { LinkListDocument } from './documents.ts';
import { insertNew } from '../insert-new.ts';
import { idsOfRun, linkListId } from '../schema.ts';

const MAX_PART_URLS = 2000;
const MAX_PART_CHARACTERS = 1_000_000;

export interface LinkList extends Omit<LinkListDocument, '_id' | 'v'> {
  run: string;
  /** Of the URL. Its lists are numbered from 0. */
  id: string;
  part: number;
}

/** A list that is stored already stays as it is. Those are returned, as they were first stored. */
export async function saveLinkLists(store: Store, lists: LinkList[]): Promise<LinkList[]> {
  const documents = lists.map(({ run, id, part, ...list }) => ({ _id: linkListId(run, id, part), v: FORMAT, ...list }));
  const repeated = (await insertNew<LinkListDocument>(store.linkLists, documents)).map(({ _id }) => _id);
  if (repeated.length === 0) return [];
  const earlier = await store.linkLists.find({ _id: { $in: repeated } }).toArray();
  return lists.flatMap(({ run, id, part }) => {
    const list = earlier.find(({ _id }) => _id === linkListId(run, id, part));
    return list ? { run, id, part, links: list.links, sitemaps: list.sitemaps, ...marksOf(list) } : [];
  });
}

export function* inParts(entries: Entry[]): Generator<Entry[]> {
  let part: Entry[] = [];
  let characters = 0;
  for (const entry of entries) {
    if (part.length === MAX_PART_URLS || characters + entry.url.length > MAX_PART_CHARACTERS) {
      yield part;
      [part, characters] = [[], 0];
    }
    part.push(entry);
    characters += entry.url.length;
  }
  if (part.length > 0) yield part;
}

/** Returns the number of parts. */
export async function saveSitemapEntries(
  store: Store,
  { run, id }: Pick<LinkList, 'run' | 'id'>,
  entries: Entry[],
): Promise<number> {
  let parts = 0;
  for (const part of inParts(entries)) {
    const urlsOf = (wanted: Entry['kind']) => part.filter(({ kind }) => kind === wanted).map(({ url }) => url);
    const sitemaps = urlsOf('sitemap');
    const dates = part.filter(({ kind }) => kind === 'page').map(({ lastmod = '' }) => lastmod);
    const lastmods = dates.some(Boolean) ? dates : undefined;
    const list = { run, id, part: parts++, links: urlsOf('page'), lastmods };
    await saveLinkLists(store, [sitemaps.length > 0 ? { ...list, sitemaps } : list]);
  }
  return parts;
}

/** The links of all the run's lists, a part at a time. */
export async function* scanListedLinks(store: Store, run: string): AsyncGenerator<string[]> {
  const lists = store.linkLists.find(idsOfRun(run), { projection: { links: 1 }, batchSize: 4 });
  for await (const { links } of lists) yield links;
}
