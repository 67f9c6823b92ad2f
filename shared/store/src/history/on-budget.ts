import { verdict } from '@pentapod/contracts/reasons';
import type { JobDocument } from '../jobs/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';

type Scheduled = Pick<JobDocument, 'schedule' | 'previousRun'>;

/** A schedule's first run has nothing to choose from, and crawls the whole site. */
export const isOnBudget = ({ schedule, previousRun }: Scheduled): boolean => Boolean(schedule?.budget && previousRun);

/** Whether a budget would have to pay for it. Sitemaps, assets and checks cost nothing. */
export const isQueuedPage = ({ reason, role, sitemap }: Pick<UrlDocument, 'reason' | 'role' | 'sitemap'>): boolean =>
  reason === 'queued' && !role && !sitemap;

/** New URLs as a run stores them. On a budget, a page waits until `budget.ts` chooses it. */
export function heldForBudget(job: Scheduled, urls: UrlDocument[]): UrlDocument[] {
  if (!isOnBudget(job)) return urls;
  return urls.map((url) => (isQueuedPage(url) ? { ...url, ...verdict('not-due') } : url));
}
