// What a fetcher has to know of a job while its visits are under way.
import type { JobOptions } from '@pentapod/contracts/jobs/spec';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';

export interface JobPace extends Pick<JobDocument, 'run' | 'optionsVersion'> {
  options: Pick<JobOptions, 'delayMs' | 'maxBytesPerSecond'>;
}

/** By run, for those that have not ended, and have a byte limit or have been updated. */
export async function readJobPaces({ jobs }: Store, runs: string[]): Promise<Map<string, JobPace>> {
  const limit = 'options.maxBytesPerSecond';
  const found = await jobs
    .find<JobPace>(
      { run: { $in: runs }, finishedAt: null, $or: [{ [limit]: { $gt: 0 } }, { updates: { $exists: true } }] },
      { projection: { run: 1, optionsVersion: 1, 'options.delayMs': 1, [limit]: 1 } },
    )
    .toArray();
  return new Map(found.map((job) => [job.run, job]));
}
