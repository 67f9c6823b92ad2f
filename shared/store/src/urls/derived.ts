// Works out the skipped URLs of a job with `skippedUrls: derive`, by judging its stored links again.
import { pageReasons, type Reason } from '@pentapod/contracts/reasons';
import { hostOf, isHttp } from '@pentapod/contracts/url-identity';
import { precedenceOf } from '@pentapod/rules/links/derived';
import { outlinksOf, type LinkSource, type ParsedOutlink } from '@pentapod/rules/links/outlinks';
import { identityInRun, urlId } from '@pentapod/rules/url-id';
import { batchesOf } from '../batches.ts';
import type { Store } from '../connect.ts';
import type { UrlDocument } from './documents.ts';
import type { LiveRun } from '../jobs/live-runs.ts';
import { urlIdOfPage } from '../records/records.ts';
import { idInRun, idsOfRun } from '../schema.ts';
import { UrlEntries } from './entries.ts';
import { listedParts, storedSources } from './stored-links.ts';

/** The document that one link would have given its URL. Of those with one `_id`, the least `precedence` stands. */
export interface SkippedLink {
  entry: UrlDocument;
  precedence: string;
}

export const WITH_LINKS: Reason[] = [...pageReasons, 'noindex', 'sitemap'];
const SOURCES_AT_ONCE = { batchSize: 200 };

/** The skipped ones among the links of these URLs, a page or a part of a list at a time. */
async function* skippedLinksOf(
  store: Store,
  job: LiveRun,
  sources: AsyncIterable<UrlDocument[]>,
  isWanted: (url: URL) => boolean,
): AsyncGenerator<SkippedLink[]> {
  const entries = new UrlEntries(store);
  const { order } = entries.compiled(job);

  async function judge(source: LinkSource, fetchedAt: Date | undefined): Promise<SkippedLink[]> {
    const outlinks: ParsedOutlink[] = [];
    for (const outlink of outlinksOf(source, job.options, order)) {
      const url = outlink.kind === 'link' ? URL.parse(outlink.link) : null;
      if (url && isWanted(url)) outlinks.push({ ...outlink, url, id: urlId(job.run, url) });
    }
    const skipped = (await entries.of(job, outlinks)).filter(({ state }) => state === 'skipped');
    return skipped.map((entry) => ({ entry, precedence: precedenceOf(entry, fetchedAt) }));
  }

  for await (const urls of sources) {
    for await (const source of storedSources(store, urls)) {
      yield judge(source, source.fetchedAt);
      for await (const part of listedParts(store, job.run, source)) yield judge(part, source.fetchedAt);
    }
  }
}

/** Every link of the job that its rules skip. A URL comes once for each link to it, even if it has a document. */
export function skippedLinks(store: Store, job: LiveRun): AsyncGenerator<SkippedLink[]> {
  const sources = store.urls.find({ run: job.run, reason: { $in: WITH_LINKS } }, SOURCES_AT_ONCE);
  return skippedLinksOf(store, job, batchesOf(sources), () => true);
}

/** The URLs that have a link that starts like this. There is no index for it, so MongoDB reads all the run's links. */
async function* urlsLinkingTo(store: Store, run: string, start: string): AsyncGenerator<UrlDocument[]> {
  const link = new RegExp(`^${RegExp.escape(start)}`);
  const options = { ...SOURCES_AT_ONCE, projection: { _id: 1 } };
  const withIds = (ids: string[]) => store.urls.find({ _id: { $in: ids }, reason: { $in: WITH_LINKS } }).toArray();
  for await (const pages of batchesOf(store.pages.find({ run, 'links.url': link }, options))) {
    yield withIds(pages.map(({ _id }) => _id));
  }
  for await (const lists of batchesOf(store.linkLists.find({ ...idsOfRun(run), links: link }, options))) {
    yield withIds(lists.map(({ _id }) => urlIdOfPage(_id.slice(idInRun(run, '').length))));
  }
}

/** For a URL without a document: the one that it would have had, or null if no link to it was skipped. */
export async function deriveUrl(store: Store, job: LiveRun, wanted: URL): Promise<UrlDocument | null> {
  const key = identityInRun(job.run, wanted);
  // The rest of a URL can be spelled in many ways.
  const start = isHttp(wanted) ? `${wanted.protocol}//${hostOf(wanted)}` : wanted.protocol;
  const sources = urlsLinkingTo(store, job.run, start);
  let best: SkippedLink | undefined;
  for await (const links of skippedLinksOf(store, job, sources, (url) => identityInRun(job.run, url) === key)) {
    for (const link of links) if (!best || link.precedence < best.precedence) best = link;
  }
  return best?.entry ?? null;
}
