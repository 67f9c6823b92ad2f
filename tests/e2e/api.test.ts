// Jobs and their results over HTTP, with bad input, lost servers and a lost replica.
// @module-tag slow
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { connect } from 'node:net';
import { text as textOf } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { exportJob } from '@pentapod/operations/export/export-job';
import { planExport } from '@pentapod/operations/export/plan';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { fromBuffer } from 'yauzl';
import { startProxy } from '../faults/proxy.ts';
import { clientOf, startApi, type Api, type Client } from '../support/api.ts';
import { START_TIMEOUT_MS, startPipeline, type Pipeline } from '../support/pipeline.ts';
import { startService, until } from '../support/processes.ts';
import { hub, type Site } from '../support/site.ts';

const HOSTILE = '<title><b>Ünï</title><script>alert(1)</script><h1>Kettle</h1><p>It boils.';

let pipeline: Pipeline;
let api: Api;
let ada: Client;
let site: Site;
/** Of a job that has ended, with 24 pages on two hosts. */
let path: string;

beforeAll(async () => {
  pipeline = await startPipeline();
  api = await startApi(pipeline);
  ada = await api.client();
  const broken = ['/gone-a', '/gone-b', '/gone-c', 'https://elsewhere.test/'];
  site = await pipeline.site({ ...hub(20), '/3': broken, '/4': broken, '/5': { body: HOSTILE } });
  const seeds = [{ url: site.url(), meta: { shop: 7 } }, (await pipeline.site(hub(2))).url()];
  path = `/v1/jobs/${(await ada.crawl({ seeds, extract: [{ fields: { title: 'title' } }] })).id}`;
}, START_TIMEOUT_MS);

afterAll(async () => {
  await api?.stop();
  await pipeline?.close();
});

async function allOf(list: string, limit = 2) {
  const items = [];
  for (let cursor = ''; ;) {
    const { body } = await ada.get(`${list}${list.includes('?') ? '&' : '?'}limit=${limit}${cursor}`);
    expect(body.items.length, JSON.stringify(body)).toBeLessThanOrEqual(limit);
    items.push(...body.items);
    if (body.next === null) return items;
    cursor = `&cursor=${body.next}`;
  }
}

const exported = async (query: string) =>
  (await ada.get(`${path}/export?${query}`)).body
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));

test.for<[string, number, string[]]>([
  ['urls', 28, ['url', 'reason']],
  ['pages', 24, ['url', 'title', 'fetchedAt']],
  ['records', 24, ['url', 'meta', 'data']],
  ['broken', 6, ['from', 'to', 'status']],
])('paging through /%s gives each of the %i rows of its export once', async ([what, count, fields]) => {
  const keysOf = (rows) => rows.map((row) => JSON.stringify(fields.map((field) => row[field]))).toSorted();
  const rows = keysOf(await allOf(`${path}/${what}`));
  expect(rows).toEqual(keysOf(await exported(`what=${what}`)));
  expect(rows).toHaveLength(count);
});

test('lists are searched and filtered', async () => {
  const urlsOf = async (list: string) =>
    (await allOf(`${path}/${list}`)).map(({ url, to = url }) => new URL(to).pathname);
  expect((await urlsOf('urls?search=GONE-')).toSorted()).toEqual(['/gone-a', '/gone-b', '/gone-c']);
  expect(await urlsOf('urls?reason=http-4xx,out-of-scope')).toHaveLength(4);
  expect(await urlsOf('urls?state=skipped')).toEqual(['/']);
  expect(await urlsOf('urls?search=.*')).toEqual([]);
  expect(await urlsOf('pages?search=üNÏ')).toEqual(['/5']);
  expect(await urlsOf('records?search=üNÏ')).toEqual(['/5']);
  expect(await urlsOf('broken?search=gone-b')).toEqual(['/gone-b', '/gone-b']);
});

test('a job is checked without being started', async () => {
  const job = { seeds: ['a.test/docs/', 'mailto:x'], scope: 'prefix', exclude: 'old' };
  const urls = ['https://a.test/docs/new', 'https://a.test/docs/old', 'https://a.test/blog', 'no url'];
  const { body } = await ada.post('/v1/jobs/check', { job, urls });
  expect(body.urls.map(({ reason }) => reason)).toEqual([null, 'excluded', 'out-of-scope', 'invalid-url']);
  expect(body).toMatchObject({ seeds: 1, warnings: [{ field: 'seeds[1]' }] });
});

