// Every parser runs this beside its queue. The parser, because applying rules is its kind of work, and takes a core.
import { describeError } from '@pentapod/contracts/errors';
import type { Service } from '@pentapod/runtime/service';
import { sleep, worthLogging } from '@pentapod/runtime/time';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import {
  isBeingDeleted,
  jobWithAbandonedOperation,
  recordUnrecordedOperations,
} from '@pentapod/store/jobs/long-operations';
import { connect } from '../connect.ts';
import { expireJobs } from './expire.ts';

const POLL_MS = 3000;

async function finish({ settings, log, signal }: Service, job: JobDocument): Promise<void> {
  const about = { job: job._id, operation: job.operation?.name, requestedBy: job.operation?.requestedBy };
  log.info(about, 'taking over an operation whose caller has gone');
  // The service's own store gives up on any query that takes more than seconds.
  const connections = connect({ ...settings, name: 'long operation' });
  try {
    const store = await connections.store();
    if (isBeingDeleted(job)) await (await import('../jobs/delete.ts')).finishDeletion(store, job.run, { signal });
    else await (await import('../extraction/extract-job.ts')).finishExtraction(store, job, { signal });
    log.info(about, 'the operation is finished');
  } finally {
    await connections.close();
  }
}

/**
 * Until the service stops, deletes the jobs that have expired, and finishes the deletions and re-extractions that nobody
 * is working on, one at a time.
 */
export async function finishAbandonedOperations(service: Service): Promise<void> {
  const { store, log, signal } = service;
  let [hasRecorded, failures] = [false, 0];
  while (!signal.aborted) {
    try {
      if (!hasRecorded) await recordUnrecordedOperations(store);
      hasRecorded = true;
      const moreExpired = await expireJobs(store);
      const job = await jobWithAbandonedOperation(store);
      if (job) await finish(service, job);
      else if (!moreExpired) await sleep(POLL_MS, signal);
      failures = 0;
    } catch (error) {
      if (!signal.aborted && worthLogging(failures++))
        log.warn({ error: describeError(error) }, 'cannot see to abandoned operations, and will try again');
      await sleep(POLL_MS, signal);
    }
  }
}
