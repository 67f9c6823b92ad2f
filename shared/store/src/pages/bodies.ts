// The body store. A run has each body once, under its hash, however many of its pages have that body.
// A schedule's run may have a share in its place, which every function here follows.
import { FORMAT } from '@pentapod/contracts/version';
import { unpackBody } from '@pentapod/documents/body/packing';
import { Document, sourceOf } from '@pentapod/documents/document';
import { isReadAsText } from '@pentapod/documents/files/kinds';
import type { Collection } from 'mongodb';
import type { Store } from '../connect.ts';
import type { BodyDocument, PageDocument } from './documents.ts';
import { findByIds } from '../gather.ts';
import { insertNew } from '../insert-new.ts';
import { idInRun } from '../schema.ts';
import { dropUpload, hasAllParts, readParts, Upload, type Parts } from './body-parts.ts';
import { runOfBody, sharesOf, useShares } from './shares.ts';

export type BodyKey = Pick<PageDocument, 'run' | 'contentHash'>;

type NewPage = BodyKey & Pick<PageDocument, '_id' | 'url' | 'bodyRun'> & Pick<BodyDocument, 'ofAsset'>;

interface WholeBody {
  /** Compressed with zstd. */
  packed: Uint8Array;
  /** Before compression. */
  size: number;
}

interface BodyInParts {
  parts: Parts;
  size: number;
}

/** With `mayBeShared`, its run may hold a share in it, and then does not store it. */
export type NewBody = (WholeBody | BodyInParts) & { mayBeShared?: boolean };

/** The page that had a body first. */
export type BodyOwner = Pick<BodyDocument, 'page' | 'url'>;

export const bodyId = ({ run, contentHash }: BodyKey): string => idInRun(run, contentHash);

type Owned = Pick<BodyDocument, '_id' | 'page' | 'url' | 'ofAsset'>;

const OWNER = { projection: { page: 1, url: 1, ofAsset: 1 } };

/** For bodies, or shares, that were there already. One that no page has had yet goes to the first that comes. */
async function claim(collection: Collection<Owned>, claimants: Owned[]): Promise<Map<string, Owned>> {
  const ids = claimants.map(({ _id }) => _id);
  async function findOwners() {
    const found = ids.length === 0 ? [] : await collection.find({ _id: { $in: ids } }, OWNER).toArray();
    return new Map(found.map((owner) => [owner._id, owner]));
  }
  const owners = await findOwners();
  const claims = claimants.filter(({ _id, ofAsset }) => !ofAsset && owners.get(_id)?.ofAsset);
  if (claims.length === 0) return owners;
  await collection.bulkWrite(
    claims.map(({ _id, page, url }) => ({
      updateOne: { filter: { _id, ofAsset: true }, update: { $set: { page, url }, $unset: { ofAsset: '' } } },
    })),
  );
  return findOwners();
}

/** Returns, in the order given, the owner of each body that was stored already. Sets `bodyRun` where one is shared. */
export async function saveBodies(
  store: Store,
  entries: { page: NewPage; body: NewBody }[],
): Promise<(BodyOwner | undefined)[]> {
  const shares = await useShares(
    store,
    entries.filter(({ body }) => body.mayBeShared).map(({ page }) => bodyId(page)),
  );
  for (const { page } of entries) {
    const share = shares.get(bodyId(page));
    if (share) page.bodyRun = runOfBody(share.body);
  }
  const bodies = entries.map(({ page, body }): BodyDocument => {
    const content = 'packed' in body ? { data: body.packed } : { parts: body.parts };
    return {
      _id: bodyId(page),
      v: FORMAT,
      compression: 'zstd',
      ...content,
      size: body.size,
      page: page._id,
      url: page.url,
      ofAsset: page.ofAsset,
    };
  });
  const { own = [], shared = [] } = Object.groupBy(bodies, ({ _id }) => (shares.has(_id) ? 'shared' : 'own'));
  const repeated = await insertNew(store.bodies, own);
  if (repeated.length + shared.length === 0) return [];
  const owners = new Map([
    ...(await claim(store.db.collection('bodies'), repeated)),
    ...(await claim(store.db.collection('bodyShares'), shared)),
  ]);
  return bodies.map(({ _id }) => owners.get(_id));
}

