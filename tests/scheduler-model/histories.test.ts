import { cpSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';

const HISTORIES = Number(process.env.MODEL_HISTORIES ?? 2400);
const service = join(import.meta.dirname, '../../services/scheduler');

// Loaded by Node itself, under which they run faster than under the test runner's loader.
const load = createRequire(import.meta.url);
const { playHistory } = load('./histories.ts');
const { Scheduler } = load(join(service, 'src/scheduler.ts'));

/** Returns how often each notable thing happened. */
function playAll(Core) {
  const tally = new Map();
  for (let seed = 0; seed < HISTORIES; seed++) {
    for (const [what, times] of playHistory(Core, seed).tally) tally.set(what, (tally.get(what) ?? 0) + times);
  }
  return tally;
}

/** A copy of the core in which one piece of one file has been replaced. */
function sabotaged(file, right, wrong) {
  const copy = mkdtempSync(join(tmpdir(), 'pentapod-scheduler-'));
  onTestFinished(() => rmSync(copy, { recursive: true }));
  for (const name of ['src', 'package.json']) cpSync(join(service, name), join(copy, name), { recursive: true });
  symlinkSync(join(service, 'node_modules'), join(copy, 'node_modules'));
  const source = readFileSync(join(copy, 'src', file), 'utf8');
  expect(source).toContain(right);
  writeFileSync(join(copy, 'src', file), source.replace(right, wrong));
  return load(join(copy, 'src/scheduler.ts')).Scheduler;
}

test(`the invariants hold through ${HISTORIES} histories`, { timeout: 60_000 + 20 * HISTORIES }, () => {
  const often = [...playAll(Scheduler)].filter(([, times]) => times > HISTORIES / 100);
  const reached = [
    'URLs are skipped as blocked',
    'URLs are skipped as cancelled',
    'URLs are skipped as host-down',
    'URLs are skipped as max-pages',
    'URLs are skipped as max-pages-per-host',
    'a claimed lease expires',
    'a host is found down',
    'a host is given up',
    'a job fails',
    'a passed lease expires',
    'a replaced leader is stopped by its term check',
    'a retry reopens a job',
    'a sent lease expires',
    'an update brings a URL back',
    'an update excludes a URL',
    'hosts wait for dns',
    'hosts wait for proxy',
  ];
  expect(often.map(([what]) => what)).toEqual(expect.arrayContaining(reached));
});

test.each([
  [
    'the delay',
    'hosts/politeness.ts',
    'history.lastResponseAt + delayMs',
    'history.lastResponseAt',
    'no request is early',
  ],
  ['the finish', 'jobs/finish.ts', 'if (toRejudge)', 'if (false)', 'no job ends early'],
  [
    'the term check',
    'visits/takeover.ts',
    "!(yield* perform('isLatestTerm'))",
    'false',
    /is early|one visit at a time|overspent|more lanes|has stopped/,
  ],
  ['the budget', 'jobs/budgets.ts', ' - this.#leased;', ';', 'no budget is overspent'],
  ['outages', 'failures/blame.ts', 'if (report.outage)', 'if (false)', /charged only|outage of ours/],
  ['starting a run', 'jobs/schedules.ts', 'this.#start(schedule._id, starting, unfinished)', '[]', 'every job ends'],
  [
    'overlapping runs',
    'jobs/schedules.ts',
    'dueTurn(schedule, unfinished,',
    'dueTurn(schedule, [],',
    'one run at a time',
  ],
  ['leasing after an update', 'jobs/update.ts', 'unwanted.length === 0', 'true', 'once it has been excluded'],
  ['judges with old options', 'jobs/update.ts', 'time.now + JOB_CHANGE_KNOWN_MS', 'time.now', 'stays excluded only'],
  ['reopening', 'jobs/requeue.ts', 'if (retry.reopens)', 'if (false)', 'before every service knows'],
  ['blocks', 'scheduler.ts', 'yield* this.#checkBlocks();', '', 'leased on a blocked host'],
  ['unblocking', 'visits/dispatch.ts', 'if (blocked.size > 0)', 'if (false)', 'outlasted its last retry'],
  ['expiry', 'scheduler.ts', 'yield* this.#expiry.check();', '', 'every job ends'],
])('the histories notice when the rule for %s is broken', (_, file, right, wrong, invariant) => {
  const Broken = sabotaged(file, right, wrong);
  expect(() => playAll(Broken)).toThrow(invariant);
});
