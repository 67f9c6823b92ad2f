// A job's stored pages: a list of them, and one in full.
import type { PageDetails, PageRow } from '@pentapod/contracts/api/results';
import { Conflict, NotFound } from '@pentapod/contracts/errors';
import { contentOptionsOf } from '@pentapod/contracts/jobs/content-spec';
import { isReadAsText } from '@pentapod/documents/files/kinds';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { loadDocument } from '@pentapod/store/pages/bodies';
import { pagesFrom } from '@pentapod/store/results/listings';
import { findSelectedPages } from '@pentapod/store/results/pages';
import * as z from 'zod';
import type { Context } from '../context.ts';
import { PAGE_FIELDS } from '../export/rows/index.ts';
import { storedCaptures } from '../extraction/extract-page.ts';
import { requestedJob, type JobRequest } from '../jobs/find.ts';
import type { Page } from '../paging.ts';
import { searchPage, type SearchRequest } from './search.ts';

export interface PagesRequest extends JobRequest, SearchRequest {
  distinct?: boolean | undefined;
  /** Those among them that come from a page's body are added to its row. */
  fields?: string[] | undefined;
}

const BODY_FIELDS = ['markdown', 'text', 'html'] as const;
type BodyField = (typeof BODY_FIELDS)[number];

const LISTED_FIELDS = [...PAGE_FIELDS, 'change', 'nearDuplicateOf', 'soft404'];
const READING_FIELDS = ['run', 'encoding', 'file', 'text', 'markdown', 'contentTruncated'];
/** A larger text file is not read into an answer. An export streams it. */
const MAX_SOURCE_BYTES = 16 * 2 ** 20;

function rowOf(page: PageDocument): PageRow {
  const { url, capture, seed, status, depth, referrer, contentType, title, contentHash, duplicateOf, change } = page;
  const fetchedAt = page.fetchedAt.toISOString();
  return {
    url,
    capture,
    seed,
    status,
    fetchedAt,
    depth,
    referrer,
    contentType,
    title,
    contentHash,
    duplicateOf,
    change,
  };
}

const isDistinct = ({ duplicateOf, nearDuplicateOf, soft404 }: PageDocument): boolean =>
  !duplicateOf && !nearDuplicateOf && !soft404;

/** Returns a function that gives each field, from the page's document if the job has kept it there. */
async function readBody(
  store: Store,
  job: JobDocument,
  page: PageDocument,
): Promise<(field: BodyField) => string | null> {
  if (page.file && isReadAsText(page.file) && page.file.size > MAX_SOURCE_BYTES)
    return (field) => (field === 'html' ? null : (page[field] ?? null));
  const [document, { contentOf }] = await Promise.all([
    loadDocument(store, page),
    import('@pentapod/documents/content/index'),
  ]);
  if (!document) throw new Conflict('the job is being deleted', { code: 'being-deleted' });
  const content = contentOf(document, contentOptionsOf(job));
  return (field) => {
    if (field === 'html') return !page.file || isReadAsText(page.file) ? document.text : null;
    return (page.contentTruncated ? undefined : page[field]) ?? content[field];
  };
}

/** In the order in which they were stored. */
export async function listPages(context: Context, request: PagesRequest): Promise<Page<PageRow>> {
  const { store, job } = await requestedJob(context, request);
  const added = BODY_FIELDS.filter((field) => request.fields?.includes(field));

  async function fullRow(listed: PageDocument): Promise<PageRow> {
    if (added.length === 0) return rowOf(listed);
    const [rest] = await findSelectedPages(store, { run: job.run }, [listed._id], READING_FIELDS);
    const read = await readBody(store, job, { ...listed, run: job.run, ...rest });
    return { ...rowOf(listed), ...Object.fromEntries(added.map((field) => [field, read(field)])) };
  }

  return searchPage(request, z.int().nonnegative(), async function* ({ after: skip = 0, matches, batchSize }) {
    let after = skip;
    for await (const page of pagesFrom(store, job.run, { skip, fields: LISTED_FIELDS, batchSize })) {
      const isWanted = (!request.distinct || isDistinct(page)) && matches(page.url, page.title);
      yield { item: isWanted ? await fullRow(page) : undefined, after: ++after };
    }
  });
}

/** The page that a URL led to, through any redirects. */
export async function showPage(
  context: Context,
  request: JobRequest & { url: string; capture?: number | undefined },
): Promise<PageDetails> {
  const { store, job } = await requestedJob(context, request);
  const captures = await storedCaptures(store, job, request.url);
  const page = captures.find(({ capture }) => capture === (request.capture ?? 0));
  if (!page) throw new NotFound(`that page has no capture ${request.capture}`, { code: 'no-page' });
  const [read, [withLinks]] = await Promise.all([
    readBody(store, job, page),
    findSelectedPages(store, { run: job.run }, [page._id], ['links']),
  ]);
  return {
    ...rowOf(page),
    captures: captures.length,
    markdown: read('markdown'),
    source: read('html'),
    headers: page.headers.map(([name, value]) => ({ name, value })),
    links: withLinks?.links ?? [],
  };
}