test('a stored page comes only as data, which no browser will run', async () => {
  const page = await ada.get(`${path}/page?url=${site.url('/5')}`);
  expect(page.body).toMatchObject({ source: HOSTILE, markdown: expect.stringContaining('It boils.') });
  const download = await ada.get(`${path}/export?fields=html&format=csv`);
  expect(download.headers.get('content-disposition')).toMatch(/^attachment; filename=".+-pages\.csv"$/);
  for (const { headers } of [page, download]) {
    expect(headers.get('x-content-type-options')).toBe('nosniff');
    expect(headers.get('content-security-policy')).toContain('sandbox');
  }
});

test('an export is what the command writes, and a folder is a ZIP', async () => {
  const bytesOf = async (query: string) =>
    Buffer.from(await (await ada.open('GET', `${path}/export?${query}`)).arrayBuffer());
  const { stdout } = await pipeline.command(['export', path.split('/').at(-1), 'records', '--format', 'csv']);
  expect(gunzipSync(await bytesOf('what=records&format=csv&gzip=true')).toString()).toBe(stdout);
  expect(gunzipSync(await bytesOf('format=warc')).toString()).toMatch(/^WARC\/1\.1/);
  const zip = await bytesOf('format=md');
  const entries = await new Promise((resolve) =>
    fromBuffer(zip, (error, opened) => resolve(error ?? opened.entryCount)),
  );
  expect(entries).toBe(24);
  expect((await ada.get(`${path}/export?what=broken`)).headers.get('pentapod-warnings')).toContain('links-not-checked');
});

test('a ticket downloads one export, and nothing else, until it expires', async () => {
  const { url } = (await ada.post(`${path}/tickets`, { what: 'seeds', gzip: false })).body;
  const statusOf = async (asked: string) => (await clientOf(api.url).get(asked)).status;
  const others = [url.replace('seeds', 'pages'), url.replace('/export', '/urls'), `${url}&fields=url`];
  expect(await Promise.all([url, ...others].map(statusOf))).toEqual([200, 401, 401, 401]);
  await pipeline.store.db.collection('tickets').updateMany({}, { $set: { expiresAt: new Date() } });
  expect(await statusOf(url)).toBe(401);
  expect((await ada.post(`${path}/tickets`, { format: 'xls' })).status).toBe(422);
});

test('an export waits for its reader, and is cut off if its job is deleted meanwhile', async () => {
  const { id } = await ada.crawl({
    seeds: [(await pipeline.site({ '/': { body: randomBytes(50_000).toString('hex') } })).url()],
  });
  // 60 MB in all, which is far more than the sockets between can hold.
  const [page] = (await pipeline.results(id)).pages;
  await pipeline.store.pages.insertMany(Array.from({ length: 600 }, (_, index) => ({ ...page, _id: `copy${index}` })));
  const target = `/v1/jobs/${id}/export?fields=url,html`;
  const response = await ada.open('GET', target);
  // This is how nginx asks by default. It has no chunks, so only a reset tells it of a failure.
  const old = connect(Number(new URL(api.url).port), '127.0.0.1');
  old.write(`GET ${target} HTTP/1.0\r\nAuthorization: Bearer ${ada.key}\r\n\r\n`);
  await once(old, 'readable');

  expect((await ada.call('DELETE', `/v1/jobs/${id}`)).status).toBe(204);
  await expect(response.text()).rejects.toThrow('terminated');
  await expect(old.toArray()).rejects.toMatchObject({ code: 'ECONNRESET' });
});

test('an export of records fails if other rules replace them meanwhile', async () => {
  const { id } = await ada.crawl({ seeds: [site.url()], maxDepth: 0, extract: [{ fields: { title: 'title' } }] });
  const open = async (what) => (await exportJob(pipeline.context, { id, plan: planExport({ what }) })).chunks;
  const [records, pages] = [await open('records'), await open('pages')];
  await ada.post(`/v1/jobs/${id}/extract`, { extract: [{ fields: { link: 'a' } }] });
  await expect(textOf(records)).rejects.toMatchObject({ code: 'being-extracted' });
  expect(await textOf(pages)).toContain(site.url());
});

test('a submission that is repeated starts one job', async () => {
  const job = { seeds: [site.url()], maxDepth: 0, delayMs: 0 };
  const send = (fields: object, key = 'order-17') => ada.post('/v1/jobs', fields, { 'idempotency-key': key });
  const answers = await Promise.all(Array.from({ length: 5 }, () => send(job)));
  const { id } = await ada.finished(answers[0].body.id);
  answers.push(await send({ delayMs: 0, maxDepth: 0, seeds: job.seeds }));
  expect(new Set(answers.map(({ status, body }) => `${status} ${body.id}`))).toEqual(new Set([`201 ${id}`]));
  expect(answers.filter(({ headers }) => headers.get('idempotent-replayed') === 'false')).toHaveLength(1);
  expect((await send({ ...job, maxDepth: 1 })).body).toMatchObject({ status: 409, code: 'idempotency-key-taken' });
  expect((await send(job, 'order-18')).body.id).not.toBe(id);
});

