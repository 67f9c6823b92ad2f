// Names, addresses and mirrors, and jobs that share a scheduler.
import { setTimeout as sleep } from 'node:timers/promises';
import { urlId } from '@pentapod/rules/url-id';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { peakPerHost } from '../bench/index.ts';
import { START_TIMEOUT_MS, startPipeline } from '../support/pipeline.ts';
import { startService, until } from '../support/processes.ts';
import { anyPath, redirect } from '../support/site.ts';
import { SLOW } from '../support/slow.ts';

let pipeline, secondFetcher;
beforeAll(async () => {
  pipeline = await startPipeline({ PENTAPOD_IP_CONCURRENCY: '6' });
  secondFetcher = await startService('fetcher', pipeline.env);
  await secondFetcher.ready();
}, START_TIMEOUT_MS);
afterAll(() => Promise.all([secondFetcher?.stop('SIGKILL'), pipeline?.close()]));

/** One server under several names. `answer` gets the page's number, and the index of the name asked for. */
async function serveAs(names, answer) {
  const site = await pipeline.site(
    anyPath((path, host) => answer(Number(path.slice(1)), names.indexOf(host.split(':')[0]), host)),
    { name: names[0] },
  );
  for (const name of names) pipeline.dns.records.set(name, [site.address]);
  const at = (index, path = '/') => site.url(path).replace(names[0], names[index]);
  return { ...site, at, seeds: names.map((_, index) => at(index)) };
}

/** Page `n` of a site in which each page links to `fanOut` more. */
function pageOf(n, { size, fanOut = 5, text = '', host = '', more = [] }) {
  if (!(n < size)) return { status: 404 };
  const children = Array.from({ length: fanOut }, (_, step) => fanOut * n + step + 1).filter((child) => child < size);
  const anchors = [...children, ...more].map((child) => `<a href="/${child}">on</a>`).join('');
  return { body: `<title>${text} page ${n}</title><a href="http://${host}/">Welcome to ${host}</a>${anchors}` };
}

const collapse = (seeds, fields) => pipeline.crawl({ seeds, mirrors: 'collapse', hostConcurrency: 2, ...fields });
const titlesOf = ({ pages }) => new Set(pages.map(({ title }) => title));
const hostsJson = async (...args) => JSON.parse((await pipeline.command(['hosts', ...args, '--json'])).stdout);

