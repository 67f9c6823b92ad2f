import { rendersEveryPage } from '@pentapod/contracts/jobs/browser-spec';
import type { Connection } from '@pentapod/runtime/amqp/connection';
import type { JobDocument } from '@pentapod/store/jobs/documents';

export const BROWSER_FETCHER = 'browser-fetcher';

export const needsBrowser = (job: JobDocument | null): boolean =>
  job?.state === 'running' && job.options.browser !== undefined;

export async function isBrowserFetcherThere({ channel }: Connection): Promise<boolean> {
  const { routes } = await import('@pentapod/runtime/amqp/routes');
  return (await channel.checkQueue(routes.browserFetches.name)).consumerCount > 0;
}

/** The stages that the job needs, and whose queue no replica is consuming. */
export async function absentStages({ channel }: Connection, job: JobDocument | null): Promise<string[]> {
  const { routes } = await import('@pentapod/runtime/amqp/routes');
  const needsPlainFetcher = !job || !needsBrowser(job) || !rendersEveryPage(job.options);
  const consumedBy = [
    ['url-judge', routes.seeds],
    ['scheduler', routes.reports],
    ['dns', routes.visits],
    ...(needsPlainFetcher ? [['fetcher', routes.fetches] as const] : []),
    ...(needsBrowser(job) ? [[BROWSER_FETCHER, routes.browserFetches] as const] : []),
    ['parser', routes.pages],
  ] as const;
  const asked = consumedBy.map(async ([stage, route]) =>
    (await channel.checkQueue(route.name)).consumerCount > 0 ? [] : [stage],
  );
  return (await Promise.all(asked)).flat();
}
