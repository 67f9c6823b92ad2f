// The bodies of a batch of pages, a bounded number of bytes at a time.
import { unpackBody } from '@pentapod/documents/body/packing';
import type { Document } from '@pentapod/documents/document';
import { isReadAsText } from '@pentapod/documents/files/kinds';
import type { BodyDocument, PageDocument } from '@pentapod/store/pages/documents';
import { findBody, streamBody } from '@pentapod/store/pages/bodies';
import { findBodyField } from '@pentapod/store/results/pages';
import type { Source } from './index.ts';
import { readAhead } from './streams.ts';

/** Before compression. A larger body is fetched alone. */
const BODY_BYTES_AT_ONCE = 1024 * 1024;

/** A body that is not held whole, as it may be a file of any size. */
export interface StoredBody {
  size: number;
  /** Can be called again, and then reads a large file again. */
  pieces(): Iterable<Buffer> | AsyncIterable<Buffer>;
  /** All of it, unless it is a file that is kept in parts. */
  bytes: Buffer | undefined;
}

type WithBody = Pick<PageDocument, 'url' | 'contentHash'>;

export async function findBodies<Field extends keyof BodyDocument>(
  { store, run }: Source,
  pages: WithBody[],
  field: Field,
): Promise<(page: WithBody) => BodyDocument[Field]> {
  const hashes = pages.map(({ contentHash }) => contentHash);
  const values = await findBodyField(store, run, hashes, field);
  return (page) => {
    if (!values.has(page.contentHash)) throw new Error(`the body of ${page.url} is missing`);
    return values.get(page.contentHash) as BodyDocument[Field];
  };
}

function* bySize<Item>(items: Item[], sizeOf: (item: Item) => number): Generator<Item[]> {
  let [start, bytes] = [0, 0];
  for (const [index, item] of items.entries()) {
    if (index > start && bytes + sizeOf(item) > BODY_BYTES_AT_ONCE) {
      yield items.slice(start, index);
      [start, bytes] = [index, 0];
    }
    bytes += sizeOf(item);
  }
  yield items.slice(start);
}

async function* packedBodies<Page extends WithBody>(source: Source, batch: Page[]) {
  // One body needs no look at its size first, and its query is shared with other callers' of the same moment.
  const [only] = batch.length === 1 ? batch : [];
  const body = only && (await findBody(source.store, { run: source.run, contentHash: only.contentHash }));
  if (body) {
    yield { pages: batch, sizeOf: (_page: Page) => body.size, dataOf: (_page: Page) => body.data };
    return;
  }
  const sizeOf = await findBodies(source, batch, 'size');
  for (const pages of bySize(batch, sizeOf)) {
    yield { pages, sizeOf, dataOf: await findBodies(source, pages, 'data') };
  }
}

/** Each page with its body, in the order given. Only one body at a time is unpacked. */
export async function* withBodies<Page extends WithBody>(
  source: Source,
  batch: Page[],
): AsyncGenerator<[Page, StoredBody]> {
  for await (const { pages, sizeOf, dataOf } of readAhead(packedBodies(source, batch))) {
    for (const page of pages) {
      const packed = dataOf(page);
      const bytes = packed && unpackBody(packed);
      const pieces = () =>
        bytes ? [bytes] : streamBody(source.store, { run: source.run, contentHash: page.contentHash });
      yield [page, { size: sizeOf(page), bytes, pieces }];
    }
  }
}

/** What `withDocuments` needs of a page. For a PDF's content it needs `text` or `markdown` too. */
export const DOCUMENT_FIELDS = ['url', 'contentHash', 'encoding', 'file'] as const;

/** Each page or file, ready to be read, in the order given. The bytes of a file are loaded only if it is text. */
export async function* withDocuments<Page extends Pick<PageDocument, (typeof DOCUMENT_FIELDS)[number]>>(
  source: Source,
  batch: Page[],
): AsyncGenerator<[Page, Document]> {
  const { Document, sourceOf } = await import('@pentapod/documents/document');
  const isLoaded = ({ file }: Page) => !file || isReadAsText(file);
  const bodies = withBodies(source, batch.filter(isLoaded));
  try {
    for (const page of batch) {
      const next = isLoaded(page) ? await bodies.next() : undefined;
      const body = next?.done === false ? next.value[1] : undefined;
      const bytes = body?.bytes ?? Buffer.concat(await Array.fromAsync(body?.pieces() ?? []));
      yield [page, new Document({ ...sourceOf(page), bytes })];
    }
  } finally {
    await bodies.return(undefined);
  }
}
