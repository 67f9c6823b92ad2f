// Keys: whose jobs they reach, what is granted to them, their quotas, and their end.
// @module-tag slow
import { randomBytes } from 'node:crypto';
import { clearWait, saveWait } from '@pentapod/store/waits';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { clientOf, startApi, type Api, type Client } from '../support/api.ts';
import { START_TIMEOUT_MS, startPipeline, type Pipeline } from '../support/pipeline.ts';
import { until } from '../support/processes.ts';
import { allStoredText, newSecretsFile } from '../support/secrets.ts';
import { anyPath, hub, plainText, type Site } from '../support/site.ts';

const secrets = newSecretsFile();
let pipeline: Pipeline;
let api: Api;
let secondApi: Api;
let admin: Client;
let site: Site;

beforeAll(async () => {
  pipeline = await startPipeline({ PENTAPOD_SECRETS_FILE: secrets.path, PENTAPOD_OWN_HOSTS: '*.own.test' });
  [api, secondApi] = await Promise.all([startApi(pipeline), startApi(pipeline)]);
  [admin, site] = await Promise.all([api.client({ role: 'admin' }), pipeline.site(hub(9))]);
}, START_TIMEOUT_MS);

afterAll(async () => {
  await Promise.all([api?.stop(), secondApi?.stop()]);
  await pipeline?.close();
  secrets.remove();
});

const quick = () => ({ seeds: [site.url()], delayMs: 0, mirrors: 'keep' });

const onBothReplicas = (client: Client) => [client, clientOf(secondApi.url, client.key)];

/** It runs until it is cancelled. */
const endless = async () => ({ seeds: [(await pipeline.site(hub(5))).url()], delayMs: 600_000 });

/** Changes a key, and waits until the API has noticed. */
async function change(client: Client & { name: string }, settings: object) {
  await admin.call('PATCH', `/v1/keys/${client.name}`, settings);
  await vi.waitFor(async () => expect((await client.get('/v1/me')).body).toMatchObject(settings), 45_000);
}

test.concurrent('the command makes, changes, lists and revokes a key, which is kept nowhere', async ({ expect }) => {
  const keys = (...args: string[]) => pipeline.command(['keys', ...args]);
  const { key } = JSON.parse((await keys('create', 'ada', '--pages', '50', '--running-jobs', '3', '--json')).stdout);
  const ada = clientOf(api.url, key);
  const id = await ada.submit(await endless());
  const [again, bad] = await Promise.all([
    keys('create', 'ada'),
    keys('create', 'bob', '--role', 'boss', '--pages', '0'),
    keys('update', 'ada', '--pages', 'none', '--secrets', 'a,b'),
  ]);
  expect(again).toMatchObject({ code: 2, stderr: 'pentapod: there is a key "ada" already\n' });
  expect(bad.stderr).toMatch(/--role must be one of: viewer, user, admin\n--pages must be a whole number/);
  expect((await keys('list')).stdout).toMatch(/^ada +ada +user +\S+ +--running-jobs 3 --secrets a,b$/m);

  const events = await ada.open('GET', `/v1/jobs/${id}/events`);
  const reading = events.text().catch(() => 'cut off');
  const { url: download } = (await ada.post(`/v1/jobs/${id}/tickets`)).body;
  await keys('revoke', 'ada');
  expect(await reading).toBe('cut off');
  expect((await ada.get('/v1/jobs')).status).toBe(401);
  expect((await clientOf(api.url).get(download)).status).toBe(401);
  const kept = `${await allStoredText(pipeline.store)}${api.service.output.stderr}`;
  expect([key, download.split('ticket=')[1]].filter((text) => kept.includes(text))).toEqual([]);

  const successor = await api.client({ owner: 'ada' });
  expect((await successor.post(`/v1/jobs/${id}/cancel`)).status).toBe(200);
});

