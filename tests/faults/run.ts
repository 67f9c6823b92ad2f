// One seeded crawl under a plan's faults, and the checks on it.
import { appendFileSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { describeError } from '@pentapod/contracts/errors';
import { readSettings } from '@pentapod/runtime/settings';
import { audit, misconduct, random } from '../bench/index.ts';
import { startDnsServer } from '../support/dns-server.ts';
import { stages, until } from '../support/processes.ts';
import { pageOf, serveChains } from './chain-web.ts';
import { startCluster } from './cluster.ts';
import { complaint, ended, findEnded, storeProblems, submit } from './jobs.ts';
import type { Plan } from './plans.ts';
import { kill } from './process-faults.ts';
import { shuffled, type Fault, type Scene } from './scene.ts';
import { recoveryMs, repeatsOf, type Blow } from './verdict.ts';

const JOB = 'faults';
const LATENCY_MS = 50;
const MOST_RECOVERY_MS = 60_000;
const MOST_TAKEOVER_MS = 15_000;
/** Well past the limit, so that a slow recovery is reported with its time. */
const PATIENCE_MS = 150_000;

export interface Outcome {
  seed: number;
  pages: number;
  faults: { name: string; recoveryMs: number; repeats: number }[];
  takeoversMs: number[];
  /** Empty if the run passed. */
  problems: string[];
  /** The folder that holds the logs of a run that failed. */
  logs?: string;
}

type Setting = Omit<Scene, 'aim'>;

/** The pages that have been requested and are final. */
async function finalPages({ cluster, web }: Setting): Promise<Set<string>> {
  const requested = web.log.map(pageOf);
  const final = new Set(await cluster.store.urls.distinct('url', { state: { $ne: 'pending' } }));
  return new Set(requested.filter((page) => final.has(web.urlOf(page))));
}

async function strike(setting: Setting, fault: Fault): Promise<Blow> {
  const { cluster, web, pick } = setting;
  let [struckAt, final] = [Infinity, new Set<string>()];
  async function aim(): Promise<void> {
    final = await finalPages(setting);
    const [seen, giveUpAt] = [web.log.length, performance.now() + 2000];
    while (web.log.length === seen && performance.now() < giveUpAt) await sleep(5);
    await sleep(pick(4 * LATENCY_MS));
    struckAt = performance.now();
  }
  await cluster.ready();
  await fault.apply({ ...setting, aim });
  const endedAt = performance.now();
  const { name, mayLoseWork, lingers } = fault;
  return { name, mayLoseWork, struckAt, endedAt, reachesUntil: lingers ? Infinity : endedAt, final };
}

/** Waits until every host has had a new visit and all that was in flight is final, so the next fault starts afresh. */
async function recover(setting: Setting, since: number): Promise<void> {
  const { cluster, web, settings } = setting;
  const waitingHosts = () => {
    const visited = new Set(web.log.filter(({ start }) => start > since + settings.visitMs).map(({ host }) => host));
    return web.hosts.filter((host) => !visited.has(host));
  };
  const inFlight = web.log.filter(({ path }) => path !== '/robots.txt').map((request) => web.urlOf(pageOf(request)));
  const isPending = { url: { $in: inFlight }, state: 'pending' as const };
  for (const deadline = since + PATIENCE_MS; performance.now() < deadline; await sleep(250)) {
    if (await findEnded(cluster.store, JOB)) throw new Error('the job ended while the web was still growing');
    if (waitingHosts().length === 0 && !(await cluster.store.urls.findOne(isPending))) return;
  }
  throw new Error(`no full recovery in ${PATIENCE_MS / 1000} s; hosts not crawled again: ${waitingHosts().length}`);
}

async function applyFaults(setting: Setting, plan: Plan, blows: Blow[], note: (line: string) => void): Promise<void> {
  const { cluster, web, pick } = setting;
  // Drawn first, so that a seed's order does not depend on how many numbers its faults draw.
  const episodes = shuffled(plan.episodes, pick).map((episode) => shuffled(episode, pick));
  const lastFault = { ...kill(pick(2) === 0 ? 'parser' : 'url-judge'), name: 'kill-at-the-end' };

  async function apply(fault: Fault): Promise<void> {
    note(`${fault.name} begins`);
    blows.push(await strike(setting, fault));
    note(`${fault.name} has ended`);
  }

  async function recoverFully(): Promise<void> {
    await recover(setting, blows.at(-1)?.endedAt ?? 0);
    for (const blow of blows) blow.reachesUntil = Math.min(blow.reachesUntil, performance.now());
  }

  await recover(setting, performance.now() - setting.settings.visitMs);
  for (const episode of episodes) {
    for (const fault of episode) {
      await apply(fault);
      if (!fault.repair) continue;
      await recoverFully();
      await apply(fault.repair);
      await recoverFully();
    }
    await recoverFully();
    for (const proxy of Object.values(cluster.proxies)) proxy.dropHalfClosed();
    // A freeze leaves a second replica behind, and the next fault is to meet one of each.
    const spares = stages.flatMap((stage) => cluster.replicas(stage).slice(1));
    await Promise.all(spares.map((spare) => cluster.stop(spare, 'SIGTERM')));
    note('recovered');
  }
  // The last pages are held up on their way, which is when a job is most likely to finish early.
  web.stopGrowing();
  const nearlyOver = async () => web.unserved().length <= plan.hosts / 2 || findEnded(cluster.store, JOB);
  await until('the crawl is nearly over', nearlyOver, PATIENCE_MS);
  blows.push(await strike(setting, lastFault));
}

async function endProblems({ cluster, web, poisoned }: Setting): Promise<string[]> {
  const job = await ended(cluster.store, JOB, PATIENCE_MS);
  const endedAt = Number(job.finishedAt) - performance.timeOrigin;
  const expected = web.outcomes();
  for (const url of poisoned) expected.set(url, 'parse-error');
  const problems = await storeProblems(cluster.store, job, expected);
  await until('the end has been announced', () => cluster.store.jobs.findOne({ _id: JOB, announced: true }));
  const late = web.log.filter(({ start }) => start > endedAt).map(pageOf);
  return [...problems, ...complaint('requests after the job ended', late)];
}

function judge({ cluster, web, settings, takeoversMs }: Setting, { delayMs }: Plan, blows: Blow[]) {
  const repeats = repeatsOf(web.log, blows);
  const faults = blows.map((blow) => ({
    name: blow.name,
    recoveryMs: recoveryMs(web.log, blow.endedAt, settings.visitMs),
    repeats: repeats.filter((repeat) => repeat.blow === blow).length,
  }));
  const seen = audit(web.log, { pages: web.pages(), delayMs });
  const unexcused = repeats.filter(({ blow }) => !blow).map(({ page }) => page);
  const slow = faults.filter((fault) => fault.recoveryMs > MOST_RECOVERY_MS);
  const problems = [
    ...cluster.crashes,
    ...misconduct({ ...seen, repeated: 0 }, { hostConcurrency: 1, heldToDelay: true }),
    ...complaint('pages fetched again though no fault could have lost them', unexcused),
    ...slow.map((fault) => `recovery from ${fault.name} took ${Math.round(fault.recoveryMs)} ms`),
    ...takeoversMs.filter((ms) => ms > MOST_TAKEOVER_MS).map((ms) => `a takeover took ${ms} ms`),
  ];
  return { pages: seen.pages, faults, takeoversMs, problems };
}

/** `main` is the command's main file, for running a copy of the source. */
export async function runFaults(seed: number, plan: Plan, main?: string): Promise<Outcome> {
  const dir = mkdtempSync(join(tmpdir(), `pentapod-faults-${seed}-`));
  const timeOf = (at: number) => new Date(performance.timeOrigin + at).toISOString();
  const note = (line: string) => appendFileSync(join(dir, 'faults.log'), `${timeOf(performance.now())} ${line}\n`);
  const dns = await startDnsServer({ ttl: 10 });
  const cluster = await (plan.start ?? startCluster)(
    dir,
    { ...plan.settings, PENTAPOD_DNS_SERVERS: dns.address },
    main,
  );
  const web = await serveChains(plan.hosts, LATENCY_MS, { dns: plan.hasNames ? dns : undefined });
  const pick = random(seed);
  const setting: Setting = {
    cluster,
    web,
    dns,
    settings: readSettings(plan.settings),
    job: { id: JOB, seeds: web.seeds, delayMs: plan.delayMs },
    pick,
    outage: () => sleep(plan.outageMs + pick(2 * plan.outageMs)),
    poisoned: new Set(),
    takeoversMs: [],
    cleanUps: [() => web.close(), () => dns.close()],
  };
  const blows: Blow[] = [];
  const problems: string[] = [];
  try {
    await Promise.all(stages.map((stage) => cluster.start(stage)));
    await submit(cluster.servers.rabbitmq.url, setting.job);
    const lastChecks = await Promise.all(plan.episodes.flat().flatMap((fault) => fault.prepare?.(setting) ?? []));
    await applyFaults(setting, plan, blows, note);
    problems.push(...(await endProblems(setting)));
    for (const check of lastChecks) problems.push(...(await check()));
  } catch (error) {
    problems.push(`after ${blows.at(-1)?.name ?? 'no fault'}: ${describeError(error)}`);
    // Only a job that has ended can say what it left out, and one that lost a few chains would go on with the others.
    web.stopGrowing();
    const job = await ended(cluster.store, JOB, MOST_RECOVERY_MS).catch(() => null);
    if (job) problems.push(...(await storeProblems(cluster.store, job, web.outcomes())));
  } finally {
    await cluster.close();
    for (const cleanUp of setting.cleanUps) cleanUp();
  }

  const outcome = { seed, ...judge(setting, plan, blows) };
  outcome.problems.unshift(...problems);
  if (outcome.problems.length === 0) {
    rmSync(dir, { recursive: true, force: true, maxRetries: 3 });
    return outcome;
  }
  const requests = web.log.map((request) => `${timeOf(request.start)} ${web.urlOf(pageOf(request))}\n`);
  appendFileSync(join(dir, 'web.log'), requests.join(''));
  return { ...outcome, logs: dir };
}
