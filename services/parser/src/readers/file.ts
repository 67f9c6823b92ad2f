// A file becomes a row of `pages`, as a page does.
import { hasRoles } from '@pentapod/contracts/roles';
import { contentTypeOf, headerValue, headerValues, type Headers } from '@pentapod/documents/content-type';
import { isPdf, isReadAsText, isTextual, MAX_TEXT_FILE_BYTES } from '@pentapod/documents/files/kinds';
import { addHeaderRules } from '@pentapod/documents/html/directives';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { dropUpload } from '@pentapod/store/pages/body-parts';
import type { Answer, ParserContext, Reading } from '../reading.ts';
import { readAssetAnswer } from './asset.ts';
import { bodyOfFile } from './file-body.ts';
import { findAssets, isStyleSheet } from './needs.ts';
import { pageOf } from './page.ts';
import { readPdfAnswer } from './pdf/read.ts';

/** The server's own words, unless the content has shown them to be wrong. */
const contentTypeFor = (headers: Headers, type: string): string =>
  (contentTypeOf(headers)?.essence === type && headerValue(headers, 'content-type')) || type;

export async function readFileAnswer(answer: Answer, context: ParserContext): Promise<Reading> {
  const { store, crawler } = context;
  const { fetched, job } = answer;
  const { file, headers } = fetched;
  if (!file) throw new Error('the answer is not a file');
  const { type, size } = file;
  const directives = { noindex: false, nofollow: false };
  for (const line of headerValues(headers, 'x-robots-tag')) addHeaderRules(directives, line, crawler);
  if (directives.noindex && job.options.noindex !== 'store') {
    if (fetched.role) return readAssetAnswer(answer, context);
    if (file.parts) await dropUpload(store, fetched.run, file.parts.upload);
    return { fetched, reason: 'noindex' };
  }

  const { body, contentHash } = await bodyOfFile(answer, file, store);
  const isTooLong = isTextual(type) && !isReadAsText(file);
  const hasNeeds = hasRoles(job.options) && isStyleSheet(answer.document);
  const page: PageDocument = {
    ...pageOf(answer),
    contentType: contentTypeFor(headers, type),
    file: { type, size },
    noText: isTooLong ? `too-large: text is read of files up to ${MAX_TEXT_FILE_BYTES} bytes` : undefined,
    title: null,
    links: [],
    noindex: directives.noindex || undefined,
    assets: hasNeeds ? (await findAssets(answer.document)).assets : undefined,
    nofollow: directives.nofollow || undefined,
    contentHash,
  };
  if (isPdf(type)) Object.assign(page, await readPdfAnswer(answer, page, context));
  const obstacle = page.noText || page.contentTruncated ? 'unread-file' : undefined;
  return { fetched, job, page, body, signals: { obstacle } };
}
