// Whether the console stays quick beside a very large job, and a tab that is left open stays small.
import { parseArgs } from 'node:util';
import { createStore, longQueryOptions } from '@pentapod/store/connect';
import { findJob } from '@pentapod/store/jobs/control';
import type { Page } from 'playwright-core';
import { bytesLoaded, launchBrowser } from '../../support/console.ts';
import { until } from '../../support/processes.ts';
import { sleepS } from '../machine/interrupt.ts';
import { insertPages } from '../pentapod/large-job.ts';
import { startStack, type Stack } from '../pentapod/stack.ts';
import { announce, describeSetup, fixed, median, printTable } from '../report.ts';
import { MISSING_PATH, serveNames, UNCROWDED, type NameWeb } from '../web/name-web.ts';
import { queueLinks, seedsPerHost } from './frontier.ts';
import { count, positive, type Mode } from './mode.ts';

const id = 'large';
const [hosts, loadsOfEachView] = [20, 5];
const [boundMs, boundKb] = [1000, 300];
/** The heap rises and falls by over 1 MB even when nothing is kept. */
const boundGrowthMb = 2;

/** Each view's address, and what is on the screen only once its data is. */
function viewsOf(web: NameWeb): [name: string, path: string, selector: string][] {
  const job = `/jobs/${id}`;
  return [
    ['Jobs', '/jobs', 'tbody tr'],
    ['Overview', job, 'table[aria-label=Queue] tbody tr'],
    ['Pages', `${job}/pages`, 'tbody tr'],
    ['URLs', `${job}/urls`, 'tbody tr'],
    ['URLs of one reason', `${job}/urls?reason=stored`, 'tbody tr'],
    ['Broken links', `${job}/broken`, 'tbody tr'],
    ['One page', `${job}/url?part=source&url=${encodeURIComponent(web.urlOf(0, 0))}`, '[aria-label=Source]'],
    ['New crawl, from the job', `/new?from=${id}`, 'textarea'],
    ['System', '/system', 'tbody tr'],
  ];
}

/** Looked for in each frame by the page itself: a locator would load a large script into it, and look too seldom. */
const shown = (page: Page, selector: string): Promise<void> =>
  page.evaluate(`new Promise(function look(resolve, reject) {
    if (document.querySelector(${JSON.stringify(selector)})) setTimeout(resolve);
    else if (performance.now() > 45000) reject(new Error(location.href + ' does not show its data'));
    else requestAnimationFrame(() => look(resolve, reject));
  })`);

/** A whole page load, which starts a new browser process, with the console's files in the browser's cache. */
async function msToLoad(page: Page, url: string, selector: string): Promise<number> {
  await page.goto('about:blank');
  const startMs = performance.now();
  await page.goto(url, { waitUntil: 'commit' });
  await shown(page, selector);
  return performance.now() - startMs;
}

/** As a link does it, in a console that has loaded neither this view's code nor its data. */
async function msToFollow(page: Page, url: string, selector: string): Promise<number> {
  await page.goto(new URL('/schedules', url).href);
  await page.getByText('No schedules').waitFor();
  const startMs = performance.now();
  await page.evaluate(`history.pushState(null, '', ${JSON.stringify(url)})`);
  await shown(page, selector);
  return performance.now() - startMs;
}

async function timesOf(measure: () => Promise<number>) {
  const samples: number[] = [];
  while (samples.length < loadsOfEachView) samples.push(await measure());
  return { medianMs: median(samples), worstMs: Math.max(...samples) };
}

async function sizeOfTab(page: Page) {
  const session = await page.context().newCDPSession(page);
  await session.send('HeapProfiler.collectGarbage');
  const { usedSize } = await session.send('Runtime.getHeapUsage');
  const { nodes, jsEventListeners } = await session.send('Memory.getDOMCounters');
  await session.detach();
  const size = { heapMb: usedSize / 1e6, nodes, listeners: jsEventListeners };
  announce(size);
  return size;
}

