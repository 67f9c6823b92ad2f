// Which pages of a WARC carry their body, and which refer to another's.
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { findSelectedPages, scanDuplicates, scanOriginals } from '@pentapod/store/results/pages';
import { findBodies, withBodies, type StoredBody } from './bodies.ts';
import type { Source } from './index.ts';
import { readAhead } from './streams.ts';

const FIELDS = [
  'url',
  'capture',
  'rendering',
  'status',
  'fetchedAt',
  'address',
  'requestHeaders',
  'headers',
  'file',
  'title',
  'encoding',
  'damaged',
  'notModified',
  'contentHash',
  'duplicateOf',
] as const;

export type Page = Pick<PageDocument, '_id' | (typeof FIELDS)[number]>;

export interface ArchivedPage {
  page: Page;
  body: StoredBody;
  /** An earlier page of the file with the same body. */
  original?: Page | undefined;
}

/** Whether the body is what a browser made of the page, and not what a server sent. */
export const isRendered = ({ options }: JobDocument, { capture, file, rendering }: Page): boolean =>
  rendering?.rendered ?? (!file && (capture > 0 || (Boolean(options.browser) && options.browser?.render !== 'never')));

/** By content hash, the pages that had these bodies first, as far as they are sure to be in the file. */
async function originalsOf(source: Source, duplicates: Page[]): Promise<Map<string, Page>> {
  // In a running job one may have been stored after the others were written.
  if (!source.job.finishedAt) return new Map();
  const ids = duplicates.map(await findBodies(source, duplicates, 'page'));
  const found = await findSelectedPages(source.store, source, ids, FIELDS);
  return new Map(found.filter(({ duplicateOf }) => !duplicateOf).map((page) => [page.contentHash, page]));
}

/** Duplicates come last, and sorted by body, so that only the latest body has to be remembered. */
export async function* archivedPages(source: Source): AsyncGenerator<ArchivedPage> {
  const { store } = source;
  for await (const pages of readAhead(scanOriginals(store, source, FIELDS))) {
    for await (const [page, body] of withBodies(source, pages)) yield { page, body };
  }
  if (source.distinct) return;

  let latest: Page | undefined;
  for await (const pages of scanDuplicates(store, source, FIELDS)) {
    const originals = await originalsOf(source, pages);
    for await (const [page, body] of withBodies(source, pages)) {
      const original = latest?.contentHash === page.contentHash ? latest : originals.get(page.contentHash);
      latest = original ?? page;
      yield { page, body, original };
    }
  }
}