test.concurrent("an id, a refresh or an idempotency key never reaches another owner's job", async ({ expect }) => {
  const [ada, bob] = [await api.client(), await api.client()];
  const job = { ...quick(), id: 'taken', maxDepth: 0 };
  await ada.crawl(job);
  const { job: operators } = await pipeline.crawl({ ...job, id: 'operators' });
  expect(operators).not.toHaveProperty('owner');

  for (const id of ['taken', 'operators']) {
    expect((await bob.post('/v1/jobs', { ...job, id })).body).toMatchObject({ status: 409, code: 'id-taken' });
    const unknown = { status: 422, errors: [{ field: 'refreshOf', message: 'names no job' }] };
    expect((await bob.post('/v1/jobs', { refreshOf: id })).body).toMatchObject(unknown);
    expect((await bob.post('/v1/jobs/check', { job: { refreshOf: id } })).body).toMatchObject(unknown);
    const schedule = { name: 'borrowed', cron: '0 0 1 1 *', job: { refreshOf: id } };
    expect((await bob.post('/v1/schedules', schedule)).body).toMatchObject(unknown);
  }
  expect((await bob.post('/v1/jobs', { ...quick(), owner: ada.name })).status).toBe(422);
  expect((await bob.get(`/v1/jobs?owner=${ada.name}`)).body.items).toEqual([]);
  expect((await admin.get(`/v1/jobs?owner=${ada.name}`)).body.items).toMatchObject([{ id: 'taken' }]);
  const watcher = await api.client({ role: 'viewer', owner: 'operator' });
  expect([(await watcher.get('/v1/jobs/operators')).status, (await watcher.get('/v1/jobs/taken')).status]).toEqual([
    200, 404,
  ]);

  const once = { 'idempotency-key': 'same' };
  const ids = await Promise.all([ada, bob].map(async (one) => (await one.post('/v1/jobs', quick(), once)).body.id));
  expect(new Set(ids).size).toBe(2);
});

test.concurrent('a secret must be granted, in every field that can name one', async ({ expect }) => {
  const guarded = await pipeline.site({
    '/': ({ headers }) => (headers['x-token'] === 'hunter2' ? [] : { status: 500 }),
  });
  const secret = secrets.add({ value: 'hunter2', origin: guarded.url('') });
  const ada = await api.client();
  const fill = [{ fill: '#password', secret }];
  const naming = [
    { headers: { 'X-Token': { secret } } },
    { auth: { user: 'ada', secret } },
    { cookies: { secret } },
    { webhook: { url: guarded.url('/hook'), secret } },
    { browser: { login: fill } },
    { browser: { steps: fill } },
    { browser: { detail: { rows: 'tr', open: fill } } },
    { browser: { detail: { rows: 'tr', open: [{ click: 'a' }], close: fill } } },
  ];
  for (const fields of naming) {
    const job = { seeds: [guarded.url()], ...fields };
    const refusal = { status: 403, code: 'not-granted', errors: [{ field: Object.keys(fields)[0] }] };
    expect((await ada.post('/v1/jobs', job)).body).toMatchObject(refusal);
    expect((await ada.post('/v1/schedules', { name: 'guarded', cron: '0 0 1 1 *', job })).body).toMatchObject(refusal);
  }
  expect(guarded.log).toEqual([]);

  await change(ada, { secrets: [secret] });
  const { id, counts } = await ada.crawl({ seeds: [guarded.url()], ...naming[0] });
  expect(counts.pages).toBe(1);
  const job = { seeds: [guarded.url()], ...naming[0] };
  await ada.post('/v1/schedules', { name: 'guarded', cron: '0 0 1 1 *', job });
  const colleague = await api.client({ owner: ada.name });
  for (const action of ['run', 'resume'])
    expect((await colleague.post(`/v1/schedules/guarded/${action}`)).body.code).toBe('not-granted');
  await change(ada, { secrets: [] });
  expect((await ada.post('/v1/jobs', { refreshOf: id })).status).toBe(403);
  expect((await ada.post(`/v1/jobs/${id}/retry`)).status).toBe(403);
});

test.concurrent('robots.txt is ignored only on the own hosts that are granted, wherever links lead', async ({
  expect,
}) => {
  const closed = { '/robots.txt': plainText('User-agent: *\nDisallow: /\n') };
  const second = await pipeline.site({ ...closed, '/': [] }, { name: 'b.own.test' });
  const first = await pipeline.site({ ...closed, '/': [second.url()] }, { name: 'a.own.test' });
  const stranger = await pipeline.site(closed, { name: 'stranger.test' });
  const ada = await api.client({ ownHosts: ['a.own.test', 'stranger.test'] });
  const ignoring = (url: string) => ({ seeds: [url], robots: 'ignore', scope: 'any' });

  expect((await ada.post('/v1/jobs', ignoring(second.url()))).body).toMatchObject({
    status: 403,
    errors: [{ field: 'robots' }],
  });
  // Granted, but not among the operator's own. url-judge refuses it, and no job is left behind.
  expect((await ada.post('/v1/jobs', ignoring(stranger.url()))).body).toMatchObject({
    status: 422,
    errors: [{ field: 'robots' }],
  });
  expect((await ada.get('/v1/jobs')).body.items).toEqual([]);
  const { id, reasons } = await ada.crawl(ignoring(first.url()));
  expect(reasons).toEqual({ stored: 1, 'robots-disallowed': 1 });
  const colleague = await api.client({ owner: ada.name, ownHosts: ['b.own.test'] });
  expect((await colleague.post(`/v1/jobs/${id}/retry`)).body.code).toBe('not-granted');
  expect((await ada.post(`/v1/jobs/${id}/retry`)).status).toBe(200);
  expect(second.requested()).toEqual([]);
});

