// @module-tag slow
import { execFileSync } from 'node:child_process';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { skipsBrowser } from '../../support/browser-path.ts';
import {
  audit,
  button,
  byKeyboard,
  field,
  isFocused,
  jobShownOn,
  link,
  rows,
  sees,
} from '../../support/console-steps.ts';
import { startConsole, type Console } from '../../support/console.ts';
import { START_TIMEOUT_MS, startPipeline, type Pipeline } from '../../support/pipeline.ts';
import { until } from '../../support/processes.ts';
import { hub } from '../../support/site.ts';

let pipeline: Pipeline;
let ui: Console;

const statusOf = async (id: string) => (await ui.admin.get(`/v1/jobs/${id}`)).body;

describe.skipIf(skipsBrowser)("the console's forms for crawls and schedules", () => {
  beforeAll(async () => {
    pipeline = await startPipeline();
    ui = await startConsole(pipeline);
  }, START_TIMEOUT_MS);

  afterEach(async () => expect(await ui.closeTabs()).toEqual([]));

  afterAll(async () => {
    await ui?.stop();
    await pipeline?.close();
  });

  test('a refused form keeps what was typed, and the job that it starts is the one that it gives to copy', async () => {
    const site = await pipeline.site({ '/': ['/docs/a', '/gone'], '/docs/a': [] });
    const page = await ui.open('/new');
    await field(page, 'URLs').fill(site.url());
    await byKeyboard(page, page.getByRole('radio', { name: /^Text/ }), 'ArrowLeft');
    await page.keyboard.press('ArrowLeft');
    await field(page, 'Most pages').fill('many');
    await byKeyboard(page, page.getByText('Which links to follow'));
    await field(page, 'Never these').fill('(');
    await page.getByText('Which links to follow').click();
    await byKeyboard(page, button(page, 'Start the crawl'));
    await sees(page, 'Must be a whole number');
    await until('the first error has the focus', () => isFocused(field(page, 'Most pages')));
    expect(await field(page, 'Most pages').inputValue()).toBe('many');
    expect(await field(page, 'Never these').getAttribute('aria-invalid')).toBe('true');
    expect(await field(page, 'Never these').isVisible()).toBe(true);
    await audit(page, 'refused-form');

    await field(page, 'Most pages').fill('1,000');
    await page.getByText('Must be a whole number').waitFor({ state: 'detached' });
    expect(await field(page, 'Never these').getAttribute('aria-invalid')).toBe('true');
    await field(page, 'Never these').fill("it's \\d+\n/private/");
    expect(await page.locator('form :is([aria-invalid=true], [role=alert])').count()).toBe(0);
    await page.getByText('Pace and order').click();
    await field(page, 'Delay, in ms').fill('0');
    await field(page, 'A URL to try').fill(site.url('/private/x'));
    await sees(page, 'Skipped as excluded');
    await field(page, 'A URL to try').fill(site.url('/docs/b'));
    await sees(page, 'In scope');

    const command = await field(page, 'The job as a command').innerText();
    await page.getByText('File', { exact: true }).click();
    const file = await field(page, 'The job as a file').innerText();
    await page.getByText('Request', { exact: true }).click();
    const request = await field(page, 'The job as a request').innerText();
    await button(page, 'Start the crawl').click();
    const { options } = await statusOf(await jobShownOn(page));
    expect(options).toMatchObject({ checkLinks: true, maxPages: 1000, exclude: ["it's \\d+", '/private/'] });

    const words = execFileSync('sh', ['-c', command.replace('./pentapod', "printf '%s\\n'")], { encoding: 'utf8' });
    const copies = [
      (await pipeline.command([...words.trim().split('\n'), '--detach'])).stdout.trim(),
      (await pipeline.command(['crawl', '--job', '-', '--detach'], file)).stdout.trim(),
      (await ui.admin.post('/v1/jobs', JSON.parse(/\{.*\}/s.exec(request)[0]))).body.id,
    ];
    for (const id of copies) expect((await statusOf(id)).options).toEqual(options);
  });

  test('a dropped spreadsheet gives seeds that keep their columns, also when the job is used as a start', async () => {
    const site = await pipeline.site(hub(2));
    const page = await ui.open('/new');
    await field(page, 'URLs').waitFor();
    await audit(page, 'new-crawl');
    await page
      .locator('input[type=file]')
      .setInputFiles({ name: 'a.pdf', mimeType: 'text/csv', buffer: Buffer.from('%PDF-1') });
    await sees(page, 'is a PDF file');
    const saved = [...Buffer.from(`Größe;URL\r\n007;${site.url('/0')}\r\n008;${site.url('/1')}\r\n`, 'latin1')];
    const dataTransfer = await page.evaluateHandle((bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(bytes)], 'shop.csv'));
      return transfer;
    }, saved);
    await field(page, 'URLs').dispatchEvent('drop', { dataTransfer });
    await sees(page, '2 seeds from shop.csv');
    await sees(page, 'Columns kept: Größe');
    await button(page, 'Start the crawl').click();
    const first = await jobShownOn(page);

    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Use as a start' }).click();
    await sees(page, '2 seeds from the earlier job');
    await button(page, 'Start the crawl').click();
    const second = await jobShownOn(page, first);
    expect((await statusOf(second)).options).toEqual((await statusOf(first)).options);
    expect((await ui.admin.get(`/v1/jobs/${second}/file`)).body.job.seeds[1]).toEqual({
      url: site.url('/1'),
      meta: { Größe: '008' },
    });
  });

  test('a schedule is made, run, read as a diff, paused and removed', async () => {
    const notice = (day: string) => ({
      body: `<title>Opening hours</title><h1>Opening hours</h1><p>We are closed on ${day} this week.<p>Come by.`,
    });
    const site = await pipeline.site({ '/': ['/hours', '/offer'], '/hours': notice('Monday'), '/offer': [] });
    const page = await ui.open('/schedules');
    await link(page, 'New schedule').click();
    await field(page, 'URLs').fill(site.url());
    await page.getByText('Pace and order').click();
    await field(page, 'Delay, in ms').fill('0');
    await field(page, 'Name of the schedule').fill('library');
    await field(page, 'As a cron expression').fill('0 25 * * *');
    await page.keyboard.press('Enter');
    await page.locator('[aria-invalid=true]:focus').waitFor();
    await field(page, 'As a cron expression').fill('30 4 29 2 *');
    await sees(page, 'At 04:30, on day 29 of the month, only in February');
    await audit(page, 'new-schedule');
    await field(page, 'As a cron expression').press('Enter');
    await rows(page, 'Runs').getByText('Finished').waitFor();
    await sees(page, /29 Feb \d{4}, 04:30/);

    site.answers['/hours'] = notice('Friday');
    delete site.answers['/offer'];
    await button(page, 'Run now: library').click();
    await rows(page, 'Runs').getByText('Finished').nth(1).waitFor();
    await audit(page, 'schedule');
    await byKeyboard(page, link(page, 'Show changes').first());
    await page.locator('ins', { hasText: 'Friday' }).waitFor();
    expect(await page.locator('del').allInnerTexts()).toEqual(['Monday']);
    await byKeyboard(page, page.locator('summary', { hasText: '/offer' }));
    await sees(page, 'It now answers 404');
    await audit(page, 'changes');

    await link(page, 'Schedules').click();
    await byKeyboard(page, button(page, 'Pause library'));
    await button(page, 'Resume library').waitFor();
    await audit(page, 'schedules');
    await link(page, 'library').click();
    await button(page, 'Remove').click();
    await button(page, 'Remove the schedule').click();
    await sees(page, 'No schedules yet');
  });
});
