import { isDeepStrictEqual } from 'node:util';
import { contentOptionsOf } from '@pentapod/contracts/jobs/content-spec';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { reportedUrl, scanDepartures } from '@pentapod/store/history/history';
import { scanPages } from '@pentapod/store/results/pages';
import { scanGoneUrls } from '@pentapod/store/results/urls';
import { DOCUMENT_FIELDS, withDocuments } from './bodies.ts';
import { EmptyPages, readContent } from './content.ts';
import type { CONTENT_FIELDS, Source, Wanted } from './index.ts';
import { readAhead } from './streams.ts';

type ContentField = (typeof CONTENT_FIELDS)[number];

/** Cookies can hold commas, so repeats of that one header go on separate lines. */
function headerObject(headers: PageDocument['headers']): Record<string, string> {
  const byName = Map.groupBy(headers, ([name]) => name.toLowerCase());
  const joined = [...byName].map(([name, lines]) => {
    return [name, lines.map(([, value]) => value).join(name === 'set-cookie' ? '\n' : ', ')] as const;
  });
  return Object.fromEntries(joined);
}

async function* storedRows(
  source: Source,
  fields: string[],
  contentFields: ContentField[],
  empty: EmptyPages,
): AsyncGenerator<object> {
  const { store } = source;
  const [hasHeaders, hasHtml] = [fields.includes('headers'), fields.includes('html')];
  const pathOf = fields.includes('path') ? (await import('../formats/files.ts')).filePaths() : undefined;
  const rowOf = (page: PageDocument): Record<string, unknown> => ({
    ...page,
    id: page._id,
    size: page.file?.size,
    path: pathOf?.(page),
    headers: hasHeaders ? headerObject(page.headers) : undefined,
  });
  const isAsKept = isDeepStrictEqual(source.content, contentOptionsOf(source.job));
  const toDerive = (page: PageDocument) =>
    contentFields.filter((field) => !(field in page) || page.contentTruncated || !isAsKept);

  async function* fromBodies(pages: PageDocument[]): AsyncGenerator<object> {
    const reader = contentFields.length > 0 ? await import('@pentapod/documents/content/index') : undefined;
    for await (const [page, document] of withDocuments(source, pages)) {
      const row = rowOf(page);
      if (!page.file) row.html = document.text;
      const content = reader?.contentOf(document, source.content);
      for (const field of toDerive(page)) row[field] = readContent(page, () => content?.[field]);
      if (fields.includes('text') || fields.includes('markdown')) empty.note(page, row.text ?? row.markdown);
      yield row;
    }
  }

  const needed = [...fields, ...DOCUMENT_FIELDS, 'capture', 'contentTruncated'];
  for await (const pages of readAhead(scanPages(store, source, needed))) {
    yield* hasHtml || pages.some((page) => toDerive(page).length > 0) ? fromBodies(pages) : pages.map(rowOf);
  }
}

async function* departedRows({ store, run }: Source): AsyncGenerator<object> {
  for await (const entries of scanDepartures(store, run)) {
    for (const entry of entries) {
      const { seed, status, depth, referrer, change, movedTo } = entry;
      yield { url: reportedUrl(entry), seed, status, depth, referrer, change, movedTo };
    }
  }
}

/** For a job whose history is not settled: it is still running, or an earlier release ran it. */
async function* goneRows({ store, run }: Source): AsyncGenerator<object> {
  for await (const urls of scanGoneUrls(store, run)) {
    for (const { url, seed, status, depth, referrer } of urls) {
      yield { url, seed, status, depth, referrer, change: 'gone' };
    }
  }
}

export async function* pageRows(
  source: Source,
  fields: string[],
  contentFields: ContentField[],
  warn: Wanted['warn'],
): AsyncGenerator<object> {
  const empty = new EmptyPages(source);
  yield* storedRows(source, fields, contentFields, empty);
  empty.report(warn);
  if (source.changes) yield* source.job.changes ? departedRows(source) : goneRows(source);
}

export async function* linkRows(source: Source): AsyncGenerator<object> {
  for await (const pages of scanPages(source.store, source, ['url', 'links'])) {
    for (const page of pages) for (const { url, text } of page.links) yield { from: page.url, to: url, text };
  }
}
