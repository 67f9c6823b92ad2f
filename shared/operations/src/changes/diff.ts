// What changed in one page since it was last seen.
import { isDeparture, type PageDiff } from '@pentapod/contracts/changes';
import { Conflict, NotFound } from '@pentapod/contracts/errors';
import { followsRoutes } from '@pentapod/contracts/jobs/browser-spec';
import { contentOptionsOf } from '@pentapod/contracts/jobs/content-spec';
import { meaningOf } from '@pentapod/contracts/reasons';
import { comparedTexts, titleCounts } from '@pentapod/documents/content/changes';
import { diffTexts } from '@pentapod/documents/content/diff';
import { SelectorTooSlow } from '@pentapod/documents/content/selectors';
import { readUrl } from '@pentapod/rules/intake/seeds';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { findHistory, findSeenPage, findSightingIn, pageIdIn, sightingOf } from '@pentapod/store/history/history';
import { findUrl } from '@pentapod/store/results/urls';
import type { Context } from '../context.ts';
import { requestedJob } from '../jobs/find.ts';
import type { UrlRequest } from '../jobs/why.ts';
import { factsOf, refuseUnlessRefresh } from './feed.ts';
import { changedRecords, loadVersions, type Versions } from './versions.ts';

export interface DiffRequest extends UrlRequest {
  /** In a browser job: which of the URL's captures, from 0. */
  capture?: number | undefined;
}

/** It goes by the page and not by the settled history, and so works in a running job too. */
async function findComparison(store: Store, job: JobDocument, url: string, capture: number) {
  const { run, previousRun = '' } = job;
  const { storedAs = url, reason } = (await findUrl(store, pageIdIn(run, url))) ?? {};
  const entry = await findHistory(store, run, url, capture);
  if (entry && isDeparture(entry.change))
    return { change: entry.change, facts: factsOf(entry), before: entry.last, after: undefined };
  const page = await findSeenPage(store, pageIdIn(run, storedAs, capture));
  if (!page?.change) {
    const what = capture > 0 ? `capture ${capture} of ${url}` : url;
    const cause = reason ? `${reason}: ${meaningOf(reason)}` : 'the job never came to it';
    throw new NotFound(`job ${job._id} has nothing to compare for ${what} (${cause})`, { code: 'not-seen' });
  }
  const known = job.hasHistory
    ? await findHistory(store, run, page.url, capture)
    : await findSightingIn(store, previousRun, storedAs, capture);
  const before = page.change === 'changed' ? known?.last : undefined;
  if (page.change === 'changed' && !before)
    throw new Conflict(`the earlier version of ${url} was deleted with job ${job.options.refreshOf ?? ''}`);
  const facts = factsOf({ url: page.url, capture, since: known?.since, status: page.status });
  return { change: page.change, facts, before, after: page.change === 'unchanged' ? undefined : sightingOf(page).last };
}

function textsOf(job: JobDocument, { before, after }: Versions) {
  try {
    return comparedTexts(before, after, contentOptionsOf(job));
  } catch (error) {
    if (error instanceof SelectorTooSlow) throw new Conflict(`the page cannot be compared: ${error.message}`);
    throw error;
  }
}

export async function diffPage(context: Context, request: DiffRequest): Promise<PageDiff> {
  const { store, job } = await requestedJob(context, request);
  refuseUnlessRefresh(job);
  const url = readUrl(request.url, followsRoutes(job.options));
  const { change, facts, before, after } = await findComparison(store, job, url, request.capture ?? 0);
  const versions = await loadVersions(store, before, after);
  const texts = textsOf(job, versions);
  const hasOtherTitle = before && after && before.title !== after.title && titleCounts(contentOptionsOf(job));
  return {
    ...facts,
    change,
    title: hasOtherTitle ? { before: before.title, after: after.title } : null,
    ...diffTexts(texts.before, texts.after),
    records: job.options.extract ? changedRecords(job.options.extract, versions) : null,
  };
}