test.concurrent('an update cannot take a job past its grants or its quota', async ({ expect }) => {
  const granted = await pipeline.site(hub(5), { name: 'c.own.test' });
  const ada = await api.client({ ownHosts: ['c.own.test'], limits: { pages: 20 } });
  const id = await ada.submit({ seeds: [granted.url()], robots: 'ignore', delayMs: 600_000, maxPages: 5 });
  const updates = [
    [{ seeds: ['http://d.own.test/'] }, 403],
    [{ maxPages: 21 }, 422],
    [{ maxPages: null }, 422],
    [{ headers: { 'X-Token': { secret: 'any' } } }, 422],
    [{ maxPages: 20 }, 200],
  ];
  for (const [update, status] of updates)
    expect((await ada.call('PATCH', `/v1/jobs/${id}`, update)).status).toBe(status);
  await ada.post(`/v1/jobs/${id}/cancel`);
});

test.concurrent('of many jobs at once, just as many start as the quota allows', async ({ expect }) => {
  const [ada, job] = await Promise.all([api.client({ limits: { runningJobs: 2 } }), endless()]);
  const answers = await Promise.all(
    [1, 2, 3].flatMap(() => onBothReplicas(ada).map((one) => one.post('/v1/jobs', job))),
  );
  const { 201: started, 429: refused } = Object.groupBy(answers, ({ status }) => status);
  expect([started.length, refused.length]).toEqual([2, 4]);
  expect([refused[0].body.code, refused[0].headers.get('retry-after')]).toEqual(['running-jobs-quota', '5']);
  await ada.post(`/v1/jobs/${started[0].body.id}/cancel`);
  expect((await ada.post('/v1/jobs', job)).status).toBe(201);
});

test.concurrent('a job that is sent twice at once is not refused for the quota that it takes itself', async ({
  expect,
}) => {
  const [ada, job] = await Promise.all([api.client({ limits: { runningJobs: 1 } }), endless()]);
  const answers = await Promise.all([1, 2, 3].map(() => ada.post('/v1/jobs', job, { 'idempotency-key': 'once' })));
  expect(answers.map(({ status, body }) => [status, body.id])).toEqual(Array(3).fill([201, answers[0].body.id]));
});

test.concurrent('updates at once on two replicas cannot both take the rest of a quota', async ({ expect }) => {
  const job = await endless();
  for (let round = 0; round < 8; round++) {
    const ada = await api.client({ limits: { pages: 20 } });
    const clients = onBothReplicas(ada);
    const ids = await Promise.all(clients.map((client) => client.submit({ ...job, maxPages: 5 })));
    const answers = await Promise.all(
      clients.map((client, index) => client.call('PATCH', `/v1/jobs/${ids[index]}`, { maxPages: 15 })),
    );
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 422]);
  }
});

test.concurrent('retries at once on two replicas cannot both reopen a job when one may run', async ({ expect }) => {
  const slow = await pipeline.site({ '/': ['/gone'] });
  for (let round = 0; round < 4; round++) {
    const ada = await api.client({ limits: { runningJobs: 1 } });
    const ids = [];
    slow.answers['/gone'] = { status: 404 };
    while (ids.length < 2) ids.push((await ada.crawl({ ...quick(), seeds: [slow.url()] })).id);
    const held = Promise.withResolvers();
    slow.answers['/gone'] = () => held.promise;
    const answers = await Promise.all(
      onBothReplicas(ada).map((client, index) => client.post(`/v1/jobs/${ids[index]}/retry`)),
    );
    held.resolve({ status: 404 });
    expect(answers.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 429]);
  }
});

