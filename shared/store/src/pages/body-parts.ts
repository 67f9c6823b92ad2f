// A file that is too large for a message or a document is kept in parts. The fetcher stores them as the file arrives,
// before its hash is known, under a random name: an upload. The parser then makes that upload a body, or drops it.
import { randomUUID } from 'node:crypto';
import { FORMAT } from '@pentapod/contracts/version';
import type { Store } from '../connect.ts';
import type { JobDocument } from '../jobs/documents.ts';
import type { BodyDocument } from './documents.ts';
import { gathered } from '../gather.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun, idsOfRun } from '../schema.ts';

export type Parts = NonNullable<BodyDocument['parts']>;

const partId = (run: string, upload: string, index: number): string =>
  idInRun(run, `${upload}.${String(index).padStart(6, '0')}`);

const partsOf = (run: string, upload: string) => idsOfRun(idInRun(run, upload));

export class Upload {
  readonly parts: Parts = { upload: randomUUID(), count: 0 };
  readonly #store: Store;
  readonly #run: string;

  constructor(store: Store, run: string) {
    this.#store = store;
    this.#run = run;
  }

  /** `data` is one zstd frame. The last part is given the hash of the whole file. */
  async add(data: Uint8Array, contentHash?: string): Promise<void> {
    const _id = partId(this.#run, this.parts.upload, this.parts.count++);
    await insertNew(this.#store.bodyParts, [{ _id, v: FORMAT, data, contentHash }]);
  }

  drop(): Promise<void> {
    return dropUpload(this.#store, this.#run, this.parts.upload);
  }
}

export async function dropUpload(store: Store, run: string, upload: string): Promise<void> {
  await store.bodyParts.deleteMany(partsOf(run, upload));
}

export const hasAllParts = async (store: Store, run: string, { upload, count }: Parts): Promise<boolean> =>
  (await store.bodyParts.countDocuments(partsOf(run, upload))) === count;

/** Each is asked for on its own, so that a slow reader holds one part and no cursor. */
export async function* readParts(store: Store, run: string, { upload, count }: Parts): AsyncGenerator<Uint8Array> {
  for (let index = 0; index < count; index++) {
    const part = await store.bodyParts.findOne({ _id: partId(run, upload, index) });
    if (!part) throw new Error(`part ${index + 1} of ${count} of the body is missing`);
    yield part.data;
  }
}

/** Most runs have none, and one query shows that for all that end together. */
const haveAnyParts = gathered(
  async (store: Store, runs: string[]) =>
    (await store.bodyParts.findOne({ $or: runs.map(idsOfRun) }, { projection: { _id: 1 } })) !== null,
);

/** For a run that has ended: drops the uploads that no body names, which a crash or a lost message leaves. */
export async function dropUnusedUploads(store: Store, ended: Pick<JobDocument, 'run' | 'finishedAt'>): Promise<void> {
  const { run } = ended;
  if (!(await haveAnyParts(store, run))) return;
  const { $gte, $lt } = idsOfRun(run)._id;
  // Going backwards meets each upload at its last part.
  for (let before = $lt; ;) {
    const options = { sort: { _id: -1 }, projection: { contentHash: 1 } } as const;
    const last = await store.bodyParts.findOne({ _id: { $gte, $lt: before } }, options);
    if (!last) return;
    before = last._id.slice(0, last._id.lastIndexOf('.'));
    const upload = before.slice($gte.length);
    const usedBy = last.contentHash && { _id: idInRun(run, last.contentHash), 'parts.upload': upload };
    if (usedBy && (await store.bodies.countDocuments(usedBy)) > 0) continue;
    // If a retry has reopened the job, the upload may be under way.
    if ((await store.jobs.countDocuments(ended)) === 0) return;
    await dropUpload(store, run, upload);
  }
}
