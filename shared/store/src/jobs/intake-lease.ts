// A job can be cancelled while url-judge is storing its seeds. The judge therefore writes only under a lease, which it
// can get only while the job is receiving, and the job is neither counted nor deleted until every lease has ended.
import type { Store } from '../connect.ts';
import type { JobDocument } from './documents.ts';
import { deleteDocumentsOfRun } from './delete-run.ts';
import { isBeingDeleted } from './long-operations.ts';

/** Longer than a write can take before it times out. It is also how long a judge that died can hold up a cancel. */
const LEASE_MS = 20_000;
const RENEW_AFTER_MS = 200;

export const intakeLeaseEnd = (): Date => new Date(Date.now() + LEASE_MS);

export const isStoringSeeds = ({ intake = {} }: JobDocument): boolean =>
  Object.values(intake).some((end) => end.getTime() > Date.now());

export class IntakeLease {
  readonly #store: Store;
  readonly #run: string;
  readonly #field: string;
  /** Zero while it is not held. */
  #endsAt: number;

  constructor(store: Store, { run, intake }: JobDocument, holder: string) {
    this.#store = store;
    this.#run = run;
    this.#field = `intake.${holder}`;
    this.#endsAt = intake?.[holder]?.getTime() ?? 0;
  }

  /** Ask before each batch of writes. It also shows the scheduler that the job's parts have not stopped coming. */
  async mayWrite(): Promise<boolean> {
    if (this.#endsAt - Date.now() > LEASE_MS - RENEW_AFTER_MS) return true;
    const end = intakeLeaseEnd();
    const { matchedCount } = await this.#store.jobs.updateOne(
      { run: this.#run, state: 'receiving' },
      { $set: { [this.#field]: end, lastPartAt: new Date() } },
    );
    if (matchedCount === 1) this.#endsAt = end.getTime();
    return matchedCount === 1;
  }

  /**
   * Returns the job as it now is, or null if it has been deleted. A judge that stalled past its lease may have written
   * after the job was counted or deleted, and takes that back here.
   */
  async release(): Promise<JobDocument | null> {
    const [store, run] = [this.#store, this.#run];
    const update = { $unset: { [this.#field]: '' as const } };
    const job = await store.jobs.findOneAndUpdate({ run }, update, { returnDocument: 'after' });
    if (this.#endsAt === 0) return job;
    if (!job || isBeingDeleted(job)) {
      await deleteDocumentsOfRun(store, run);
    } else if (job.finishedAt && !job.startedAt) await store.urls.deleteMany({ run, reason: 'queued' });
    return job;
  }
}
