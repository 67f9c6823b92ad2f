// Carrying out the retries that users have asked for. The job leases nothing meanwhile, so its failures only shrink.
import type { Retry } from '@pentapod/store/jobs/documents';
import { JOB_CHANGE_KNOWN_MS } from '@pentapod/store/jobs/live-runs';
import { perform, type Task } from '../core/tasks.ts';
import type { Leases } from '../hosts/leases.ts';
import type { Job } from './job.ts';

function* requeue({ run }: Job, retry: Retry, leases: Leases): Task {
  // A service may still take the job for ended, or not know that it was refreshed or given new rules since.
  if (retry.reopens) yield* perform('wait', JOB_CHANGE_KNOWN_MS);
  for (;;) {
    const urls = yield* perform('findUrlsToRequeue', run, retry);
    if (urls.length === 0) return yield* perform('completeRetry', run, retry);
    // Any successor starts after this read, and so queues these URLs itself before it ends the job.
    if (!(yield* perform('isLatestTerm'))) return;
    // No report tells of a dead letter, so its URLs would be passed over until their lease expired.
    const deadLettered = urls.filter(({ reason }) => reason === 'dead-letter').map(({ _id }) => _id);
    for (const id of deadLettered) leases.release(id, 'dead-letter');
    const ids = urls.map(({ _id }) => _id);
    yield* perform('requeueUrls', run, retry, ids);
    if (deadLettered.length > 0) yield* perform('dropSpentDeadLetters', deadLettered);
  }
}

export function* requeueFailedUrls(job: Job, leases: Leases): Task {
  const document = yield* perform('readJob', job.run);
  for (const retry of document?.retries ?? []) yield* requeue(job, retry, leases);
  job.noteRetries(false);
}
