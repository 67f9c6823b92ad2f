import { MongoClient, MongoServerSelectionError, type Collection, type Db, type MongoClientOptions } from 'mongodb';
import { describeError, UsageError } from '@pentapod/contracts/errors';
import { settleOptions, type StoreOptions } from './connection-options.ts';
import { ConnectionThatFailsWrites } from './connection-type.ts';
import type { DeadLetterDocument } from './dead-letters/documents.ts';
import type { HostDocument } from './hosts/documents.ts';
import type { JobDocument } from './jobs/documents.ts';
import type {
  PageDocument,
  BodyDocument,
  BodyPartDocument,
  LinkListDocument,
  AssetDocument,
  ReferencesDocument,
  SketchDocument,
  BandDocument,
} from './pages/documents.ts';
import type { RecordDocument } from './records/documents.ts';
import type { RobotsDocument } from './robots/documents.ts';
import type { SeedDocument, ScopeDocument } from './seeds/documents.ts';
import type { SiteDocument } from './sites/documents.ts';
import type { UrlDocument, ObstacleDocument, ShapeDocument } from './urls/documents.ts';
import type { JarDocument, VisitDocument, ClockDocument, LeaderDocument } from './visits/documents.ts';

/** docs/reference/documents.md describes the collections for people who query them directly. */
export interface Store {
  db: Db;
  jobs: Collection<JobDocument>;
  seeds: Collection<SeedDocument>;
  scopes: Collection<ScopeDocument>;
  urls: Collection<UrlDocument>;
  pages: Collection<PageDocument>;
  records: Collection<RecordDocument>;
  bodies: Collection<BodyDocument>;
  bodyParts: Collection<BodyPartDocument>;
  linkLists: Collection<LinkListDocument>;
  assets: Collection<AssetDocument>;
  references: Collection<ReferencesDocument>;
  obstacles: Collection<ObstacleDocument>;
  shapes: Collection<ShapeDocument>;
  sketches: Collection<SketchDocument>;
  bands: Collection<BandDocument>;
  hosts: Collection<HostDocument>;
  sites: Collection<SiteDocument>;
  jars: Collection<JarDocument>;
  robots: Collection<RobotsDocument>;
  visits: Collection<VisitDocument>;
  clocks: Collection<ClockDocument>;
  leaders: Collection<LeaderDocument>;
  deadLetters: Collection<DeadLetterDocument>;
  /** About options in the URL that are not obeyed. */
  warnings: string[];
  connect(): Promise<unknown>;
  close(): Promise<void>;
}

/** An election usually takes about 12 s. */
const ELECTION_MS = 30_000;

const isElection = (error: unknown): boolean =>
  error instanceof MongoServerSelectionError &&
  [...(error.reason?.servers.values() ?? [])].some(({ type }) => type === 'RSSecondary');

/** A server that does not answer is reported within seconds, but a replica set is given time to elect a primary. */
async function connect(client: MongoClient): Promise<unknown> {
  for (const deadline = performance.now() + ELECTION_MS; ;) {
    try {
      return await client.connect();
    } catch (error) {
      if (!isElection(error) || performance.now() > deadline) throw error;
    }
  }
}

/** For work that grows with the job: counting, exporting, deleting. */
export const longQueryOptions: MongoClientOptions = { socketTimeoutMS: 3_600_000 };

export function createStore(mongodbUrl: string, options: StoreOptions): Store {
  const settled = settleOptions(mongodbUrl, options);
  const clientOptions = { ...settled.client, connectionType: ConnectionThatFailsWrites };
  let client: MongoClient;
  try {
    client = new MongoClient(mongodbUrl, clientOptions);
  } catch (error) {
    throw new UsageError(`PENTAPOD_MONGODB_URL is not valid: ${describeError(error)}`);
  }
  const namesDatabase = /^[^/]+\/\/[^/]+\/[^?]/.test(mongodbUrl);
  const db = client.db(namesDatabase ? undefined : 'pentapod', settled.database);
  return {
    db,
    jobs: db.collection('jobs'),
    seeds: db.collection('seeds'),
    scopes: db.collection('scopes'),
    urls: db.collection('urls'),
    pages: db.collection('pages'),
    records: db.collection('records'),
    bodies: db.collection('bodies'),
    bodyParts: db.collection('bodyParts'),
    linkLists: db.collection('linkLists'),
    assets: db.collection('assets'),
    references: db.collection('references'),
    obstacles: db.collection('obstacles'),
    shapes: db.collection('shapes'),
    sketches: db.collection('sketches'),
    bands: db.collection('bands'),
    hosts: db.collection('hosts'),
    sites: db.collection('sites'),
    jars: db.collection('jars'),
    robots: db.collection('robots'),
    visits: db.collection('visits'),
    clocks: db.collection('clocks'),
    leaders: db.collection('leaders'),
    deadLetters: db.collection('deadLetters'),
    warnings: settled.warnings,
    connect: () => connect(client),
    close: () => client.close(),
  };
}
