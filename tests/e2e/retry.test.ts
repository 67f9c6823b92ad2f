import { linksToWire } from '@pentapod/contracts/messages';
import { FORMAT } from '@pentapod/contracts/version';
import { routes } from '@pentapod/runtime/amqp/routes';
import { LIVE_RUN_TTL_MS } from '@pentapod/store/jobs/live-runs';
import { failJobForError } from '@pentapod/store/jobs/roster';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { START_TIMEOUT_MS, startPipeline } from '../support/pipeline.ts';
import { until } from '../support/processes.ts';
import { hub, redirect } from '../support/site.ts';

let pipeline;
beforeAll(
  async () => void (pipeline = await startPipeline({ PENTAPOD_MAX_ATTEMPTS: '1', PENTAPOD_RETRY_DELAY_MS: '600000' })),
  START_TIMEOUT_MS,
);
afterAll(() => pipeline?.close());

const pentapod = (...args) => pipeline.command(args);
const endsOf = (id) => pipeline.events.filter(({ type, job }) => type === 'job.finished' && job === id);
const nthEnd = (id, count) => until(`job ${id} has ended ${count} times`, () => endsOf(id)[count - 1]);
const control = (job, action, fields = {}) => pipeline.send(routes.control.name, { job, action, ...fields });

/** A job that has one failed URL, `/bad`, and stays running until `release` is called. */
async function heldJob() {
  const { promise, resolve } = Promise.withResolvers<string[]>();
  const site = await pipeline.site({ '/bad': { status: 500 } });
  const slow = await pipeline.site({ '/': () => promise });
  const job = await pipeline.submit({ seeds: [site.url('/bad'), slow.url()] });
  await job.reaches(site.url('/bad'), 'http-5xx');
  site.answers['/bad'] = [];
  return { ...job, site, release: () => resolve([]) };
}

