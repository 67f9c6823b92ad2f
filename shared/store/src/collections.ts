// Every collection, with its indexes and how a run's documents are found in it.
import type { Document, Filter, IndexDescription } from 'mongodb';
import type { Store } from './connect.ts';
import { idsOfRun, URGENT_URLS, URLS_BY_REASON } from './schema.ts';

interface CollectionEntry {
  /** A run's documents have it in the field `run`, or at the start of `_id`. Absent if they outlive any run. */
  runIn?: 'field' | 'id';
  indexes?: IndexDescription[];
}

/** Twice the longest delay, so a clock outlives any wait that it records. */
const CLOCK_LIFETIME_S = 2 * 86_400;
/** A failure's count has to outlast the pause that it causes, so that the next pause can be longer. */
const EXPIRED_ROBOTS_LIFETIME_S = 3600;

/** Creating a collection takes several writes to disk, which the first job should not have to wait for. */
const createdAhead = [{ key: { _id: 1 } }];

const having = (field: string) => ({ partialFilterExpression: { [field]: { $exists: true } } });

/** A new index is created at the next start. Changing or dropping one takes a migration. */
export const collections = {
  jobs: {
    indexes: [
      { key: { run: 1 }, unique: true },
      { key: { joinKey: 1 }, unique: true, sparse: true },
      { key: { state: 1, submittedAt: 1 }, partialFilterExpression: { announced: false } },
      { key: { submittedAt: 1, _id: 1 } },
      { key: { 'operation.name': 1 }, sparse: true },
      { key: { 'firecrawl.webhook.dueAt': 1 }, sparse: true },
      { key: { expiresAt: 1 }, sparse: true },
      { key: { previousRun: 1, finishedAt: 1 }, ...having('previousRun') },
      { key: { historyFrom: 1 }, sparse: true },
      { key: { owner: 1, submittedAt: 1, _id: 1 }, ...having('owner') },
      { key: { idempotencyKey: 1 }, unique: true, sparse: true },
      { key: { 'schedule.name': 1, submittedAt: 1 }, ...having('schedule.name') },
    ],
  },
  seeds: { runIn: 'id', indexes: [{ key: { urlId: 1 }, ...having('meta') }] },
  scopes: { runIn: 'id', indexes: createdAhead },
  urls: {
    runIn: 'field',
    indexes: [
      { key: URLS_BY_REASON },
      { key: URGENT_URLS, partialFilterExpression: { urgent: true, reason: 'queued' } },
      { key: { run: 1, nextAttemptAt: 1 }, partialFilterExpression: { reason: 'retrying' } },
      { key: { run: 1, rejudge: 1 }, partialFilterExpression: { rejudge: true } },
    ],
  },
  pages: {
    runIn: 'field',
    indexes: [
      { key: { run: 1 } },
      { key: { run: 1, capture: 1 }, partialFilterExpression: { capture: { $gt: 0 } } },
      { key: { run: 1, soft404: 1 }, partialFilterExpression: { soft404: true } },
    ],
  },
  bodies: { runIn: 'id', indexes: createdAhead },
  bodyParts: { runIn: 'id' },
  bodyShares: { runIn: 'id', indexes: [{ key: { body: 1 } }] },
  history: { runIn: 'id', indexes: [{ key: { run: 1 } }] },
  records: { runIn: 'id', indexes: [{ key: { job: 1, _id: 1 } }, { key: { run: 1, seed: 1 } }] },
  linkLists: { runIn: 'id' },
  assets: { runIn: 'field', indexes: [{ key: { run: 1 } }] },
  references: { runIn: 'id' },
  obstacles: { runIn: 'id' },
  shapes: { runIn: 'id' },
  sketches: { runIn: 'id' },
  bands: { runIn: 'id' },
  stagedCaptures: { runIn: 'id' },
  jars: { runIn: 'id' },
  screenshots: { runIn: 'id' },
  deliveries: {
    runIn: 'field',
    indexes: [
      { key: { run: 1, state: 1 } },
      { key: { nextAttemptAt: 1, place: 1, run: 1, origin: 1 }, ...having('nextAttemptAt') },
    ],
  },
  renderVerdicts: { runIn: 'id' },
  visits: { runIn: 'field', indexes: createdAhead },
  sites: {
    runIn: 'field',
    indexes: [
      { key: { run: 1, digest: 1 } },
      { key: { run: 1, group: 1 }, ...having('group') },
      { key: { run: 1, agreed: 1 }, ...having('twin') },
      { key: { run: 1, reviewAt: 1 }, ...having('reviewAt') },
    ],
  },
  hosts: { indexes: [{ key: { addresses: 1 } }, { key: { 'group.id': 1 }, sparse: true }] },
  robots: { indexes: [{ key: { expiresAt: 1 }, expireAfterSeconds: EXPIRED_ROBOTS_LIFETIME_S }] },
  clocks: {
    indexes: [
      { key: { notBefore: 1 }, expireAfterSeconds: CLOCK_LIFETIME_S },
      { key: { 'streaks.run': 1 }, sparse: true },
    ],
  },
  keys: { indexes: [{ key: { digest: 1 }, unique: true }] },
  quotaLocks: {},
  schedules: { indexes: [{ key: { nextAt: 1 } }, { key: { starting: 1 } }, { key: { basis: 1 } }] },
  tickets: { indexes: [{ key: { expiresAt: 1 }, expireAfterSeconds: 0 }] },
  blocks: {},
  byteLimits: { indexes: [{ key: { takenUntil: 1 }, expireAfterSeconds: 60 }] },
  leaders: {},
  replicas: { indexes: [{ key: { expiresAt: 1 }, expireAfterSeconds: 0 }] },
  waits: { indexes: [{ key: { expiresAt: 1 }, expireAfterSeconds: 0 }] },
  deadLetters: { indexes: [{ key: { at: 1, _id: 1 } }] },
} satisfies Record<string, CollectionEntry>;

export type CollectionName = keyof typeof collections;

export const collectionEntries = Object.entries(collections) as [CollectionName, CollectionEntry][];

/** For each collection that holds a run's documents, the filter that finds them. The job's own is not among them. */
export function documentsOfRun({ db }: Store, run: string) {
  return collectionEntries
    .filter(([, { runIn }]) => runIn)
    .map(([name, { runIn }]) => {
      const filter: Filter<Document & { _id: string }> = runIn === 'id' ? idsOfRun(run) : { run };
      return { name, collection: db.collection<Document & { _id: string }>(name), filter };
    });
}