describe.concurrent('mirrors', () => {
  test('a site under three names is crawled once, in this job and the next, until the operator splits it', async () => {
    const names = ['one.test', 'www.one.test', 'uno.test'];
    const site = await serveAs(names, (n, _, host) => pageOf(n, { size: 100, text: 'One', host }));
    const first = await collapse(site.seeds);
    expect(titlesOf(first).size).toBe(100);
    expect(first.job.counts.pages).toBeLessThanOrEqual(135);
    const mapped = first.urls.find(({ reason }) => reason === 'mirror');
    expect(first.reasons[mapped.redirectTo]).toBe('stored');
    expect((await pipeline.command(['why', first.job._id, mapped.url])).stdout).toContain(mapped.redirectTo);

    const [shown] = await hostsJson('uno.test');
    expect(shown).toMatchObject({ relation: 'many-to-one', group: { members: expect.arrayContaining(names) } });
    expect(shown.group.evidence).toMatchObject({
      nominatedBy: expect.arrayContaining(['address']),
      paths: ['/', '/1', '/2', '/3', '/4'],
    });

    const second = await collapse(site.seeds.slice(1));
    expect(titlesOf(second).size).toBe(100);
    // The mirror's seed, two spot checks if a review falls after the 64th page, and ten before the job ends.
    expect(second.job.counts.pages).toBeLessThanOrEqual(100 + 1 + 2 + 10);
    expect(second.stored.filter((url) => url.startsWith(site.at(0)))).toEqual([]);

    expect((await pipeline.command(['hosts', 'uno.test', '--split'])).code).toBe(0);
    expect((await collapse(site.seeds.slice(1))).job.reasons).toEqual({ stored: 200 });
  });

  test('two shops that share their first ten pages are both crawled whole', async () => {
    const shop = await serveAs(['shop-a.test', 'shop-b.test'], (n, which, host) =>
      pageOf(n, { size: 60, text: n < 10 ? 'Shop' : `Shop ${which}`, host }),
    );
    const { job } = await collapse(shop.seeds);
    expect(job.reasons).toEqual({ stored: 120 });
    const hosts = [...(await hostsJson('shop-a.test')), ...(await hostsJson('shop-b.test'))];
    expect(hosts.map(({ group }) => group)).toEqual([null, null]);
    expect(hosts.find(({ split }) => split).split).toMatchObject({
      by: 'mismatch',
      detail: expect.stringContaining('differs'),
    });
  });

  test('what is linked or served only under a mirror is not lost', async () => {
    const names = ['main.test', 'copy.test'];
    const site = await serveAs(names, (n, which, host) => {
      const bounces = n === 202 && which === 0;
      if (n >= 200)
        return bounces
          ? redirect(site.at(1, '/202'))
          : n === 201 && which === 0
            ? { status: 404 }
            : { body: `<title>Extra ${n}</title>` };
      return pageOf(n, { size: 40, host });
    });
    const gate = Promise.withResolvers();
    const later = Promise.withResolvers();
    const pointer = await pipeline.site({ '/': () => gate.promise.then(() => [site.at(1)]) });
    const extras = await pipeline.site({
      '/': () => later.promise.then(() => [200, 201, 202].map((n) => site.at(1, `/${n}`))),
    });
    const job = await pipeline.submit({
      seeds: [site.at(0), pointer.url(), extras.url()],
      scope: 'any',
      mirrors: 'collapse',
    });
    await job.reaches(site.at(0), 'stored');
    gate.resolve();
    await job.reaches(site.at(1, '/5'), 'mirror');
    later.resolve();
    expect((await job.finished()).reasons).toMatchObject({
      [site.at(1, '/200')]: 'duplicate',
      [site.at(0, '/200')]: 'stored',
      [site.at(1, '/201')]: 'stored',
      [site.at(1, '/202')]: 'stored',
    });
  });

  test.each([
    ['virtual hosts with one template', 12, (n, which, host) => pageOf(n, { size: 12, text: `Tenant ${which}`, host })],
    [
      'sites behind one landing page',
      12,
      (n, which, host) => pageOf(n, { size: 12, text: n ? `Club ${which}` : 'Hi', host }),
    ],
    ['parked pages', 1, (n, _, host) => pageOf(n, { size: 1, text: 'For sale', host })],
    ['parked pages under every path', 6, (_, __, host) => pageOf(0, { size: 9, text: 'For sale', host })],
  ])('%s stay apart', async (kind, size, answer) => {
    const names = [0, 1, 2, 3].map((index) => `${kind.replaceAll(' ', '-')}-${index}.test`);
    const { job } = await collapse((await serveAs(names, answer)).seeds);
    expect(job.counts).toMatchObject({ pages: 4 * size, skipped: 0 });
    expect(await pipeline.store.hosts.countDocuments({ _id: { $in: names }, group: { $exists: true } })).toBe(0);
  });
});

describe.concurrent('addresses', () => {
  test('hosts on one address share its limit, across jobs and fetchers', async () => {
    const names = Array.from({ length: 12 }, (_, index) => `crowd-${index}.test`);
    const site = await serveAs(names, (n, which, host) =>
      sleep(20).then(() => pageOf(n, { size: 10, text: which, host })),
    );
    const halves = [site.seeds.slice(0, 6), site.seeds.slice(6)];
    const results = await Promise.all(halves.map((seeds) => pipeline.crawl({ seeds, hostConcurrency: 4 })));
    expect(results.map(({ job }) => job.counts.pages)).toEqual([60, 60]);
    expect(peakPerHost(site.log)).toBeLessThanOrEqual(6);
    expect(peakPerHost(site.log)).toBeGreaterThan(3);
  });

  test('a host in scope is looked up before its turn, and one out of scope never', async () => {
    const site = await pipeline.site(
      { '/': ['http://later.prefetch.test/', 'http://foreign.test/'] },
      { name: 'prefetch.test' },
    );
    const { reasons } = await pipeline.crawl({ seeds: [site.url()], scope: 'domain', maxPages: 1 });
    expect(reasons['http://later.prefetch.test/']).toBe('max-pages');
    await until('it has been looked up', () => pipeline.dns.timesAsked('later.prefetch.test'));
    expect(pipeline.dns.timesAsked('foreign.test')).toBe(0);
  });

  test('nor is one out of scope looked up when a shorter path leads to it', async () => {
    const gate = Promise.withResolvers();
    const site = await pipeline.site({ '/': ['/a'], '/a': ['http://outside.test/'] });
    const other = await pipeline.site({ '/': () => gate.promise.then(() => ['http://outside.test/', '/b']), '/b': [] });
    const job = await pipeline.submit({ seeds: [site.url(), other.url()], maxDepth: 3 });
    await job.reaches('http://outside.test/', 'out-of-scope');
    gate.resolve();
    expect((await job.finished()).entry('http://outside.test/').depth).toBe(1);
    expect(pipeline.dns.timesAsked('outside.test')).toBe(0);
  });
});

