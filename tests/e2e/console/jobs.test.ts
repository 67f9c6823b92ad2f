// @module-tag slow
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { skipsBrowser } from '../../support/browser-path.ts';
import {
  audit,
  button,
  byKeyboard,
  field,
  hasRows,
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

describe.skipIf(skipsBrowser)('jobs in the console', () => {
  beforeAll(async () => {
    pipeline = await startPipeline();
    ui = await startConsole(pipeline);
  }, START_TIMEOUT_MS);

  afterEach(async () => expect(await ui.closeTabs()).toEqual([]));

  afterAll(async () => {
    await ui?.stop();
    await pipeline?.close();
  });

  test('a running job is paused, cut, sped up and cancelled', async () => {
    const paths = (count: number, pathOf: (n: number) => string) => Array.from({ length: count }, (_, n) => pathOf(n));
    const links = [...paths(300, (n) => `/article/${n}`), ...paths(120, (n) => `/search?page=${n}`)];
    const site = await pipeline.site(
      { '/': links, ...Object.fromEntries(links.map((path) => [path, []])) },
      { name: 'news.test' },
    );
    const id = await ui.admin.submit({ id: 'news', seeds: [site.url()], delayMs: 2000 });
    const page = await ui.open(`/jobs/${id}`);
    await rows(page, 'Hosts').getByText("The job's delayMs").waitFor();
    await button(page, /^Exclude .*search/).waitFor();
    await page
      .getByRole('img', { name: /^A chart/ })
      .locator('canvas')
      .waitFor();
    await audit(page, 'running-job');

    await byKeyboard(page, button(page, 'Pause'));
    await button(page, 'Resume').waitFor();
    await byKeyboard(page, button(page, /^Exclude .*search/));
    await sees(page, 'This would cut 120 queued URLs');
    await audit(page, 'exclusion');
    await byKeyboard(page, button(page, 'Exclude'));
    await button(page, /^Bring back/).waitFor();
    await until('they are skipped', async () => (await statusOf(id)).reasons.excluded === 120);

    await button(page, 'Change the pace…').click();
    await field(page, 'Requests to a host at once').fill('0');
    await page.keyboard.press('Enter');
    await sees(page, 'Must be a whole number');
    await field(page, 'Requests to a host at once').fill('');
    await page.getByText('Must be a whole number').waitFor({ state: 'detached' });
    await field(page, 'Delay between requests to a host, in ms').fill('900');
    await page.keyboard.press('Enter');
    await until('the focus is back', () => isFocused(button(page, 'Change the pace…')));
    await button(page, 'Resume').click();
    await button(page, 'Pause').waitFor();
    await link(page, 'Options').click();
    await sees(page, 'ada set delayMs to 900');
    await audit(page, 'options');

    await byKeyboard(page, button(page, 'More'));
    await page.getByRole('menuitem', { name: 'Cancel' }).press('Enter');
    await button(page, 'Cancel the job').waitFor();
    expect((await statusOf(id)).state).toBe('running');
    await byKeyboard(page, button(page, 'Cancel the job'));
    await button(page, 'Run again').waitFor();
    expect((await statusOf(id)).state).toBe('cancelled');
  });

  test("a warning's button cures it, and the list finds, sorts and loses jobs", async () => {
    const site = await pipeline.site(
      { '/': { body: '<meta name=robots content=noindex><p>Hidden' } },
      { name: 'shy.test' },
    );
    const { id } = await ui.admin.crawl({ id: 'shy', seeds: [site.url()] });
    const page = await ui.open(`/jobs/${id}`);
    await button(page, 'Crawl again with this').waitFor();
    await audit(page, 'warning');
    await button(page, 'Crawl again with this').click();
    const cured = await jobShownOn(page, id);
    expect((await ui.admin.finished(cured)).counts.pages).toBe(1);

    await link(page, 'Jobs').first().click();
    await link(page, cured).waitFor();
    await audit(page, 'jobs');
    await page.getByRole('searchbox').fill('shy.test');
    await hasRows(page, 'Jobs', 2);
    await byKeyboard(page, button(page, 'Submitted'));
    await page.reload();
    await hasRows(page, 'Jobs', 2);
    expect(await rows(page, 'Jobs').getByRole('link').allInnerTexts()).toEqual([id, cured]);
    await button(page, 'Pages').click();
    await rows(page, 'Jobs').first().getByText(cured).waitFor();
    await field(page, 'State').selectOption('paused');
    await sees(page, 'Nothing matches');

    await page.goto(`${ui.api.url}/jobs/${id}`);
    await button(page, 'More').click();
    await page.getByRole('menuitem', { name: 'Delete' }).click();
    await button(page, 'Delete the job').click();
    await sees(page, 'shy is deleted');
    await page.goto(`${ui.api.url}/jobs/${id}`);
    await sees(page, 'Not found');
  });

  test('jobs are paged in each order, ties included', async () => {
    const ids = ['order-a', 'order-b', 'order-c'];
    const site = await pipeline.site(hub(1));
    await Promise.all(ids.map((id) => ui.admin.crawl({ id, seeds: [site.url(id === 'order-b' ? '/0' : '/')] })));
    async function listed(sort: string, cursor = '') {
      const { items, next } = (await ui.admin.get(`/v1/jobs?search=order-&limit=1&sort=${sort}${cursor}`)).body;
      return items[0].id.at(-1) + (next ? await listed(sort, `&cursor=${next}`) : '');
    }
    const orders = await Promise.all(['id', '-id', 'pages', '-pages', 'pending'].map((sort) => listed(sort)));
    expect(orders).toEqual(['abc', 'cba', 'bac', 'cab', 'abc']);
  });
});
