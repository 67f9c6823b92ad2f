// @module-tag slow
// The operator blocks hosts, and updates jobs, while plain and browser visits are under way.
import { blockHost, unblockHost } from '@pentapod/operations/blocks';
import { updateJob } from '@pentapod/operations/jobs/update';
import { controlJob } from '@pentapod/store/jobs/control';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startBrowserPipeline, type BrowserPipeline } from '../support/browser-pipeline.ts';
import { START_TIMEOUT_MS } from '../support/pipeline.ts';
import { until } from '../support/processes.ts';
import { hub, redirect } from '../support/site.ts';

const PROMISED_MS = 5000;

let pipeline: BrowserPipeline;
beforeAll(async () => {
  // Visits that outlast the tests, so that only a fetcher can stop one in time.
  pipeline = await startBrowserPipeline({ PENTAPOD_VISIT_MS: '60000', PENTAPOD_REQUEST_TIMEOUT_MS: '60000' });
}, START_TIMEOUT_MS);
afterAll(() => pipeline?.close());

/** Returns when the block was asked for. */
async function block(host: string, note?: string): Promise<number> {
  const askedAt = performance.now();
  await blockHost(pipeline.context, { host, note });
  return askedAt;
}

/** An answer that never ends, and notes when the crawler hangs up. */
function endless(type: string) {
  const state = { isOpen: false, closedAt: 0 };
  const script = (_, response) => {
    state.isOpen = true;
    const drip = setInterval(() => response.write('data: more\n\n'.repeat(100)), 100);
    response.writeHead(200, { 'content-type': type }).on('close', () => {
      clearInterval(drip);
      state.closedAt = performance.now();
    });
  };
  return { state, script };
}

test.concurrent('a block stops a visit under way, and unblock and retry bring its URLs back', async () => {
  const site = await pipeline.site(hub(40), { name: 'xn--bcher-kva.test' });
  const job = await pipeline.submit({ seeds: [site.url()], delayMs: 500 });
  await until('the second visit runs', () => site.requested().length > 1);
  const blocked = await pipeline.command(['block', 'HTTP://Bücher.Test./any/page', '--note', 'Ticket 12']);
  const blockedAt = performance.now();
  expect(blocked.stderr).toContain('All of xn--bcher-kva.test is blocked');

  const { job: ended, reasons } = await job.finished();
  expect(site.log.at(-1).start).toBeLessThan(blockedAt + PROMISED_MS);
  // The block cuts the last request if that is under way.
  const wasCut = reasons[site.url(site.requested().at(-1))] === 'blocked';
  const stored = site.requested().length - Number(wasCut);
  expect(ended.reasons).toEqual({ stored, blocked: 41 - stored });
  const [why, list] = await Promise.all([
    pipeline.command(['why', job.id, site.url('/39')]),
    pipeline.command(['block', '--list', '--json']),
  ]);
  expect(why.stdout).toMatch(/blocked: .*\n.*xn--bcher-kva.test: Ticket 12/);
  expect(JSON.parse(list.stdout)).toContainEqual(expect.objectContaining({ note: 'Ticket 12', blockedBy: 'operator' }));

  expect((await pipeline.command(['unblock', 'bücher.test'])).stderr).toContain('--reason blocked');
  await pipeline.command(['retry', job.id, site.url('/39'), '--reason', 'blocked']);
  expect((await pipeline.results(job.id)).reasons[site.url('/39')]).toBe('stored');
});

test.concurrent.for([
  ['plain', {}],
  ['browser', { browser: {} }],
] as const)('an update stops a %s visit under way', async ([, fields]) => {
  const site = await pipeline.site(hub(40));
  const job = await pipeline.submit({ seeds: [site.url()], delayMs: 500, ...fields });
  await until('a long visit runs', async () => {
    const visit = await pipeline.store.visits.findOne({
      host: site.address,
      reported: false,
      'urls.11': { $exists: true },
    });
    return visit && site.requested().length > 1;
  });
  await updateJob(pipeline.context, { id: job.id, options: { exclude: String.raw`/\d+$` } });
  const updatedAt = performance.now();
  const { job: ended } = await job.finished();
  expect(site.log.at(-1).start).toBeLessThan(updatedAt + PROMISED_MS);
  expect(ended.reasons).toEqual({ stored: site.requested().length, excluded: 41 - site.requested().length });
});

