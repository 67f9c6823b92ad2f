// Lists of jobs.
import type { JobSort } from '@pentapod/contracts/api/jobs';
import type { JobState } from '@pentapod/contracts/jobs/events';
import type { Filter } from 'mongodb';
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { ownedBy } from './owners.ts';

export interface JobFilter {
  state?: JobState[] | undefined;
  /** Text that is in the id or in the first seed, in either case. */
  search?: string | undefined;
  /** Everybody's if left out. */
  of?: Pick<JobDocument, 'owner'> | undefined;
  newestFirst?: boolean | undefined;
  /** By the time of submission if left out. */
  sort?: JobSort | undefined;
}

export const countSortedBy = (sort: JobSort | undefined) =>
  (['pages', 'pending'] as const).find((count) => sort?.endsWith(count));

/** They come without the fields that can be large. */
export function jobsInOrder(
  store: Store,
  { state, search, of, newestFirst, sort }: JobFilter,
  limit: number,
  after?: { at: Date; count: number; id: string },
): Promise<JobDocument[]> {
  const count = countSortedBy(sort);
  const field = count ? `counts.${count}` : sort ? '_id' : 'submittedAt';
  const isDescending = sort ? sort.startsWith('-') : newestFirst;
  const [from, beyond, direction] = isDescending ? (['$lte', '$lt', -1] as const) : (['$gte', '$gt', 1] as const);
  const conditions: Filter<JobDocument>[] = [of ? ownedBy(of.owner) : {}];
  if (state?.length) conditions.push({ state: { $in: state } });
  if (search) {
    const text = { $regex: search.replace(/[^\w\u0080-\uffff]/g, asHexEscape), $options: 'i' };
    conditions.push({ $or: [{ _id: text }, { firstSeed: text }] });
  }
  if (after) {
    const last = count ? after.count : sort ? after.id : after.at;
    const later = [{ [field]: { [beyond]: last } }, { _id: { [beyond]: after.id } }];
    conditions.push({ [field]: { [from]: last }, $or: later });
  }
  const projection = {
    options: 0,
    parts: 0,
    warnings: 0,
    replyTo: 0,
    pastCounts: 0,
    submittedOptions: 0,
    updates: 0,
    pendingUpdate: 0,
  };
  const order = { [field]: direction, _id: direction };
  return store.jobs.find({ $and: conditions }, { projection, sort: order, limit }).toArray();
}

const asHexEscape = (character: string): string => `\\x${character.charCodeAt(0).toString(16).padStart(2, '0')}`;