export async function findOwner(store: Store, key: BodyKey): Promise<BodyOwner | null> {
  const filter = { _id: bodyId(key), ofAsset: { $exists: false } };
  return (await store.bodies.findOne(filter, OWNER)) ?? sharesOf(store).findOne(filter, OWNER);
}

export async function findBody(store: Store, key: BodyKey): Promise<BodyDocument | null> {
  const [own = null] = (await findByIds(store.bodies, [bodyId(key)])).values();
  const share = own ? null : await sharesOf(store).findOne({ _id: bodyId(key) });
  return share ? store.bodies.findOne({ _id: share.body }) : own;
}

/**
 * Makes an upload the body of its page, or drops it if the run has that body already. It can be repeated, because the
 * first upload stands for good. False if neither is there: the upload was dropped as unused when its job ended.
 */
export async function adoptUpload(store: Store, page: NewPage, body: NewBody & BodyInParts): Promise<boolean> {
  if (await hasAllParts(store, page.run, body.parts)) await saveBodies(store, [{ page, body }]);
  const stored = await findBody(store, page);
  if (stored?.parts?.upload !== body.parts.upload) await dropUpload(store, page.run, body.parts.upload);
  return stored !== null;
}

/** Where a large file's parts are, if the run holds it. */
export const findParts = async (store: Store, key: BodyKey): Promise<Parts | undefined> =>
  (await findBody(store, key))?.parts;

/** Copies a large file to another run, as an upload, so that either job can be deleted. Undefined for any other body. */
export async function copyParts(
  store: Store,
  from: BodyKey,
  run: string,
  onPart: (bytes: number) => void,
): Promise<Parts | undefined> {
  const { _id = '', parts } = (await findBody(store, from)) ?? {};
  if (!parts) return undefined;
  const upload = new Upload(store, run);
  for await (const data of readParts(store, runOfBody(_id), parts)) {
    await upload.add(data, upload.parts.count === parts.count - 1 ? from.contentHash : undefined);
    onPart(data.length);
  }
  return upload.parts;
}

/** Any body's own bytes, a few megabytes at a time. Throws if some are missing. */
export async function* streamBody(store: Store, key: BodyKey): AsyncGenerator<Buffer> {
  const { _id = '', data, parts } = (await findBody(store, key)) ?? {};
  if (data) yield unpackBody(data);
  else if (parts) for await (const part of readParts(store, runOfBody(_id), parts)) yield unpackBody(part);
  else throw new Error('the body is missing');
}

/** A body that is kept in one piece, still compressed. Undefined for a large file. */
export const readBody = async (store: Store, key: BodyKey): Promise<Uint8Array | undefined> =>
  (await findBody(store, key))?.data;

type Loadable = BodyKey & Pick<PageDocument, 'url' | 'file' | 'text' | 'markdown'>;

/** A stored body, ready to be read again. Undefined if it has been deleted. Only text is loaded of files. */
export async function loadDocument(
  store: Store,
  page: Loadable & Partial<Pick<PageDocument, 'encoding' | 'headers'>>,
): Promise<Document | undefined> {
  const source = { ...sourceOf(page), headers: page.headers };
  if (page.file && !isReadAsText(page.file)) return new Document({ ...source, bytes: Buffer.alloc(0) });
  const { data, parts } = (await findBody(store, page)) ?? {};
  if (parts) return new Document({ ...source, bytes: Buffer.concat(await Array.fromAsync(streamBody(store, page))) });
  return data && new Document({ ...source, packed: data });
}