describe.concurrent('retry', () => {
  test('the command in a summary reopens the job, follows new links and ends it again', async () => {
    const site = await pipeline.site({ '/': ['/bad', '/missing'], '/bad': { status: 500 }, '/new': [] });
    const first = await pentapod('crawl', site.url(), '--id', 'twice', '--delay-ms', '0');
    expect(first.stdout).toMatch(/To try 1 URL again: \S+ retry twice --reason http-5xx\n/);

    site.answers['/bad'] = ['/new'];
    const { code, stdout, stderr } = await pentapod('retry', 'twice', '--reason', 'http-5xx');
    expect(stderr).toContain('Retrying 1 URL of job twice.');
    expect(stdout).toContain('Job twice finished: 3 pages stored');
    expect(stdout).not.toContain('retry');
    expect(code).toBe(0);
    expect(site.requested().toSorted()).toEqual(['/', '/bad', '/bad', '/missing', '/new']);
    expect((await nthEnd('twice', 2)).reasons).toEqual({ stored: 3, 'http-4xx': 1 });
    const entry = (await pipeline.results('twice')).entry(site.url('/bad'));
    expect(entry).toMatchObject({ status: 200, attempts: 1 });
  });

  test.each([
    ['assets', { stored: 2, asset: 1, 'http-5xx': 1 }],
    ['checkLinks', { stored: 2, checked: 2 }],
  ])('a job with %s is retried although maxPages is spent', async (option, reasons) => {
    const bad = await pipeline.site({ '/': { status: 500 } });
    const site = await pipeline.site({
      async '/'() {
        await until('the bad page is requested', () => bad.requested().includes('/'));
        return { body: '<img src=/a.png><a href=/last></a>' };
      },
      '/last': [],
      '/a.png': { status: 500 },
    });
    const { job } = await pipeline.crawl({ seeds: [bad.url(), site.url()], maxPages: 2, [option]: true });
    expect(job.reasons).toEqual({ stored: 2, 'http-5xx': 2 });
    bad.answers['/'] = [];
    site.answers['/a.png'] = { headers: { 'content-type': 'image/png' }, body: 'a' };
    expect(await pentapod('retry', job._id)).toMatchObject({ code: 0 });
    expect((await nthEnd(job._id, 2)).reasons).toEqual(reasons);
  });

  test('takes named URLs, through their redirects, and refuses what it cannot do', async () => {
    const other = await pipeline.site({});
    const site = await pipeline.site({ '/': ['/away', '/b'], '/away': redirect(other.url('/a')) });
    const { job } = await pipeline.crawl({ seeds: [site.url()], scope: 'any' });
    other.answers['/a'] = [];
    const [unknown, badReason, nothing] = await Promise.all([
      pentapod('retry', job._id, site.url('/b'), site.url('/typo')),
      pentapod('retry', job._id, '--reason', 'stored'),
      pentapod('retry', job._id, '--reason', 'timeout', '--json'),
    ]);
    expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('has never queued') });
    expect(badReason).toMatchObject({ code: 2, stderr: expect.stringContaining('--reason must be one of http-4xx') });
    expect(JSON.parse(nothing.stdout).finishedAt).toBe(job.finishedAt.toISOString());

    const { stdout, stderr } = await pentapod('retry', job._id, site.url('/away'), site.url(), '--json');
    expect(stderr).toContain(`Not retrying ${site.url()}: its reason is stored.`);
    expect(JSON.parse(stdout).reasons).toEqual({ stored: 2, redirect: 1, 'http-4xx': 1 });
    expect(site.requested().toSorted()).toEqual(['/', '/away', '/b']);
  });

  test('over pentapod.control, reads robots.txt anew and tries each URL once more', async () => {
    const site = await pipeline.site({ ...hub(10, { status: 500 }), '/robots.txt': { status: 500 } });
    const seeds = Array.from({ length: 10 }, (_, index) => site.url(`/${index}`));
    const { job } = await pipeline.crawl({ seeds });
    expect(job.reasons).toEqual({ 'robots-unreachable': 10 });
    delete site.answers['/robots.txt'];
    const reply = await (await control(job._id, 'retry')).reply('job.status');
    expect(reply).toMatchObject({ state: 'running', finishedAt: null });
    expect((await nthEnd(job._id, 2)).reasons).toEqual({ 'http-5xx': 10 });
    expect(site.requested()).toHaveLength(10);
  });

  test('is not taken for a leftover by a service that has just found the job ended', async ({ onTestFinished }) => {
    // A scheduler that has a job notices a retry at once.
    onTestFinished((await heldJob()).release);
    const site = await pipeline.site({ '/': { status: 500 } });
    const { job, urls } = await pipeline.crawl({ seeds: [site.url()] });
    site.answers['/'] = [];
    await until('no service remembers the job', () => Date.now() - job.finishedAt > LIVE_RUN_TTL_MS);
    const [{ _id: id, url, run }] = urls;
    const leftover = { id, url, run, depth: 0, seed: url, referrer: null, hops: 0, reason: 'stored', links: [] };
    await pipeline.send(routes.links.name, linksToWire({ v: FORMAT, type: 'links', items: [leftover] }));
    await control(job._id, 'retry');
    expect((await nthEnd(job._id, 2)).reasons).toEqual({ stored: 1 });
    expect(site.requested()).toEqual(['/', '/']);
  });

  test('leaves a paused job paused, with its URLs pending', async () => {
    const { id, site, release, finished } = await heldJob();
    await (await control(id, 'pause')).reply('job.status');
    const { stdout } = await pentapod('retry', id, '--detach', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ state: 'paused', counts: { failed: 0 } });
    expect(site.requested()).toEqual(['/bad']);
    release();
    await control(id, 'resume');
    expect((await finished()).job.reasons).toEqual({ stored: 2 });
  });

  test("takes a running job's dead-lettered URL, and removes the letter", async () => {
    const { id, site, release, reaches, finished } = await heldJob();
    const { _id } = (await pipeline.results(id)).entry(site.url('/bad'));
    await pipeline.store.urls.updateOne({ _id }, { $set: { reason: 'dead-letter' } });
    await pipeline.store.deadLetters.insertOne({ _id: 'letter', at: new Date(), urls: [_id] });
    await control(id, 'retry', { reasons: ['dead-letter'] });
    await reaches(site.url('/bad'), 'stored');
    release();
    expect((await finished()).job.reasons).toEqual({ stored: 2 });
    expect(await pipeline.store.deadLetters.countDocuments()).toBe(0);
  });

  test('status shows why a job failed, and a retry takes up all that it had left', async () => {
    const site = await pipeline.site(hub(2));
    const { id, reaches, finished } = await pipeline.submit({ seeds: [site.url()], delayMs: 1500 });
    await reaches(site.url(), 'stored');
    await failJobForError(pipeline.store, (await pipeline.results(id)).job.run, 'the roof fell in');
    await finished();
    expect((await pentapod('status', id)).stdout).toContain('The error: the roof fell in');
    await control(id, 'retry');
    const end = await nthEnd(id, 2);
    expect(end).toMatchObject({ state: 'finished', reason: null, reasons: { stored: 3 } });
    expect(end).not.toHaveProperty('error');
  });

  test('is refused once the page budget is spent', async () => {
    const site = await pipeline.site({ '/page': [] });
    const { job } = await pipeline.crawl({ seeds: [{ url: site.url(), priority: 9 }, site.url('/page')], maxPages: 1 });
    const { error } = await (await control(job._id, 'retry')).reply('control.rejected');
    expect(error).toContain('all the pages that maxPages allows');
  });
});
