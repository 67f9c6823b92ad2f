import type { FoundLinks } from '@pentapod/contracts/messages';
import { pageReasons, stateOf, verdict } from '@pentapod/contracts/reasons';
import type { AnyBulkWriteOperation } from 'mongodb';
import type { Store } from '../connect.ts';
import type { UrlDocument } from './documents.ts';
import { gathered } from '../gather.ts';
import { inRole } from './roles.ts';

/** Returns whether every URL was changed, those of the other callers included. */
const changeAll = gathered(
  async (store: Store, calls: { urls: number; updates: AnyBulkWriteOperation<UrlDocument>[] }[]) => {
    const { modifiedCount } = await store.urls.bulkWrite(
      calls.flatMap(({ updates }) => updates),
      { ordered: false },
    );
    return modifiedCount === calls.reduce((sum, { urls }) => sum + urls, 0);
  },
);

/**
 * Gives URLs the reasons that their links came with. With `exactDepth`, a URL whose depth fell while it was being
 * fetched is marked to have its links judged again. Returns whether any may have been marked.
 * One whose role grew meanwhile stays queued, unless it was stored as a page, which serves every role.
 */
export async function finalise(store: Store, items: FoundLinks[], exactDepth: boolean): Promise<boolean> {
  const alike = Map.groupBy(items, ({ id, reason, status, depth, redirectTo, response, detail, role }) =>
    [reason, status, exactDepth && depth, redirectTo, response && id, detail, role].join(' '),
  );
  const updates = (stillAtDepth: boolean) =>
    [...alike.values()].flatMap((group): AnyBulkWriteOperation<UrlDocument>[] =>
      group.slice(0, 1).map(({ reason, status, depth, redirectTo, response, detail, role }) => ({
        updateMany: {
          filter: {
            _id: { $in: group.map(({ id }) => id) },
            state: 'pending',
            ...(!pageReasons.includes(reason) && inRole(role)),
            ...(exactDepth && stillAtDepth && { depth }),
          },
          update: {
            $set: {
              ...verdict(reason),
              status,
              redirectTo,
              response,
              detail,
              rejudge: stillAtDepth ? undefined : true,
            },
            $inc: { attempts: stateOf(reason) === 'skipped' ? 0 : 1 },
            $unset: { nextAttemptAt: '', detour: '', ...(detail === undefined && { detail: '' }) },
          },
        },
      })),
    );
  const changedAll = await changeAll(store, { urls: items.length, updates: updates(true) });
  if (!exactDepth || changedAll) return false;
  await store.urls.bulkWrite(updates(false), { ordered: false });
  return true;
}
