// Deleting a job, and long operations whose caller has gone.
import { Conflict } from '@pentapod/contracts/errors';
import { extractJob } from '@pentapod/operations/extraction/extract-job';
import { deleteJob } from '@pentapod/operations/jobs/delete';
import { stageCaptures, stagedId } from '@pentapod/store/browser/captures';
import { saveScreenshot } from '@pentapod/store/browser/screenshots';
import { saveVerdicts } from '@pentapod/store/browser/verdicts';
import { collections } from '@pentapod/store/collections';
import { Upload } from '@pentapod/store/pages/body-parts';
import { digestOfRules } from '@pentapod/store/records/page-records';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { START_TIMEOUT_MS, startPipeline } from '../support/pipeline.ts';
import { startCommand, startService, until } from '../support/processes.ts';
import { hub } from '../support/site.ts';

let pipeline;
beforeAll(async () => void (pipeline = await startPipeline()), START_TIMEOUT_MS);
afterAll(() => pipeline?.close());

/** Written out, so that a collection that the registry wrongly takes for shared is noticed. */
const SHARED_BY_RUNS = [
  'hosts',
  'robots',
  'clocks',
  'leaders',
  'waits',
  'replicas',
  'deadLetters',
  'schedules',
  'keys',
  'quotaLocks',
  'tickets',
  'blocks',
  'byteLimits',
  'schema',
];

async function collectionsHolding(run) {
  const names = [];
  for (const collection of await pipeline.store.db.collections()) {
    if (await collection.findOne({ $or: [{ run }, { _id: { $regex: `^${run}` } }] }))
      names.push(collection.collectionName);
  }
  return new Set(names);
}

const jobWithId = (_id) => pipeline.store.jobs.findOne({ _id });
const crawlHub = async (count) => (await pipeline.crawl({ seeds: [(await pipeline.site(hub(count))).url()] })).job;
const rulesFor = (name) => [{ fields: { [name]: 'title' } }];
const fieldsOfRecords = async (job) =>
  (await pipeline.store.records.find({ job }).toArray()).map(({ data }) => Object.keys(data).join());

test('delete leaves nothing of a job that fills every collection, spares another, and frees the id', async () => {
  const { store } = pipeline;
  const words = Array.from({ length: 200 }, (_, index) => `word${index}`).join(' ');
  const site = await pipeline.site({
    '/': ['/article', '/hidden', '/list?page=1'],
    '/article': { body: `<title>Article</title><link rel=stylesheet href=/a.css><p>${words}` },
    '/a.css': { headers: { 'content-type': 'text/css' }, body: '@import "b.css";' },
    '/hidden': { body: '<meta name="robots" content="noindex"><a href="/">home</a><input type="password">' },
    '/list?page=1': ['/list?page=2'],
    '/list?page=2': [],
  });
  async function fill(id) {
    const fields = {
      id,
      seeds: [site.url()],
      mirrors: 'collapse',
      nearDuplicates: true,
      assets: true,
      extract: rulesFor('title'),
    };
    const { job, pages } = await pipeline.crawl(fields);
    const [{ run }, [{ _id: page }]] = [job, pages];
    await until('the job is announced', async () => (await jobWithId(id)).announced);
    // What only a browser, or a crash, leaves.
    await saveScreenshot(store, run, page, Buffer.from('png'));
    await saveVerdicts(store, run, site.address, []);
    const capture = { v: 1, capture: 1, fetchedAt: new Date(), body: Buffer.from('') };
    await stageCaptures(store, [{ _id: stagedId(run, page, 'attempt', 1), ...capture }]);
    await new Upload(store, run).add(Buffer.from('part'));
    await store.db.collection('deliveries').insertOne({ _id: `${run}.webhook`, run, state: 'delivered' });
    // And only a refresh, or a schedule's run.
    await store.db.collection('history').insertOne({ _id: `${run}.${page}` });
    await store.db.collection('bodyShares').insertOne({ _id: `${run}.hash`, body: 'other.hash' });
    await store.jars.insertOne({ _id: `${run}.site.test`, v: 1 });
    await store.visits.insertOne({ _id: `visit of ${id}`, run, urls: [page], reported: true });
    return job;
  }
  const [doomed, spared] = [await fill('reused'), await fill('spared')];
  const existing = (await store.db.collections()).map(({ collectionName }) => collectionName);
  const ofRuns = new Set([...existing, ...Object.keys(collections)].filter((name) => !SHARED_BY_RUNS.includes(name)));
  expect(await collectionsHolding(doomed.run)).toEqual(ofRuns);

  expect(await pipeline.command(['delete', 'reused'])).toMatchObject({ code: 0, stderr: 'Job reused is deleted.\n' });
  expect(await collectionsHolding(doomed.run)).toEqual(new Set());
  expect(await collectionsHolding(spared.run)).toEqual(ofRuns);
  expect((await fill('reused')).reasons).toEqual(doomed.reasons);
});