test('answers, and names that do not exist, outlast a restart of the dns service', async () => {
  const site = await pipeline.site({ '/': [] }, { name: 'kept.test' });
  const seeds = [site.url(), 'http://absent.test/'];
  await pipeline.crawl({ seeds });
  const index = pipeline.services.findIndex(({ stage }) => stage === 'dns');
  await pipeline.services[index].stop();
  pipeline.services[index] = await startService('dns', pipeline.env);
  expect((await pipeline.crawl({ seeds })).job.reasons).toEqual({ stored: 1, 'dns-not-found': 1 });
  expect(['kept.test', 'absent.test'].map(pipeline.dns.timesAsked)).toEqual([1, 1]);
});

describe('other jobs', () => {
  const currentTerm = async () => (await pipeline.store.leaders.findOne()).term;

  test('go on when an error stops one, which says what the error was', async () => {
    const gate = Promise.withResolvers();
    const held = await pipeline.site({ '/': () => gate.promise.then(() => ['/a']), '/a': [] });
    const endless = await pipeline.site(anyPath((path) => [`${path}x`]));
    const healthy = await pipeline.submit({ seeds: [held.url()] });
    const broken = await pipeline.submit({ id: 'broken', seeds: [endless.url()], delayMs: 60_000 });
    await until('both have begun', () => held.log.length > 0 && endless.log.length > 0);
    const term = await currentTerm();
    await pipeline.store.jobs.updateOne(
      { _id: 'broken' },
      { $set: { 'options.order': 'sideways' }, $inc: { optionsVersion: 1 } },
    );

    expect((await broken.finished()).job).toMatchObject({
      state: 'failed',
      reason: 'internal-error',
      error: expect.stringContaining('sideways'),
      counts: { pending: 0 },
    });
    gate.resolve();
    expect((await healthy.finished()).job).toMatchObject({ state: 'finished', counts: { pages: 2 } });
    expect(await currentTerm()).toBe(term);
  });

  test('start and finish while a thousand wait on their delays', SLOW, async () => {
    const { store } = pipeline;
    const [busy, free] = [await pipeline.site({ '/': [] }), await pipeline.site({ '/': ['/a'], '/a': [] })];
    const { job, urls } = await pipeline.crawl({ seeds: [busy.url()] });
    // Copies are written straight to MongoDB, as submitting a thousand would take most of a minute.
    const runs = Array.from({ length: 1000 }, (_, index) => `waiting${index}`);
    const running = {
      state: 'running',
      announced: false,
      finishedAt: null,
      options: { ...job.options, delayMs: 3_600_000 },
    };
    const queued = (run) => ({
      ...urls[0],
      _id: urlId(run, new URL(busy.url())),
      run,
      job: run,
      state: 'pending',
      reason: 'queued',
    });
    await store.urls.insertMany(runs.map(queued));
    await store.jobs.insertMany(runs.map((run) => ({ ...job, ...running, _id: run, run })));
    const counted = () => store.jobs.countDocuments({ run: { $in: runs }, 'counts.pending': 1 });
    await until('the scheduler has taken them all in', async () => (await counted()) === runs.length, 100_000);

    expect((await pipeline.crawl({ seeds: [free.url()] })).job.counts.pages).toBe(2);
    expect(busy.requested()).toEqual(['/']);
  });
});
