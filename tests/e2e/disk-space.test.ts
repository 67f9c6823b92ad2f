// The room that `delete` gives back. These tests have a MongoDB to themselves, because another test's queries and
// checkpoints would change what it writes to disk.
import { randomBytes } from 'node:crypto';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startMongoDb } from '@pentapod/cli/local-stack/servers/mongodb';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { START_TIMEOUT_MS, startPipeline } from '../support/pipeline.ts';
import { runCommand } from '../support/processes.ts';
import { hub } from '../support/site.ts';

let dir, mongodb, pipeline;
beforeAll(async () => {
  dir = await mkdtemp(join(tmpdir(), 'pentapod-disk-'));
  mongodb = await startMongoDb({ dir });
  pipeline = await startPipeline({ PENTAPOD_MONGODB_URL: mongodb.url });
}, START_TIMEOUT_MS);
afterAll(async () => {
  await pipeline?.close();
  await mongodb?.stop();
  await rm(dir, { recursive: true, force: true });
});

const checkpoint = () => pipeline.store.db.admin().command({ fsync: 1 });
const onDisk = async () => (await pipeline.store.db.command({ collStats: 'bodies' })).storageSize;

/** Stores 12 MB that do not compress. MongoDB takes a checkpoint every minute, so most crawls meet some. */
async function largeJob({ pages = 4, checkpoints = 0 } = {}) {
  let served = 0;
  async function page() {
    if (checkpoints > 0 && ++served % (pages / checkpoints) === 0) await checkpoint();
    return { body: `<!--${randomBytes(12e6 / pages).toString('base64')}-->` };
  }
  const site = await pipeline.site(hub(pages, page));
  const { job } = await pipeline.crawl({ seeds: [site.url()] });
  await checkpoint();
  expect(await onDisk()).toBeGreaterThan(12e6);
  return job._id;
}

test.each([
  { pages: 4, checkpoints: 0 },
  { pages: 4, checkpoints: 4 },
  { pages: 100, checkpoints: 5 },
])('delete gives back the disk of $pages pages that met $checkpoints checkpoints', async (shape) => {
  const id = await largeJob(shape);
  const before = await onDisk();

  const { stderr } = await pipeline.command(['delete', id]);
  expect(await onDisk()).toBeLessThan(1.1e6);
  const [, megabytes] = /is deleted\.\nMongoDB gave (\d+) MB of the disk back\.\n$/.exec(stderr) ?? [];
  expect(Math.abs(megabytes - (before - (await onDisk())) / 1e6), stderr).toBeLessThan(1);
  expect(await pipeline.store.bodies.countDocuments()).toBe(0);
});

test('delete names the collections that it may not compact', async () => {
  const id = await largeJob();
  const { db } = pipeline.store;
  await db
    .admin()
    .command({ createUser: 'writer', pwd: 'secret', roles: [{ role: 'readWrite', db: db.databaseName }] });
  const url = Object.assign(new URL(mongodb.url), { username: 'writer', password: 'secret' });

  const { code, stderr } = await runCommand(['delete', id], { ...pipeline.env, PENTAPOD_MONGODB_URL: url.href });
  expect(stderr).toContain('run its compact command on: bodies\n');
  expect(code).toBe(0);
});
