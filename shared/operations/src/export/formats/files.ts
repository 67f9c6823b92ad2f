// A folder with the body of each page and file, byte for byte.
import { isHtml, isTextual } from '@pentapod/documents/files/kinds';
import { extensionOf, typeOfName } from '@pentapod/documents/files/media-type';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { scanPages } from '@pentapod/store/results/pages';
import { FolderPaths } from '../folder-paths.ts';
import { withBodies } from '../rows/bodies.ts';
import type { Source } from '../rows/index.ts';
import type { FolderEntry, Output } from './index.ts';

const FIELDS = ['url', 'capture', 'file', 'contentHash'] as const;

/** Servers send many kinds of text as text/plain, and then the name says more. */
function suits(name: string, type: string): boolean {
  const named = typeOfName(name.includes('.') ? name : '');
  if (named === undefined) return false;
  return named === type || (isHtml(named) ? isHtml(type) : type === 'text/plain' && isTextual(named));
}

function withExtension(name: string, type: string): string {
  const extension = extensionOf(type);
  return !extension || suits(name, type) || name.toLowerCase().endsWith(`.${extension}`)
    ? name
    : `${name}.${extension}`;
}

/** The function that it returns has to be given the pages in the order in which they were stored. */
export function filePaths(): (page: Pick<PageDocument, 'url' | 'capture' | 'file'>) => string {
  const paths = new FolderPaths();
  return (page) => paths.take(page, (name) => withExtension(name, page.file?.type ?? 'text/html'));
}

async function* entriesOf(source: Source): AsyncGenerator<FolderEntry> {
  const pathOf = filePaths();
  for await (const pages of scanPages(source.store, source, FIELDS)) {
    for await (const [page, body] of withBodies(source, pages)) yield { path: pathOf(page), chunks: body.pieces() };
  }
}

export const fileEntries = (source: Source, output: Output): AsyncIterable<FolderEntry> =>
  output.counted(entriesOf(source));