/** None of them links to the URL that has failed, so a search for broken links has to read them all. */
async function storePages(stack: Stack, pages: number): Promise<void> {
  const store = createStore(stack.mongodbUrl, longQueryOptions);
  const { run: like } = await findJob(store, id);
  await insertPages(store, { run: like, job: id }, { like, pages }).finally(() => store.close());
}

async function run(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: {
      urls: { type: 'string', default: '1000000' },
      stored: { type: 'string', default: '100000' },
      minutes: { type: 'string', default: '10' },
    },
  });
  const pages = Math.ceil(count('--urls', values.urls) / hosts);
  const minutes = positive('--minutes', values.minutes);
  const setup = await describeSetup();
  using web = await serveNames('');
  await using stack = await startStack({ ...UNCROWDED, replicas: { api: 1 } });
  const { url: signIn } = JSON.parse(await stack.output('console', '--no-open', '--json')) as { url: string };
  const { origin } = new URL(signIn);

  // The pace is slow enough for the job to be running still at the end.
  const delayMs = Math.max(1000, Math.ceil(((minutes + 5) * 120_000) / pages));
  await stack.output(
    'crawl',
    new URL(MISSING_PATH, web.urlOf(hosts, 0)).href,
    '--seeds',
    web.seedFile(hosts, seedsPerHost),
    '--id',
    id,
    '--delay-ms',
    `${10 * delayMs}`,
    '--detach',
  );
  await stack.output('pause', id);
  await queueLinks(stack, web, { id, hosts, pages });
  await stack.output('update', id, '--delay-ms', `${delayMs}`);
  await stack.output('resume', id);
  const isCounted = ({ counts }: { counts: Record<string, number> }) =>
    counts.pages >= hosts && counts.failed > 0 && counts.pending > (hosts * pages) / 2;
  await until('the job has counted its URLs', async () => isCounted(await stack.status(id)), 300_000);
  await storePages(stack, count('--stored', values.stored));

  await using browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(signIn);
  await page.locator('tbody tr').waitFor();
  const firstLoadKb = (await bytesLoaded(page)) / 1000;

  const times = [];
  for (const [view, path, selector] of viewsOf(web)) {
    const byLink = await timesOf(() => msToFollow(page, origin + path, selector));
    const byLoad = await timesOf(() => msToLoad(page, origin + path, selector));
    times.push({ view, byLink, byLoad });
    announce(times.at(-1) ?? {});
  }

  // The engine compiles the code that runs often, which is no leak, so the first reading waits for that.
  await page.goto(`${origin}/jobs/${id}`);
  await sleepS(12 * minutes);
  const before = await sizeOfTab(page);
  await sleepS(60 * minutes);
  const after = await sizeOfTab(page);
  const isLive = (await page.getByRole('button', { name: 'Pause' }).count()) === 1;

  console.log(setup);
  printTable(
    [`View, with ${hosts * pages} URLs`, 'By a link: median, ms', 'Worst', 'By a page load: median', 'Worst'],
    times.map(({ view, byLink, byLoad }) => [
      view,
      ...[byLink, byLoad].flatMap(({ medianMs, worstMs }) => [fixed(medianMs, 0), fixed(worstMs, 0)]),
    ]),
  );
  printTable(
    ["The running job's tab", 'Heap, MB', 'DOM nodes', 'Listeners'],
    Object.entries({ 'At first': before, [`${minutes} minutes later`]: after }).map(([when, size]) => [
      when,
      fixed(size.heapMb, 1),
      String(size.nodes),
      String(size.listeners),
    ]),
  );
  console.log(`The first load is ${fixed(firstLoadKb, 0)} KB, compressed, with its font.`);
  const staysSmall = after.heapMb - before.heapMb < boundGrowthMb && after.nodes < 1.2 * before.nodes;
  const isQuick = times.every(({ byLink, byLoad }) => Math.max(byLink.medianMs, byLoad.medianMs) < boundMs);
  return isLive && staysSmall && firstLoadKb < boundKb && isQuick;
}

export const consoleMode: Mode = {
  usage: `[--urls 1000000] [--stored 100000] [--minutes 10]
    The console's first load, the time to show each view of a large running job, and a tab's growth.`,
  run,
};
