// Whether a very large frontier costs the services memory or time.
import { parseArgs } from 'node:util';
import { createStore, longQueryOptions } from '@pentapod/store/connect';
import { findJob } from '@pentapod/store/jobs/control';
import type { UrlDocument } from '@pentapod/store/urls/documents';
import { hostOf } from '@pentapod/contracts/url-identity';
import { urlId } from '@pentapod/rules/url-id';
import { until } from '../../support/processes.ts';
import { interrupted, sleepS } from '../machine/interrupt.ts';
import { count, type Mode } from './mode.ts';
import { serveNames, UNCROWDED, type NameWeb } from '../web/name-web.ts';
import { peakResidentMb } from '../machine/proc.ts';
import { announce, describeSetup, fixed, printTable } from '../report.ts';
import { stageItems, startStack, type Stack } from '../pentapod/stack.ts';

export const seedsPerHost = 5;
const urlsPerInsert = 5000;

async function timed(step: string, work: () => Promise<unknown>): Promise<[string, string]> {
  const startMs = performance.now();
  await work();
  const seconds = (performance.now() - startMs) / 1000;
  announce({ step, seconds });
  return [step, fixed(seconds, 2, ' s')];
}

/** Writes the URLs as url-judge would have, which takes minutes where crawling to find them would take hours. */
export async function queueLinks(
  stack: Stack,
  web: NameWeb,
  { id, hosts, pages }: { id: string; hosts: number; pages: number },
): Promise<void> {
  const store = createStore(stack.mongodbUrl, longQueryOptions);
  const { run } = await findJob(store, id);
  const documentOf = (host: number, page: number): UrlDocument => {
    const [url, seed] = [new URL(web.urlOf(host, page)), web.urlOf(host, 0)];
    const place = { _id: urlId(run, url), v: 1, run, job: id, host: hostOf(url), url: url.href };
    return { ...place, state: 'pending', reason: 'queued', depth: 1, rank: 1, seed, referrer: seed };
  };
  const hostsPerInsert = Math.ceil(urlsPerInsert / pages);
  let next = 0;
  async function insertSome(): Promise<void> {
    while (next < hosts && !interrupted.aborted) {
      const documents: UrlDocument[] = [];
      for (const end = Math.min(hosts, next + hostsPerInsert); next < end; next++) {
        for (let page = seedsPerHost; page < pages; page++) documents.push(documentOf(next, page));
      }
      await store.urls.insertMany(documents, { ordered: false });
    }
  }
  await Promise.all([insertSome(), insertSome(), insertSome()]).finally(() => store.close());
}

/** The supervisor starts a new one on the same port, whose counter begins at zero. */
async function restartScheduler(stack: Stack): Promise<void> {
  const [{ pid, metricsUrl }] = stack.services.filter(({ stage }) => stage === 'scheduler');
  process.kill(pid, 'SIGKILL');
  await until('the scheduler is gone', () =>
    fetch(metricsUrl).then(
      () => false,
      () => true,
    ),
  );
  await until('a new scheduler leases', () => stageItems(stack, 'scheduler', 'leased').catch(() => 0), 120_000);
}

async function run(args: string[]): Promise<boolean> {
  const { values } = parseArgs({
    args,
    options: {
      hosts: { type: 'string', default: '200000' },
      pages: { type: 'string', default: '25' },
      seconds: { type: 'string', default: '45' },
    },
  });
  const [hosts, pages] = [count('--hosts', values.hosts), count('--pages', values.pages)];
  const id = 'frontier';
  const seconds = count('--seconds', values.seconds);
  const setup = await describeSetup();
  using web = await serveNames('');
  await using stack = await startStack(UNCROWDED);
  const seeds = web.seedFile(hosts, seedsPerHost);

  const submit = () => stack.output('crawl', '--seeds', seeds, '--id', id, '--detach');
  const rows = [await timed(`Submit ${hosts * seedsPerHost} seeds from a file`, submit)];
  await stack.output('pause', id);
  await timed('Queue the other URLs', () => queueLinks(stack, web, { id, hosts, pages }));
  await stack.output('resume', id);
  await sleepS(seconds);

  rows.push(await timed('`status`, while crawling', () => stack.status(id)));
  const { counts } = await stack.status(id);
  const stored = await stageItems(stack, 'parser', 'stored');
  const peaks = stack.services.map(({ stage, pid }) => [
    `Peak memory of ${stage}`,
    fixed(peakResidentMb(pid), 0, ' MB'),
  ]);
  rows.push(await timed('From `kill -9` of the scheduler to its first new lease', () => restartScheduler(stack)));

  console.log(setup);
  printTable(
    [`${hosts * pages} URLs on ${hosts} hosts`, ''],
    [
      ...rows,
      [`Pages stored in ${seconds} s`, String(stored)],
      ['Pending, as `status` last counted', String(counts.pending)],
      ...peaks,
    ],
  );
  return stored > 0 && counts.failed === 0;
}

export const frontier: Mode = {
  usage: `[--hosts 200000] [--pages 25] [--seconds 45]
    A million seeds from a file, then memory, status and a restart with five million URLs queued.`,
  run,
};
