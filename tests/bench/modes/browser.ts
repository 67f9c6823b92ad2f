// Browser jobs: many at once by contexts and fetchers, memory over many pages, and what `render: auto` saves.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { openConnection, publishConfirmed } from '@pentapod/runtime/amqp/connection';
import { routes } from '@pentapod/runtime/amqp/routes';
import { createStore } from '@pentapod/store/connect';
import type { JobDocument } from '@pentapod/store/jobs/documents';
import type { RecordDocument } from '@pentapod/store/records/documents';
import { idsOfRun } from '@pentapod/store/schema';
import { BUSY_YEAR, startOrdersApp, type OrdersApp } from '../../support/orders-app.ts';
import { sleepS } from '../machine/interrupt.ts';
import { compareRenderModes } from './browser-auto.ts';
import { count, counts, oneOf, type Mode } from './mode.ts';
import { othersCpuS, treeCpuS, treeMemoryMb } from '../machine/proc.ts';
import { allCount, announce, describeSetup, fixed, median, printTable, verdict } from '../report.ts';
import { scratchFolder } from '../machine/scratch.ts';
import { startStack } from '../pentapod/stack.ts';

const PAGE_SIZE = 25;
/** Reading a tree's memory takes the kernel tens of milliseconds, on the cores that are being measured. */
const SAMPLE_S = 1;
const LONGEST_S = 900;
const MEMORY_CONTEXTS = 4;
const SPANS = 8;

interface Load {
  fetchers: number;
  contexts: number;
  jobs: number;
  latencyMs: number;
  /** Each job's. */
  orders: number;
  /** Whether each order's page is opened too, by its link. */
  details: boolean;
}

/** Every job has a host of its own, as a host has one visit at a time. */
function jobOf(app: OrdersApp, index: number, { details }: Load) {
  return {
    id: `orders-${index}`,
    seeds: [app.url('/orders')],
    delayMs: 0,
    maxDepth: details ? 1 : 0,
    mirrors: 'keep',
    browser: {
      login: app.login(`password-${index}`),
      steps: [{ select: '#year', value: String(BUSY_YEAR) }, { waitFor: '#orders tbody tr' }],
      next: 'button.next:not([disabled])',
    },
    extract: [
      { name: 'row', match: '/orders$', rows: '#orders > tbody > tr', fields: { number: 'td.number' } },
      { name: 'detail', match: '/orders/', fields: { number: '#detail .number' } },
    ],
  };
}

function faultsOf(app: OrdersApp, job: JobDocument, records: RecordDocument[], { details }: Load): string[] {
  const numbers = app.ofYear(BUSY_YEAR).map(({ number }) => number);
  const found = (name: string) => records.filter(({ rule }) => rule === name).map(({ data }) => data.number as string);
  return [
    job.state !== 'finished' && `a job ended as ${job.state}`,
    !isDeepStrictEqual(found('row'), numbers) && 'wrong rows',
    details && !isDeepStrictEqual(found('detail').toSorted(), numbers) && 'wrong details',
  ].filter((fault) => fault !== false);
}

async function measureLoad(load: Load) {
  await using cleanup = new AsyncDisposableStack();
  const options = { rows: load.orders, pageSize: PAGE_SIZE, latencyMs: load.latencyMs };
  const apps = await Promise.all(Array.from({ length: load.jobs }, () => startOrdersApp(options)));
  for (const app of apps) cleanup.defer(() => app.close());
  const secretsFile = join(cleanup.use(scratchFolder()).path, 'secrets.json');
  const secrets = Object.fromEntries(apps.map(({ secret }, index) => [`password-${index}`, secret]));
  writeFileSync(secretsFile, JSON.stringify(secrets), { mode: 0o600 });
  const settings = { PENTAPOD_SECRETS_FILE: secretsFile, PENTAPOD_BROWSER_CONTEXTS: String(load.contexts) };
  const stack = cleanup.use(await startStack({ settings, replicas: { 'browser-fetcher': load.fetchers } }));
  const store = cleanup.adopt(createStore(stack.mongodbUrl, {}), (opened) => opened.close());
  const broker = cleanup.adopt(await openConnection(stack.amqpUrl, 'bench'), (opened) => opened.close());
  const pids = stack.services.filter(({ stage }) => stage === 'browser-fetcher').map(({ pid }) => pid);

  const before = { at: Date.now(), treeS: treeCpuS(pids), machineS: othersCpuS() };
  const bodies = apps.map((app, index) => Buffer.from(JSON.stringify(jobOf(app, index, load))));
  await Promise.all(bodies.map((body) => publishConfirmed(broker.channel, { exchange: routes.seeds.name, body })));
  const samples: { pages: number; mb: number }[] = [];
  do {
    if (Date.now() - before.at > LONGEST_S * 1000) throw new Error(`the jobs had not ended after ${LONGEST_S} s`);
    await sleepS(SAMPLE_S);
    samples.push({ pages: await store.pages.estimatedDocumentCount(), mb: treeMemoryMb(pids) });
  } while ((await store.jobs.countDocuments({ finishedAt: { $ne: null } })) < load.jobs);
  const [treeS, machineS] = [treeCpuS(pids) - before.treeS, othersCpuS() - before.machineS];

  const [responsesS, faults]: [number[], string[]] = [[], []];
  for (const [index, app] of apps.entries()) {
    const job = await store.jobs.findOne({ _id: `orders-${index}` });
    if (!job?.finishedAt) throw new Error(`job orders-${index} is missing`);
    const records = store.db.collection<RecordDocument>('records').find(idsOfRun(job.run), { sort: { _id: 1 } });
    responsesS.push((job.finishedAt.getTime() - before.at) / 1000);
    faults.push(...faultsOf(app, job, await records.toArray(), load));
  }
  const [pages, worstS] = [await store.pages.countDocuments(), Math.max(...responsesS)];
  const peakMb = Math.max(...samples.map(({ mb }) => mb));
  const result = { ...load, pages, medianS: median(responsesS), worstS, treeS, machineS, peakMb, faults };
  announce(result);
  return { ...result, samples };
}

