// What a PDF adds to its row of `pages`.
import type { PdfReading } from '@pentapod/documents/pdf/read-pdf';
import { mostLinksOf } from '@pentapod/rules/links/outlinks';
import type { Store } from '@pentapod/store/connect';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { streamBody } from '@pentapod/store/pages/bodies';
import { findPageWithBody } from '@pentapod/store/pages/pages';
import type { Answer, ParserContext } from '../../reading.ts';

/** The same bytes at the same URL read the same, unless a limit was in the way that may since have been raised. */
async function earlierReading(store: Store, page: PageDocument, { previous }: Answer): Promise<PdfReading | undefined> {
  const before = previous?.last?.contentHash === page.contentHash && (await findPageWithBody(store, previous.last));
  const isAsBefore = before && !before.noText && !before.contentTruncated;
  const earlier = isAsBefore ? before : await findPageWithBody(store, page);
  if (earlier?.url !== page.url || !(earlier.text ?? earlier.noText)) return undefined;
  const { title, links, linksTruncated, text, markdown, contentTruncated, noText } = earlier;
  return { title, links, linksTruncated, text, markdown, contentTruncated, noText };
}

export async function readPdfAnswer(
  answer: Answer,
  page: PageDocument,
  { store, pdfs }: ParserContext,
): Promise<PdfReading> {
  const { fetched, document } = answer;
  const pieces = () => (fetched.file?.parts ? streamBody(store, page) : [document.bytes]);
  const reading =
    (await earlierReading(store, page, answer)) ??
    (await pdfs.read({ url: page.url, size: page.file?.size ?? 0, pieces }));
  // The steps take a file's content from its document.
  if (document.file) Object.assign(document.file, { text: reading.text, markdown: reading.markdown });
  const links = reading.links.slice(0, mostLinksOf('page', fetched));
  return { ...reading, links, linksTruncated: links.length < reading.links.length || reading.linksTruncated };
}
