import type { Store } from '../connect.ts';
import type { DeadLetterDocument } from './documents.ts';

/** A message that is dead-lettered again replaces its earlier copy. */
export async function saveDeadLetter(store: Store, { _id, ...fields }: DeadLetterDocument): Promise<void> {
  await store.deadLetters.replaceOne({ _id }, fields, { upsert: true });
}
