// What a job takes over from the one that it refreshes.
import type { Problem } from '@pentapod/contracts/errors';
import { scheduleNamedBy } from '@pentapod/contracts/jobs/schedules';
import { verdict } from '@pentapod/contracts/reasons';
import { urlId } from '@pentapod/rules/url-id';
import { batchesOf } from '../batches.ts';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import type { SiteDocument } from '../sites/documents.ts';
import type { UrlDocument } from '../urls/documents.ts';
import { insertNew } from '../insert-new.ts';
import { latestRunOf } from '../schedules/runs.ts';
import { idInRun } from '../schema.ts';
import { notBeingDeleted } from './long-operations.ts';

export type Predecessor = Pick<JobDocument, '_id' | 'options' | 'run' | 'defaultSelect'>;

const AT_ONCE = { batchSize: 2000 };

/** A message that comes again is answered from its own job, as the old one may be gone by then. */
export async function findPredecessor(
  store: Store,
  refreshOf: string,
  id?: string,
  isVisible = (_job: JobDocument) => true,
): Promise<Predecessor | Problem> {
  const schedule = scheduleNamedBy(refreshOf);
  const own = id === undefined ? null : await store.jobs.findOne({ _id: id });
  const _id = own?.options.refreshOf;
  if (own?.previousRun && _id && (schedule || _id === refreshOf))
    return {
      _id,
      options: own.submittedOptions ?? own.options,
      run: own.previousRun,
      defaultSelect: own.defaultSelect,
    };
  const found = await (schedule
    ? latestRunOf(store, schedule)
    : store.jobs.findOne({ _id: refreshOf, ...notBeingDeleted }));
  const old = found && isVisible(found) ? found : null;
  if (old?.finishedAt) return old;
  return { field: 'refreshOf', message: old ? `names a job that is ${old.state}, and has not ended` : 'names no job' };
}

/** The hosts that a run found to be one site with others. */
export const groupedSites = (store: Store, run: string): AsyncGenerator<SiteDocument[]> =>
  batchesOf(store.sites.find({ run, group: { $exists: true } }, AT_ONCE));

/** Gives a run the verdicts on another's sites, with none of their checks. */
export async function copySites(store: Store, run: string, sites: SiteDocument[]): Promise<void> {
  const copies = sites.map(({ v, host, origin, role, group, twin }): SiteDocument => {
    const history = { since: new Date(), checks: [], checkedAt: { spot: 0, full: 0 }, reviewAt: twin && new Date() };
    return { _id: idInRun(run, host), v, run, host, origin, role, group, twin, ...history };
  });
  await insertNew(store.sites, copies);
}

/** A seed that an update excluded from the old job stays excluded, as long as the refresh has that pattern too. */
export async function keepSeedsExcluded(store: Store, { options, previousRun }: JobDocument, seeds: UrlDocument[]) {
  if (!previousRun || options.exclude.length === 0) return;
  const byOldId = new Map(seeds.map(({ _id, url }) => [urlId(previousRun, new URL(url)), _id]));
  const details = options.exclude.map((source) => `exclude: ${source}`);
  const excluded = await store.urls.find({ _id: { $in: [...byOldId.keys()] }, detail: { $in: details } }).toArray();
  for (const [detail, alike] of Map.groupBy(excluded, (url) => url.detail)) {
    const ids = alike.flatMap(({ _id }) => byOldId.get(_id) ?? []);
    await store.urls.updateMany({ _id: { $in: ids } }, { $set: { ...verdict('excluded'), detail } });
  }
}
