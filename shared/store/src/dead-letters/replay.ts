// Reading dead letters, and putting the URLs that they carried back in the frontier.
import { verdict, type Reason } from '@pentapod/contracts/reasons';
import type { Store } from '../connect.ts';
import type { DeadLetterDocument } from './documents.ts';
import type { UrlDocument } from '../urls/documents.ts';

/** Oldest first. Each may be as large as a document can be, so they are streamed. */
export function deadLettersInOrder(
  store: Store,
  limit: number,
  after?: { at: Date; id: string },
): AsyncIterable<DeadLetterDocument> {
  const filter = after && { at: { $gte: after.at }, $or: [{ at: { $gt: after.at } }, { _id: { $gt: after.id } }] };
  return store.deadLetters.find(filter ?? {}, { sort: { at: 1, _id: 1 }, limit });
}

export const deadLetterIds = (store: Store): Promise<string[]> => store.deadLetters.distinct('_id');

export const findDeadLetter = (store: Store, id: string): Promise<DeadLetterDocument | null> =>
  store.deadLetters.findOne({ _id: id });

/** One that has come straight back has a newer date, and stays. */
export async function deleteDeadLetter(store: Store, { _id, at }: DeadLetterDocument): Promise<void> {
  await store.deadLetters.deleteOne({ _id, at });
}

/** Those of its URLs that have had no other outcome since. */
export const urlsOfDeadLetter = (store: Store, { urls }: DeadLetterDocument): Promise<UrlDocument[]> =>
  store.urls.find({ _id: { $in: urls }, reason: 'dead-letter' }).toArray();

/** Removes the letters that carried any of these URLs, unless another of theirs still has the reason `dead-letter`. */
export async function dropSpentDeadLetters(store: Store, ids: string[]): Promise<void> {
  for await (const letter of store.deadLetters.find({ urls: { $in: ids } }, { projection: { body: 0 } })) {
    if ((await urlsOfDeadLetter(store, letter)).length === 0) await deleteDeadLetter(store, letter);
  }
}

export async function changeReason(store: Store, ids: string[], from: Reason, to: Reason): Promise<void> {
  await store.urls.updateMany({ _id: { $in: ids }, reason: from }, { $set: verdict(to), $unset: { detail: '' } });
}

/** Keeps the scheduler from finishing the job on a look that it took before now. False if the job has stopped. */
export async function raiseRevisionUnlessStopped(store: Store, run: string): Promise<boolean> {
  const raised = await store.jobs.updateOne({ run, state: { $in: ['running', 'paused'] } }, { $inc: { revision: 1 } });
  return raised.matchedCount > 0;
}
