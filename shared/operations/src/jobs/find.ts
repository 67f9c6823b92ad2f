import type { Store } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import { findJob } from '@pentapod/store/jobs/control';
import { maySee, type Context } from '../context.ts';

export interface JobRequest {
  id: string;
}

/** Where an operation gets the job that its caller has named. Throws `NotFound`, also for another owner's. */
export async function requestedJob(context: Context, { id }: JobRequest): Promise<{ store: Store; job: JobDocument }> {
  const store = await context.store();
  return { store, job: await findJob(store, id, (job) => maySee(context.caller, job)) };
}