test('a job may be a list, JSON as Windows saves it, or more seeds than one message holds', async () => {
  const json = JSON.stringify({ seeds: [site.url()], maxDepth: 0, delayMs: 0 });
  const many = { seeds: [site.url(), ...Array.from({ length: 10_000 }, () => 'mailto:x')], maxDepth: 0, delayMs: 0 };
  const bodies = [
    [`# Mine\r\n${site.url('/0')}\r\n`, 'text/plain'],
    [Buffer.from(`\uFEFF${json}`, 'utf16le'), 'application/json'],
    [json, 'application/x-www-form-urlencoded'],
    [JSON.stringify(many), 'application/json'],
  ];
  for (const [body, type] of bodies) {
    const answer = await ada.post('/v1/jobs', body, { 'content-type': type });
    expect([answer.status, answer.body.startedAt]).toEqual([201, expect.any(String)]);
    await ada.post(`/v1/jobs/${answer.body.id}/cancel`);
  }
});

test.for([
  [
    'POST',
    '/v1/jobs',
    { seeds: ['a.test'], maxDept: 1, scope: 'all', exclude: '(' },
    422,
    ['exclude', 'maxDept', 'scope'],
  ],
  ['POST', '/v1/jobs', [], 422, ['body']],
  ['POST', '/v1/jobs', undefined, 422, ['body']],
  ['POST', '/v1/jobs', '{"seeds": [', 400, ['body']],
  ['POST', '/v1/jobs', '['.repeat(100_000), 400, ['body']],
  ['POST', '/v1/jobs', Buffer.from('{"seeds": ["a.test/\xe9"]}', 'latin1'), 400, ['body']],
  ['POST', '/v1/jobs', '{"seeds": [{"url": "a.test", "meta": {"n": 9007199254740993}}]}', 422, ['seeds[0].meta']],
  ['POST', 'JOB/retry', { reasons: ['stored'], url: 'x' }, 422, ['reasons[0]', 'url']],
  ['POST', 'JOB/extract', { extract: [{ fields: { a: 'p >' } }] }, 422, ['extract[0].fields.a']],
  ['GET', 'JOB/urls?limit=0&reason=nope&sort=url', undefined, 422, ['limit', 'reason[0]', 'sort']],
  ['GET', 'JOB/urls?cursor=eyIkZ3QiOiIifQ', undefined, 422, ['cursor']],
  ['GET', 'JOB/why', undefined, 422, ['url']],
  ['GET', 'JOB/export?format=parquet&gzip=true', undefined, 422, ['gzip']],
  ['GET', 'JOB/export?format=xls', undefined, 422, ['format']],
  ['GET', 'JOB/export?what=cats', undefined, 422, ['what']],
  ['GET', 'JOB/export?fields=colour', undefined, 422, ['fields']],
  ['GET', '/v1/jobs/%00', undefined, 422, ['id']],
  ['GET', '/v1/jobs/%zz', undefined, 400, []],
  ['GET', '/v1/nothing', undefined, 404, []],
])('%s %s is refused (case %#)', async ([method, target, sent, status, fields]) => {
  const { headers, body } = await ada.call(method, target.replace('JOB', path), sent);
  expect(headers.get('content-type')).toMatch(/^application\/problem\+json/);
  expect([body.status, (body.errors ?? []).map(({ field }) => field).toSorted()], body.detail).toEqual([
    status,
    fields,
  ]);
});

test('a body that is too large is refused before it is sent', async () => {
  const socket = connect(Number(new URL(api.url).port), '127.0.0.1');
  socket.write(
    `POST /v1/jobs HTTP/1.1\r\nHost: a\r\nAuthorization: Bearer ${ada.key}\r\nContent-Length: 9000000\r\n\r\n`,
  );
  const [answer] = await once(socket, 'data');
  socket.destroy();
  expect(String(answer)).toMatch(/^HTTP\/1.1 413 [^]*larger than 8,388,608 bytes/);
});

/** The events of a stream, until it ends or breaks. */
async function readEvents(response: Response, events: { id: string; type: string; counts: { pages: number } }[]) {
  let text = '';
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    const frames = (text + piece).split('\n\n');
    text = frames.pop();
    for (const [, id, data] of frames.join('\n').matchAll(/^id: (.+)\nevent: .+\ndata: (.+)$/gm))
      events.push({ ...JSON.parse(data), id });
  }
}