test.concurrent('a raised delay holds for the steps that a browser is in the middle of', async () => {
  const site = await pipeline.site(hub(100));
  const steps = Array.from({ length: 100 }, (_, page) => ({ goto: `/${page}` }));
  const job = await pipeline.submit({ seeds: [site.url()], delayMs: 100, maxDepth: 0, browser: { steps } });
  await until('the steps have begun', () => site.requested().length > 1);
  await updateJob(pipeline.context, { id: job.id, options: { delayMs: 1500 } });
  const dueAt = performance.now() + PROMISED_MS;
  const next = await until('a later step runs', () => site.log.find(({ start }) => start > dueAt));
  await controlJob(pipeline.store, job.id, 'cancel');
  expect(next.start - site.log[site.log.indexOf(next) - 1].start).toBeGreaterThanOrEqual(1500);
  expect(site.requested().filter((path) => path === '/')).toHaveLength(1);
});

test.concurrent('a block that is mistyped is refused before anything is stored', async () => {
  const refused = await pipeline.command(['block', '192.0.2.0/24']);
  expect([refused.code, refused.stderr]).toEqual([2, expect.stringContaining('is a range of addresses')]);
  await expect(blockHost(pipeline.context, { host: 'a.test', note: 'x'.repeat(501) })).rejects.toThrow('at most 500');
  await expect(unblockHost(pipeline.context, { host: 'a.test' })).rejects.toThrow('a.test is not blocked');
});

test.concurrent('a block cuts a download, and charges it no attempt', async () => {
  const { state, script } = endless('text/plain');
  const site = await pipeline.site({ '/big.txt': script });
  const job = await pipeline.submit({ seeds: [site.url('/big.txt')], files: ['any'] });
  await until('the download runs', () => state.isOpen);
  const blockedAt = await block(site.address);
  const { urls } = await job.finished();
  expect(await until('it is cut', () => state.closedAt)).toBeLessThan(blockedAt + PROMISED_MS);
  expect(urls.map(({ reason, attempts }) => [reason, attempts])).toEqual([['blocked', undefined]]);
});

test.concurrent('nothing leads to a blocked domain: no seed, redirect, asset, check or robots.txt', async () => {
  const apex = await pipeline.site(hub(1), { name: 'closed.test' });
  const cdn = await pipeline.site(hub(1), { name: 'cdn.closed.test' });
  const site = await pipeline.site({
    '/': { body: `<img src="${cdn.url('/a.png')}"><a href="${cdn.url('/link')}">x</a><a href="/away">y</a>` },
    '/away': redirect(apex.url('/moved')),
  });
  const dependent = await pipeline.site({ '/': [], '/robots.txt': redirect(cdn.url('/robots.txt')) });
  await block('*.closed.test', 'the owner asked');
  const seeds = [site.url(), apex.url(), dependent.url()];
  const { reasons, entry, job } = await pipeline.crawl({ seeds, assets: true, checkLinks: true });

  expect([...apex.log, ...cdn.log, ...dependent.requested()]).toEqual([]);
  const blocked = [apex.url(), apex.url('/moved'), cdn.url('/a.png'), cdn.url('/link'), dependent.url()];
  expect(
    Object.keys(reasons)
      .filter((url) => reasons[url] === 'blocked')
      .toSorted(),
  ).toEqual(blocked.toSorted());
  expect(entry(dependent.url()).detail).toBe(`${cdn.url('/robots.txt')}: *.closed.test: the owner asked`);
  expect((await pipeline.command(['export', job._id, 'broken'])).stdout).toBe('');
  await expect(unblockHost(pipeline.context, { host: 'cdn.closed.test' })).rejects.toThrow('covered by *.closed.test');
});

test.concurrent("a block stops a page's own requests to another host, and then the browser's visit", async () => {
  const { state, script } = endless('text/event-stream');
  const other = await pipeline.site({
    '/events': (request, response) => {
      response.setHeader('access-control-allow-origin', '*');
      script(request, response);
    },
  });
  const poll = `new EventSource('${other.url('/events')}');
    setInterval(() => ['${other.url('/poll')}', '/poll'].forEach((url) => fetch(url, { mode: 'no-cors' })), 200)`;
  const site = await pipeline.site({ '/': { body: `<p>Live</p><script>${poll}</script>` } });
  const job = await pipeline.submit({ seeds: [site.url()], browser: { steps: [{ waitFor: '#never' }] } });
  await until('the page is at work', () => state.isOpen && other.requested().includes('/poll'), 60_000);

  const otherBlockedAt = await block(other.address);
  const cutAt = await until('the stream is cut', () => state.closedAt);
  await until('the page has gone on', () => site.log.filter(({ start }) => start > cutAt).length > 5);
  expect(cutAt).toBeLessThan(otherBlockedAt + PROMISED_MS);
  expect(other.log.filter(({ start }) => start > cutAt + 500)).toEqual([]);

  const blockedAt = await block(site.address);
  expect((await job.finished()).reasons).toEqual({ [site.url()]: 'blocked' });
  expect(site.log.at(-1).start).toBeLessThan(blockedAt + PROMISED_MS);
});
