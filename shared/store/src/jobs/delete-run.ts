// Removing a run.
import { documentsOfRun } from '../collections.ts';
import type { Store } from '../connect.ts';
import { releaseShares, spareSharedBodies } from '../pages/shares.ts';

/** All but the job's own, and the bodies that other runs still share. */
export async function deleteDocumentsOfRun(store: Store, run: string): Promise<void> {
  await releaseShares(store, run);
  const spared = (await spareSharedBodies(store, run)) ? ['bodies', 'bodyParts'] : [];
  const doomed = documentsOfRun(store, run).filter(({ name }) => !spared.includes(name));
  await Promise.all(doomed.map(({ collection, filter }) => collection.deleteMany(filter)));
}

/** The job's own document goes last, so that a deletion that was cut short can be found and done again. */
export async function deleteRun(store: Store, run: string): Promise<void> {
  await (await import('../history/settle.ts')).settleRefreshesOf(store, run);
  await deleteDocumentsOfRun(store, run);
  await store.jobs.deleteOne({ run });
}

/** As `deleteRun`, for many small runs in one command to each collection. */
export async function deleteRuns(store: Store, runs: string[]): Promise<void> {
  if (runs.length === 0) return;
  const byCollection = Map.groupBy(
    runs.flatMap((run) => documentsOfRun(store, run)),
    ({ name }) => name,
  );
  await Promise.all(
    [...byCollection.values()].map(async (ofRuns) =>
      ofRuns[0]?.collection.deleteMany({ $or: ofRuns.map(({ filter }) => filter) }),
    ),
  );
  await store.jobs.deleteMany({ run: { $in: runs } });
}