test('when one of two replicas is killed in mid-crawl, the job and its events go on from the other', async () => {
  const doomed = await startApi(pipeline);
  onTestFinished(doomed.stop);
  const gate = Promise.withResolvers<string[]>();
  const held = await pipeline.site({ ...hub(30), '/20': () => gate.promise });
  const [client, job, once] = [
    clientOf(doomed.url, ada.key),
    { seeds: [held.url()], delayMs: 0 },
    { 'idempotency-key': 'k' },
  ];
  const { id } = (await client.post('/v1/jobs', job, once)).body;
  const events = [];
  const broken = readEvents(await client.open('GET', `/v1/jobs/${id}/events`), events).catch(() => 'broken');
  await until('an event tells of pages', () => events.some(({ counts }) => counts.pages > 0));
  await doomed.stop();
  expect(await broken).toBe('broken');

  const resume = () => ada.open('GET', `/v1/jobs/${id}/events`, undefined, { 'last-event-id': events.at(-1).id });
  const rest = readEvents(await resume(), events);
  expect((await ada.post('/v1/jobs', job, once)).body.id).toBe(id);
  gate.resolve([]);
  await rest;
  expect(events.at(-1)).toMatchObject({ type: 'job.finished', counts: { pages: 31 } });
  expect(events.filter((event, index) => event.id === events[index - 1]?.id)).toEqual([]);
  expect((await resume()).status).toBe(204);
  expect(held.requested()).toHaveLength(31);
});

test('with RabbitMQ or MongoDB away the answer is a 503, and no job is left behind', async () => {
  const [broker, database] = await Promise.all(
    [pipeline.env.PENTAPOD_AMQP_URL, pipeline.env.PENTAPOD_MONGODB_URL].map(startProxy),
  );
  const cutOff = await startApi(pipeline, { PENTAPOD_AMQP_URL: broker.url, PENTAPOD_MONGODB_URL: database.url });
  onTestFinished(() => cutOff.stop().then(() => [broker, database].forEach((proxy) => proxy.close())));
  const bob = await cutOff.client();
  const job = { seeds: [site.url()], maxDepth: 0, delayMs: 0 };
  async function expectOutage(server: string) {
    const { status, headers, body } = await bob.post('/v1/jobs', job);
    expect([status, headers.get('retry-after'), body.detail]).toEqual([503, '5', `cannot use ${server}`]);
  }

  broker.cut();
  await expectOutage('RabbitMQ');
  const admin = await cutOff.client({ role: 'admin' });
  expect((await admin.post('/v1/jobs', job)).body.detail).toMatch(/^cannot use RabbitMQ.*: ./);
  expect((await bob.get('/v1/jobs')).body.items).toEqual([]);
  broker.mend();
  database.cut();
  await expectOutage('MongoDB');
  database.mend();
  await until('a job is accepted again', async () => (await bob.post('/v1/jobs', job)).status === 201);
  expect(cutOff.service.output.stderr).not.toMatch(/reply\.sent|already sent/);
});

test('without url-judge a job is not accepted: one that can be named waits for its repeat, and another is cancelled', async () => {
  const bob = await api.client();
  const job = { seeds: [site.url()], maxDepth: 0, delayMs: 0 };
  await pipeline.services.find(({ stage }) => stage === 'url-judge').stop();
  const answers = await Promise.all([
    bob.post('/v1/jobs', job),
    ...['named', 'dropped', 'stopped'].map((id) => bob.post('/v1/jobs', { ...job, id })),
  ]);
  for (const { body } of answers)
    expect(body).toMatchObject({ status: 503, detail: expect.stringContaining('url-judge') });
  await bob.call('DELETE', '/v1/jobs/dropped');
  await bob.post('/v1/jobs/stopped/cancel');
  expect((await bob.post('/v1/jobs', { ...job, id: 'stopped' })).body.code).toBe('never-started');

  const judge = await startService('url-judge', pipeline.env);
  pipeline.services.push(judge);
  await judge.ready();
  expect((await bob.crawl({ ...job, id: 'named', mirrors: undefined })).counts.pages).toBe(1);
  expect((await bob.get('/v1/jobs')).body.items.map(({ state }) => state).toSorted()).toEqual([
    'cancelled',
    'cancelled',
    'finished',
  ]);
  // Its message was still in the queue, and must not have become a job without an owner.
  expect(await pipeline.store.jobs.findOne({ _id: 'dropped' })).toBeNull();
});
