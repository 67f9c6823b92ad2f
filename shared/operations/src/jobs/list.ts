import type { ListedJob } from '@pentapod/contracts/jobs/activity';
import { jobStatus } from '@pentapod/contracts/jobs/events';
import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { statusOf } from '@pentapod/store/jobs/events';
import { countSortedBy, jobsInOrder, type JobFilter } from '@pentapod/store/jobs/listing';
import { bytesStoredIn } from '@pentapod/store/jobs/sizes';
import { maySee, operator, type Caller, type Context } from '../context.ts';
import { invalid, readPage, type Page, type PageRequest } from '../paging.ts';

const MAX_SEARCH_LENGTH = 1000;

export interface JobsRequest extends PageRequest, Pick<JobFilter, 'search' | 'newestFirst' | 'sort'> {
  /** `operator` for the jobs of the command and of AMQP. */
  owner?: string | undefined;
  state?: string[] | undefined;
}

export const listingOf = async (store: Store, job: JobDocument): Promise<ListedJob> => ({
  ...statusOf(job),
  bytesStored: await bytesStoredIn(store, job),
  firstSeed: job.firstSeed,
  owner: job.owner,
  schedule: job.schedule?.name,
  expiresAt: job.finishedAt ? job.expiresAt?.toISOString() : undefined,
});

function filterOf(caller: Caller, { state = [], search = '', owner, newestFirst, sort }: JobsRequest): JobFilter {
  const states = jobStatus.shape.state.array().safeParse(state);
  if (!states.success) throw invalid('state', `must be any of: ${jobStatus.shape.state.options.join(', ')}`);
  if (search.length > MAX_SEARCH_LENGTH) throw invalid('search', `must be at most ${MAX_SEARCH_LENGTH} characters`);
  const asked = owner === undefined ? undefined : { owner: owner === operator.name ? undefined : owner };
  return { state: states.data, search, of: asked ?? (caller.role === 'admin' ? undefined : caller), newestFirst, sort };
}

/** Oldest first unless asked otherwise, with the scheduler's last counts. */
export async function listJobs(context: Context, request: JobsRequest = {}): Promise<Page<ListedJob>> {
  const filter = filterOf(context.caller, request);
  if (filter.of && !maySee(context.caller, filter.of)) return { items: [], next: null };
  const store = await context.store();
  const count = countSortedBy(filter.sort);
  const { items, next } = await readPage(
    request,
    (limit, after) => jobsInOrder(store, filter, limit, after),
    ({ submittedAt, counts, _id: id }) =>
      count ? { count: counts[count], id } : { at: submittedAt.toISOString(), id },
  );
  return { items: await Promise.all(items.map((job) => listingOf(store, job))), next };
}
