import { followsRoutes, rendersEveryPage } from '@pentapod/contracts/jobs/browser-spec';
import { hasRoles, isAsset } from '@pentapod/contracts/roles';
import { headerValue } from '@pentapod/documents/content-type';
import { readHtml } from '@pentapod/documents/html/read-html';
import { markLinks } from '@pentapod/rules/links/marks';
import { isSoft404 } from '@pentapod/documents/signs/soft-404';
import { mostLinksOf } from '@pentapod/rules/links/outlinks';
import type { PageDocument } from '@pentapod/store/pages/documents';
import { targetsOf, type Answer, type ParserContext, type Reading, type Unstored } from '../reading.ts';
import { readAssetAnswer } from './asset.ts';
import { findAssets, needsOf } from './needs.ts';
import { pageOf } from './page.ts';
import { obstacleOf, signalsOf } from './signals.ts';

/** `noindex` keeps a frame out of `pages`, but the page around it still needs it. An asset is never a rendered copy. */
async function assetOfNoindexPage(answer: Answer, context: ParserContext): Promise<Unstored['stored']> {
  const { fetched, job, document } = answer;
  if (!isAsset(fetched.role) || rendersEveryPage(job.options) || fetched.rendering?.rendered) return undefined;
  const file = { type: 'text/html', size: document.bytes.length };
  return (await readAssetAnswer({ ...answer, fetched: { ...fetched, file } }, context)).stored;
}

export async function readHtmlAnswer(answer: Answer, context: ParserContext): Promise<Reading> {
  const { fetched, document } = answer;
  const reading = readHtml(document, context.crawler, { routes: followsRoutes(answer.job.options) });
  const marks = { nofollow: reading.nofollow || undefined, ...markLinks(reading, document.url, answer.job.options) };
  const links = reading.links.slice(0, mostLinksOf('page', fetched));
  const { options } = answer.job;
  const needed = hasRoles(options) ? await findAssets(document) : undefined;
  const isTruncated = reading.truncated || needed?.truncated || links.length < reading.links.length;
  const signals = { ...signalsOf(answer, links), obstacle: obstacleOf(answer, reading) };
  if (reading.noindex && answer.job.options.noindex !== 'store') {
    const { home: _home, ...kept } = signals;
    const unstored: Unstored = { fetched, reason: 'noindex', links: targetsOf(links), ...marks, ...kept };
    const stored = await assetOfNoindexPage(answer, context);
    if (!needed || !(options.checkLinks || stored)) return unstored;
    const checked = options.checkLinks ? links.map((link) => ({ ...link, kind: 'link' as const })) : [];
    const references = [...needed.assets, ...checked];
    return { ...unstored, stored, references, ...needsOf(needed.assets, options, stored !== undefined) };
  }

  const page: PageDocument = {
    ...pageOf(answer),
    contentType: headerValue(fetched.headers, 'content-type') ?? null,
    title: reading.title,
    links,
    assets: needed?.assets,
    soft404: (await isSoft404(document, reading.title)) || undefined,
    linksTruncated: isTruncated || undefined,
    invalidLinks: reading.invalid || undefined,
    canonical: reading.canonical,
    noindex: reading.noindex || undefined,
    ...marks,
    contentHash: document.contentHash,
  };
  const body = { packed: document.packed, size: document.bytes.length, mayBeShared: Boolean(answer.job.schedule) };
  return { fetched, job: answer.job, page, body, signals };
}
