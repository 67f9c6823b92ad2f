// A job of many pages, written straight to MongoDB.
import { hash } from 'node:crypto';
import { packBody } from '@pentapod/documents/body/packing';
import { urlId } from '@pentapod/rules/url-id';
import type { Store } from '@pentapod/store/connect';
import type { BodyDocument, PageDocument } from '@pentapod/store/pages/documents';
import { findJob } from '@pentapod/store/jobs/control';
import { idInRun } from '@pentapod/store/schema';
import { interrupted } from '../machine/interrupt.ts';
import { served, urlOf } from '../web/server.ts';
import { syntheticSites } from '../web/synthetic-sites.ts';

export const largeJob = 'large';
const [port, pagesPerHost, pagesAtOnce] = [8200, 500, 500];

function documentsOf(model: PageDocument, url: string, body: Buffer): [PageDocument, BodyDocument] {
  const html = body.toString();
  const links = [...html.matchAll(/<a href="([^"#]*)[^>]*>([^<]*)/g)].map(([, href = '', text = '']) => {
    return { url: href.startsWith('/') ? url.slice(0, url.indexOf('/', 8)) + href : href, text };
  });
  const [_id, contentHash] = [urlId(model.run, new URL(url)), hash('sha256', body, 'hex')];
  const content = { compression: 'zstd', data: packBody(body), size: body.length } as const;
  return [
    { ...model, _id, url, links, contentHash, title: /<title>([^<]*)/.exec(html)?.[1] ?? null },
    { _id: idInRun(model.run, contentHash), v: model.v, ...content, page: _id, url },
  ];
}

/** Gives a job pages of the broad workload's kind, modelled on one that the run `like` has crawled. */
export async function insertPages(
  store: Store,
  into: Pick<PageDocument, 'run' | 'job'>,
  { like, pages }: { like: string; pages: number },
): Promise<void> {
  const crawled = await store.pages.findOne({ run: like, duplicateOf: null });
  if (!crawled) throw new Error('the crawl stored no page');
  const model = { ...crawled, ...into };
  const sizes = Array.from({ length: Math.ceil(pages / pagesPerHost) }, () => pagesPerHost);
  const sites = syntheticSites({ sizes, port, seed: 1 });
  let storing: Promise<unknown> | undefined;
  for (let at = 0; at < pages; at += pagesAtOnce) {
    const batch = sites.pages
      .slice(at, Math.min(pages, at + pagesAtOnce))
      .map((page) => documentsOf(model, urlOf(page, port), served(sites, page)));
    await storing;
    interrupted.throwIfAborted();
    storing = Promise.all([
      store.pages.insertMany(batch.map(([page]) => page)),
      store.bodies.insertMany(batch.map(([, body]) => body)),
    ]);
  }
  await storing;
}

/** An ended job of that many pages, modelled on a job that was crawled. */
export async function insertLargeJob(store: Store, modelId: string, pages: number): Promise<void> {
  const job = await findJob(store, modelId);
  await insertPages(store, { run: largeJob, job: largeJob }, { like: job.run, pages });
  await store.jobs.insertOne({ ...job, _id: largeJob, run: largeJob, counts: { ...job.counts, pages } });
}