test.concurrent('a replica that dies while it takes from a quota holds its owner up only for seconds', async ({
  expect,
}) => {
  const ada = await api.client({ limits: { runningJobs: 1 } });
  const lockedUntil = new Date(Date.now() + 1500);
  await pipeline.store.db.collection('quotaLocks').insertOne({ _id: ada.name, v: 1, holder: 'dead', lockedUntil });
  const { submittedAt } = await ada.crawl(quick());
  expect(Date.parse(submittedAt)).toBeGreaterThanOrEqual(lockedUntil.getTime());
});

test.concurrent("what a service waits for, and an admin's refresh, are told without their names", async ({
  expect,
}) => {
  const [ada, { seeds }] = await Promise.all([api.client(), endless()]);
  const { id } = await ada.crawl({ ...quick(), maxDepth: 0 });
  await admin.submit({ id: 'private', refreshOf: id, seeds, maxDepth: 1, delayMs: 600_000 });
  const running = await ada.submit({ seeds, delayMs: 600_000 });
  expect((await ada.call('DELETE', `/v1/jobs/${id}`)).body.detail).toMatch(/^another owner's job is refreshing/);

  const wait = { dependency: 'dns', detail: 'private.test: no answer', since: new Date().toISOString() } as const;
  for (const path of ['/v1/system', `/v1/jobs/${running}`]) {
    await saveWait(pipeline.store, 'test', wait);
    const [hers, admins] = await Promise.all([ada.get(path), admin.get(path)]);
    expect(hers.body.waits).toContainEqual({ ...wait, detail: 'an admin can see the cause' });
    expect(admins.body.waits).toContainEqual(wait);
  }
  await clearWait(pipeline.store, 'test', 'dns');
});

test.concurrent('an owner gets exactly the pages of its quota, and more after a deletion', async ({ expect }) => {
  const ada = await api.client({ limits: { pages: 14 } });
  const first = await ada.crawl({ ...quick(), maxPages: 10 });
  const { body: second } = await ada.post('/v1/jobs', { ...quick(), maxPages: 10 });
  expect(second.warnings).toEqual([{ field: 'maxPages', message: 'is 4, all that the quota leaves' }]);
  expect((await ada.finished(second.id)).counts.pages).toBe(4);
  expect((await ada.get('/v1/me')).body.usage).toMatchObject({ pages: 14, runningJobs: 0 });
  expect((await ada.post('/v1/jobs', quick())).body).toMatchObject({ status: 429, code: 'pages-quota' });
  await ada.call('DELETE', `/v1/jobs/${first.id}`);
  expect((await ada.crawl({ refreshOf: second.id, maxPages: 7 })).counts.pages).toBe(7);
});

test.concurrent('a job that passes the quota of bytes is stopped, and goes on once there is room', async ({
  expect,
}) => {
  const large = await pipeline.site(
    anyPath((path) => ({
      body: `<a href="/${Number(path.slice(1)) + 1}">on</a>${randomBytes(20_000).toString('base64')}`,
    })),
  );
  const ada = await api.client({ limits: { storedBytes: 50_000 } });
  const { id, state, reason } = await ada.crawl({ seeds: [large.url('/1')], delayMs: 100, traps: 'follow' });
  expect([state, reason]).toEqual(['failed', 'quota-spent']);
  const spent = { status: 429, code: 'stored-bytes-quota' };
  expect((await ada.post('/v1/jobs', quick())).body).toMatchObject(spent);
  expect((await ada.post(`/v1/jobs/${id}/retry`)).body).toMatchObject(spent);
  await change(ada, { limits: { storedBytes: 50_000_000 } });
  expect((await ada.post(`/v1/jobs/${id}/retry`)).body.status.state).toBe('running');
  await ada.post(`/v1/jobs/${id}/cancel`);
});

test.concurrent('requests past the limit are refused until the next minute', async ({ expect }) => {
  const ada = await api.client({ limits: { requestsPerMinute: 3 } });
  let allowed = 0;
  const refusal = await until('a request is refused', async () => {
    const answer = await ada.get('/v1/jobs');
    allowed += Number(answer.status === 200);
    return answer.status === 429 && answer;
  });
  // A new minute may have begun on the way.
  expect(allowed).toBeOneOf([3, 4, 5, 6]);
  expect(Number(refusal.headers.get('retry-after'))).toSatisfy((seconds) => seconds >= 1 && seconds <= 60);
});