type Result = Awaited<ReturnType<typeof measureLoad>>;

function printLoads(results: Result[]): void {
  const times = ['Median response, s', 'Worst, s', 'Pages/s'];
  const costs = ["Browser fetchers' CPU, ms a page", 'Cores busy in all', "Browser fetchers' peak memory, MB"];
  printTable(
    ['Browser fetchers', 'Contexts in each', ...times, ...costs, 'Runs that count'],
    results.map((run) => [
      String(run.fetchers),
      String(run.contexts),
      fixed(run.medianS, 1),
      fixed(run.worstS, 1),
      fixed(run.pages / run.worstS, 1),
      fixed((1000 * run.treeS) / run.pages, 0),
      fixed(run.machineS / run.worstS, 2),
      fixed(run.peakMb, 0),
      verdict([run]),
    ]),
  );
}

function printMemory(run: Result): void {
  const span = Math.ceil(run.pages / SPANS);
  const bySpan = Map.groupBy(run.samples, ({ pages }) => Math.floor(Math.max(pages - 1, 0) / span));
  console.log(
    `${run.pages} pages in ${fixed(run.worstS, 0)} s, by ${run.jobs} jobs that open every order's page, on one browser fetcher with ${run.contexts} contexts. Runs that count: ${verdict([run])}.\n`,
  );
  printTable(
    ['Pages stored, up to', 'Median memory, MB', 'Peak, MB'],
    [...bySpan].map(([index, samples]) => {
      const sizes = samples.map(({ mb }) => mb);
      return [String(Math.min((index + 1) * span, run.pages)), fixed(median(sizes), 0), fixed(Math.max(...sizes), 0)];
    }),
  );
}

async function run(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: {
      jobs: { type: 'string', default: '16' },
      orders: { type: 'string', default: '125' },
      contexts: { type: 'string', default: '2,4,8' },
      fetchers: { type: 'string', default: '1,2' },
      'latency-ms': { type: 'string', default: '100' },
      'memory-pages': { type: 'string', default: '2000' },
      pages: { type: 'string', default: '1000' },
      only: { type: 'string' },
    },
  });
  const only = values.only && oneOf('part', values.only, ['load', 'memory', 'auto']);
  const [jobs, orders] = [count('--jobs', values.jobs), count('--orders', values.orders)];
  const [allContexts, allFetchers] = [counts('--contexts', values.contexts), counts('--fetchers', values.fetchers)];
  const latencyMs = count('--latency-ms', values['latency-ms']);
  const memoryPages = count('--memory-pages', values['memory-pages']);
  console.log(await describeSetup());
  const results: Result[] = [];

  if (!only || only === 'load') {
    for (const fetchers of allFetchers) {
      for (const contexts of allContexts) {
        results.push(await measureLoad({ fetchers, contexts, jobs, latencyMs, orders, details: false }));
      }
    }
    console.log(
      `${jobs} jobs published at once, each on a host of its own that answers after ${latencyMs} ms. A job logs in, chooses a year and pages through ${orders} rows, ${PAGE_SIZE} to a page. Response time runs from publishing to the job's end. CPU and memory (PSS, read every ${SAMPLE_S} s) cover each browser fetcher with all of Chromium's processes.\n`,
    );
    printLoads(results);
  }
  if (!only || only === 'memory') {
    const shape = { fetchers: 1, contexts: MEMORY_CONTEXTS, jobs: MEMORY_CONTEXTS, latencyMs: 0, details: true };
    const long = await measureLoad({ ...shape, orders: Math.ceil(memoryPages / shape.jobs) });
    results.push(long);
    printMemory(long);
  }
  const isAutoRight = only && only !== 'auto' ? true : await compareRenderModes(count('--pages', values.pages));
  return allCount(results) && isAutoRight;
}

export const browser: Mode = {
  usage: `[--jobs 16] [--orders 125] [--contexts 2,4,8] [--fetchers 1,2] [--latency-ms 100] [--memory-pages 2000] [--pages 1000] [--only load|memory|auto]
    Response time, throughput, CPU and memory of simultaneous browser jobs, memory over many pages, and the CPU of render: auto beside always. Needs Chromium.`,
  run,
};
