// One document says which migration the data stands at, and who is changing that.
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import { insertNew } from '../insert-new.ts';
import { tryLock, type Lockable } from '../lock.ts';

export interface SchemaDocument extends Lockable {
  /** The number of the last migration that is complete. */
  migration: number;
  /** The release that ran it. */
  release?: string;
  /** Digests of the registries of collections and indexes that have been created. */
  registries: string[];
}

const _id = 'schema';

const schemas = ({ db }: Store) => db.collection<SchemaDocument>('schema');

export const readSchema = (store: Store): Promise<SchemaDocument | null> => schemas(store).findOne({ _id });

export interface SchemaLock {
  /** As it was when the lock was taken. */
  schema: SchemaDocument;
  /** False if the lock has passed to another process, which then repeats the work. */
  record(progress: Partial<Pick<SchemaDocument, 'migration' | 'release' | 'registries'>>): Promise<boolean>;
  release(): Promise<void>;
}

/** Undefined while another process holds the lock. */
export async function lockSchema(store: Store): Promise<SchemaLock | undefined> {
  const collection = schemas(store);
  await insertNew(collection, [{ _id, v: FORMAT, migration: 0, registries: [] }]);
  const lock = await tryLock(collection, _id);
  return (
    lock && {
      schema: lock.document,
      record: async (progress) => (await collection.updateOne(lock.ours, { $set: progress })).matchedCount === 1,
      release: () => lock.release(),
    }
  );
}