describe.concurrent('a long operation', () => {
  test('is finished by a service once its command has been interrupted', async () => {
    const gate = Promise.withResolvers();
    const site = await pipeline.site({ '/': () => gate.promise });
    const { id } = await pipeline.submit({ seeds: [site.url()] });
    await until('the seed is asked for', () => site.requested().length > 0);
    const { run } = await jobWithId(id);
    // The open request keeps the deletion waiting.
    const { child, ended } = startCommand(['delete', id], pipeline.env);
    await until('the job is cancelled', async () => (await jobWithId(id)).state === 'cancelled');
    child.kill('SIGINT');
    expect(await ended).toMatchObject({ code: 130, stderr: expect.stringContaining('services finish the deletion') });
    expect((await jobWithId(id)).operation).toMatchObject({ name: 'delete', requestedBy: 'operator' });

    gate.resolve([]);
    await until('the job is gone', async () => !(await jobWithId(id)));
    expect(await collectionsHolding(run)).toEqual(new Set());
  });

  test('is finished once the lease of a process that died has run out', async () => {
    const { _id: id } = await crawlHub(60);
    const stop = new AbortController();
    const onProgress = ({ type }) => type === 'pages' && stop.abort();
    const stopped = extractJob(pipeline.context, { id, rules: rulesFor('a') }, { signal: stop.signal, onProgress });
    await expect(stopped).rejects.toThrow('aborted');
    const leasedUntil = new Date(Date.now() + 1000);
    const lease = { 'operation.holder': 'dead', 'operation.leasedUntil': leasedUntil };
    await pipeline.store.jobs.updateOne({ _id: id }, { $set: lease });
    expect(await fieldsOfRecords(id)).toHaveLength(50);

    await until('it is complete', async () => !(await jobWithId(id)).operation);
    expect(Date.now()).toBeGreaterThan(leasedUntil.getTime());
    expect(await fieldsOfRecords(id)).toEqual(Array(61).fill('a'));
    expect(await jobWithId(id)).not.toHaveProperty('reapplying');
  });

  test.each([
    ['other rules', (id) => extractJob(pipeline.context, { id, rules: rulesFor('b') }), Array(121).fill('b')],
    ['a deletion', (id) => deleteJob(pipeline.context, { id }), []],
  ])('gives way to %s, and leaves none of its records', async (_, replace, fields) => {
    const { store } = pipeline;
    const { _id: id } = await crawlHub(120);
    // The second request comes while the first is in the middle of writing.
    let second: Promise<unknown> | undefined;
    const records = Object.create(store.records);
    records.insertMany = async (...args) => {
      const { requestedAt } = (await jobWithId(id)).operation;
      if (!second) {
        second = replace(id);
        await until('it is recorded', async () => (await jobWithId(id)).operation.requestedAt > requestedAt);
      }
      return store.records.insertMany(...args);
    };
    const context = { ...pipeline.context, store: async () => ({ ...store, records }) };
    await expect(extractJob(context, { id, rules: rulesFor('a') })).rejects.toThrow(Conflict);
    await second;
    expect(await fieldsOfRecords(id)).toEqual(fields);
  });
});

test('what a command of the first release left half done is finished when a parser starts', async () => {
  const { jobs } = pipeline.store;
  const [deleting, reapplying] = await Promise.all([crawlHub(1), crawlHub(1)]);
  const extract = rulesFor('a');
  await jobs.updateOne({ run: deleting.run }, { $set: { reason: 'deleting' } });
  await jobs.updateOne(
    { run: reapplying.run },
    { $set: { 'options.extract': extract, reapplying: digestOfRules(extract) } },
  );
  const parser = await startService('parser', pipeline.env);
  onTestFinished(() => parser.stop('SIGKILL'));

  await until(
    'both are done',
    async () => !(await jobWithId(deleting._id)) && !(await jobWithId(reapplying._id)).reapplying,
  );
  expect(await collectionsHolding(deleting.run)).toEqual(new Set());
  expect(await fieldsOfRecords(reapplying._id)).toEqual(['a', 'a']);
});
