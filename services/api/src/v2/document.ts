// A stored page as one of Firecrawl's documents. No I/O.
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import { contentOptionsOf } from '@pentapod/contracts/jobs/content-spec';
import { describeError } from '@pentapod/contracts/errors';
import { assetsOfPage } from '@pentapod/documents/assets/find-assets';
import { contentOf, type Content } from '@pentapod/documents/content/index';
import { SelectorTooSlow } from '@pentapod/documents/content/selectors';
import type { Document } from '@pentapod/documents/document';
import { isReadAsText } from '@pentapod/documents/files/kinds';
import { obstacleIn } from '@pentapod/documents/signs/obstacles';
import type { PageDocument } from '@pentapod/store/pages/documents';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import type { FirecrawlJob } from '@pentapod/store/jobs/firecrawl';
import { describeOutcome } from './errors.ts';

export interface FirecrawlDocument {
  markdown?: string;
  html?: string;
  rawHtml?: string;
  links?: string[];
  images?: string[];
  screenshot?: string;
  warning?: string | undefined;
  metadata: Record<string, unknown>;
}

/** What `documentOf` reads of a page. */
export const PAGE_FIELDS = [
  'url',
  'status',
  'title',
  'contentType',
  'contentHash',
  'encoding',
  'file',
  'links.url',
  'markdown',
  'noText',
  'contentTruncated',
  'linksTruncated',
  'damaged',
  'noindex',
  'soft404',
];

export interface StoredPage {
  page: PageDocument;
  document: Document;
  /** The URL that was asked for, before any redirect. */
  sourceURL: string;
  screenshot?: Uint8Array | undefined;
}

export const NEEDS_BROWSER = 'The page needs scripts to show its content, and was read without a browser.';

export const warningOf = (sentences: (string | false | undefined)[]): string | undefined =>
  sentences.filter(Boolean).join(' ') || undefined;

/** `site_name` becomes `ogSiteName`. */
const openGraphName = (property: string): string =>
  `og:${property}`.replace(/[:_]+(.?)/g, (_, letter: string) => letter.toUpperCase());

function metadataOf({ page, sourceURL }: StoredPage, content: Content, job: FirecrawlJob) {
  const graph = Object.entries(content.openGraph ?? {}).map(([property, value]) => {
    const isList = property === 'locale:alternate';
    return [openGraphName(property), isList ? [value].flat() : [value].flat()[0]] as const;
  });
  return {
    ...Object.fromEntries(graph),
    title: page.title ?? undefined,
    description: content.description ?? undefined,
    language: content.language ?? undefined,
    robots: page.noindex && 'noindex',
    sourceURL,
    url: page.url,
    statusCode: page.status,
    contentType: page.contentType ?? undefined,
    scrapeId: job._id,
  };
}

function shortcomingsOf({ page, document, screenshot }: StoredPage, { options, firecrawl }: FirecrawlJob) {
  const wants = (format: string) => firecrawl.formats.includes(format);
  const obstacle = page.file ? undefined : obstacleIn({ ...page, markup: document.markup }, followsRoutes(options));
  const lacking = page.file ? ['html', 'images', ...(isReadAsText(page.file) ? [] : ['rawHtml'])].filter(wants) : [];
  const matchesNothing = options.content?.only && wants('markdown') && !page.file && !page.markdown;
  return [
    obstacle === 'needs-browser' && NEEDS_BROWSER,
    obstacle === 'login-form' && 'The page asks for a login.',
    page.soft404 && 'The page says that it was not found.',
    page.damaged && `The body is damaged: ${page.damaged}.`,
    page.noText && `The file gave no text: ${page.noText}.`,
    page.contentTruncated && 'The Markdown is incomplete: it is too large, or its selectors took too long.',
    page.linksTruncated && wants('links') && 'The page has more links than are kept.',
    matchesNothing && !page.contentTruncated && 'includeTags matched no content.',
    lacking.length > 0 && `A file has no ${lacking.join(' or ')}.`,
    wants('screenshot') && !screenshot && 'No screenshot could be taken.',
  ];
}

export function documentOf(stored: StoredPage, job: FirecrawlJob): FirecrawlDocument {
  const { page, document, screenshot } = stored;
  const content = contentOf(document, contentOptionsOf(job));
  const wants = (format: string) => job.firecrawl.formats.includes(format);
  const warnings = [...job.firecrawl.warnings, ...shortcomingsOf(stored, job)];
  const result: FirecrawlDocument = { metadata: metadataOf(stored, content, job) };
  if (wants('markdown')) result.markdown = page.markdown ?? '';
  if (wants('rawHtml') && (!page.file || isReadAsText(page.file))) result.rawHtml = document.text;
  if (wants('links')) result.links = [...new Set(page.links.map(({ url }) => url))];
  if (wants('images') && !page.file)
    result.images = assetsOfPage(document).assets.flatMap(({ kind, url }) => (kind === 'image' ? url : []));
  if (screenshot) result.screenshot = `data:image/png;base64,${Buffer.from(screenshot).toString('base64')}`;
  try {
    if (wants('html') && !page.file) result.html = content.html ?? '';
  } catch (error) {
    if (!(error instanceof SelectorTooSlow)) throw error;
    warnings.push(`There is no html: ${describeError(error)}.`);
  }
  return { ...result, warning: warningOf(warnings) };
}

/** Firecrawl's clients expect an HTTP error as a document with that `statusCode`. Its body is not kept. */
export function documentOfHttpError(url: UrlDocument, sourceURL: string, job: FirecrawlJob): FirecrawlDocument {
  const { formats, warnings } = job.firecrawl;
  return {
    ...(formats.includes('markdown') && { markdown: '' }),
    metadata: { sourceURL, url: url.url, statusCode: url.status, error: describeOutcome(url), scrapeId: job._id },
    warning: warningOf([...warnings, `The site answered ${url.status}, so there is no content.`]),
  };
}
