// Questions about a run's URLs that one query answers for many runs, from the index alone.
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { UrlDocument } from './documents.ts';
import { gathered } from '../gather.ts';
import { URLS_BY_REASON } from '../schema.ts';

const MAX_KEYS = 5000;

/** Makes a function that tells whether any of a run's URLs fits the filter. */
export function hasUrls(filter: Filter<UrlDocument>): (store: Store, run: string) => Promise<boolean> {
  const runsWithAny = gathered((store: Store, runs: string[]) =>
    store.urls.distinct('run', { run: { $in: runs }, ...filter }),
  );
  return async (store, run) => (await runsWithAny(store, run)).includes(run);
}

type Tally<Value> = { value: Value; count: number }[];

/**
 * Makes a function that counts a run's URLs by the value of a field, in rising order of that value. It reads only so
 * much of the index, and gives undefined for a run whose URLs may go on beyond that.
 */
export function tallyOfSmallRun<Field extends 'reason' | 'host'>(field: Field, filter: Filter<UrlDocument> = {}) {
  const tallyRuns = gathered(async (store: Store, runs: string[]) => {
    const pipeline = [
      { $match: { run: { $in: runs }, ...filter } },
      { $sort: { run: 1 } },
      { $limit: MAX_KEYS },
      { $group: { _id: { run: '$run', value: `$${field}` }, count: { $sum: 1 } } },
      { $sort: { _id: 1 } },
    ];
    const groups = await store.urls
      .aggregate<{ _id: { run: string; value: UrlDocument[Field] }; count: number }>(pipeline, {
        hint: URLS_BY_REASON,
        batchSize: MAX_KEYS + 1,
      })
      .toArray();
    const keysRead = groups.reduce((sum, { count }) => sum + count, 0);
    const cutAt = keysRead < MAX_KEYS ? undefined : groups.at(-1)?._id.run;
    return { byRun: Map.groupBy(groups, ({ _id }) => _id.run), cutAt };
  });
  return async (store: Store, run: string): Promise<Tally<UrlDocument[Field]> | undefined> => {
    const { byRun, cutAt } = await tallyRuns(store, run);
    if (cutAt !== undefined && run >= cutAt) return undefined;
    return (byRun.get(run) ?? []).map(({ _id: { value }, count }) => ({ value, count }));
  };
}
