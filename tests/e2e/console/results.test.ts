// @module-tag slow
import { text } from 'node:stream/consumers';
import { saveScreenshot } from '@pentapod/store/browser/screenshots';
import { parse as parseCsv } from 'csv-parse/sync';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { skipsBrowser } from '../../support/browser-path.ts';
import { audit, button, byKeyboard, field, hasRows, link, rows, sees } from '../../support/console-steps.ts';
import { saveScreenshots, startConsole, type Console } from '../../support/console.ts';
import { START_TIMEOUT_MS, startPipeline, type Pipeline } from '../../support/pipeline.ts';
import { until } from '../../support/processes.ts';
import { inTurn } from '../../support/site.ts';

let pipeline: Pipeline;
let ui: Console;

describe.skipIf(skipsBrowser)('results in the console', () => {
  beforeAll(async () => {
    pipeline = await startPipeline();
    ui = await startConsole(pipeline);
  }, START_TIMEOUT_MS);

  afterEach(async () => expect(await ui.closeTabs()).toEqual([]));

  afterAll(async () => {
    await ui?.stop();
    await pipeline?.close();
  });

  test('results are searched, paged, explained, retried and downloaded, and what a site says stays text', async () => {
    const elsewhere = await pipeline.site({});
    const markup = `<img src="${elsewhere.url('/pixel')}" onerror="alert(1)">`;
    const escaped = markup.replaceAll('<', '&lt;');
    const odd = '/odd%2520?q=%3Cb%3E&r=a+b#';
    const item = (n: number) => ({ body: `<title>Item ${n}</title><h1>Lamp ${n}</h1><p class=price>${n}.50</p>` });
    const items = Array.from({ length: 60 }, (_, n) => `/item/${n}`);
    const site = await pipeline.site({
      '/': ['/list', '/flaky', '/missing'],
      '/list': [...items, odd],
      '/flaky': inTurn({ status: 404 }, []),
      [odd.slice(0, -1)]: {
        headers: { 'x-note': markup },
        body: `<title>${escaped}</title><h1>${escaped}</h1>${markup}<script>alert(2)</script><a href="javascript:alert(3)">x</a><a href="/">${escaped}</a>`,
      },
      ...Object.fromEntries(items.map((path, n) => [path, item(n)])),
    });
    const extract = [{ fields: { name: 'h1', price: { css: '.price', type: 'number' } } }];
    const { id } = await ui.admin.crawl({ id: 'shop', seeds: [site.url()], extract });

    const page = await ui.open(`/jobs/${id}/pages`);
    await hasRows(page, 'Pages', 50);
    await audit(page, 'pages');
    await button(page, 'Next').press('Enter');
    await hasRows(page, 'Pages', 13);
    await page.reload();
    await hasRows(page, 'Pages', 13);
    await byKeyboard(page, button(page, 'Previous'));
    await hasRows(page, 'Pages', 50);
    await page.getByRole('searchbox').fill('ONERROR');
    await hasRows(page, 'Pages', 1);
    await byKeyboard(page, link(page, /odd/));
    await page.reload();
    await page.getByRole('heading', { name: markup }).waitFor();
    await field(page, 'Markdown').getByText('onerror').waitFor();
    expect(
      await page.getByRole('region', { name: 'Its path from the seed' }).getByRole('link').allInnerTexts(),
    ).toEqual([site.url(), site.url('/list')]);
    await audit(page, 'page');
    await link(page, 'Source').click();
    await sees(page, '<script>alert(2)</script>');
    await link(page, 'Headers').click();
    await sees(page, 'x-note');
    await link(page, 'Links').click();
    await rows(page, 'Links').getByText(markup).waitFor();
    expect(await page.locator('main img, main script, main a:not([href^="/"])').count()).toBe(0);
    expect(elsewhere.log).toEqual([]);

    await link(page, 'Records').click();
    await hasRows(page, 'Records', 50);
    await audit(page, 'records');
    await page.getByRole('searchbox').fill('lamp 42');
    await hasRows(page, 'Records', 1);
    expect(await rows(page, 'Records').getByRole('cell').allInnerTexts()).toEqual([
      'Lamp 42',
      '42.5',
      site.url('/item/42'),
    ]);
    await button(page, 'Download').click();
    await audit(page, 'download');
    const [download] = await Promise.all([page.waitForEvent('download'), button(page, 'Download').last().click()]);
    expect(download.url()).not.toContain(ui.admin.key);
    expect(parseCsv(await text(await download.createReadStream()), { columns: true, bom: true })).toContainEqual({
      url: site.url('/item/7'),
      name: 'Lamp 7',
      price: '7.5',
    });

    // In a large job, reading the links takes this long by itself.
    const reading = Promise.withResolvers();
    await page.route('**/broken?*', (route) => reading.promise.then(() => route.continue()));
    await link(page, 'Broken links').click();
    await hasRows(page, 'Failed URLs', 2);
    expect(await rows(page, 'Failed URLs').filter({ hasText: '/missing' }).getByRole('cell').allInnerTexts()).toEqual([
      site.url('/missing'),
      'http-4xx',
      '404',
      site.url(),
    ]);
    await saveScreenshots(page, 'failed-urls');
    reading.resolve();
    await hasRows(page, 'Broken links', 2);
    await audit(page, 'broken-links');
    await link(page, 'URLs').click();
    await field(page, 'Reason').selectOption('http-4xx');
    await hasRows(page, 'URLs', 2);
    await audit(page, 'urls');
    await byKeyboard(page, button(page, `Retry ${site.url('/flaky')}`));
    await hasRows(page, 'URLs', 1);
    await link(page, 'Overview').click();
    await button(page, 'Retry all http-4xx').click();
    await until('it is asked again', () => site.requested().filter((path) => path === '/missing').length === 2);
    const { stdout, stderr } = ui.api.service.output;
    expect(stdout + stderr).not.toContain(ui.admin.key);
  });

  test('a job in which no URL has failed can still have a broken link', async () => {
    const site = await pipeline.site({
      '/good': ['/fine'],
      '/fine': [],
      '/bad': ['/soft'],
      '/soft': { body: '<title>404 Not Found</title><h1>Page not found</h1>' },
    });
    async function brokenFrom(path: string) {
      const { id } = await ui.admin.crawl({ seeds: [site.url(path)] });
      return (await ui.admin.get(`/v1/jobs/${id}/broken`)).body.items.map(({ reason }) => reason);
    }
    expect(await Promise.all(['/good', '/bad'].map(brokenFrom))).toEqual([[], ['soft-404']]);
  });

  test('a failed URL shows its screenshot, and an address that names a deleted sample offers the page again', async () => {
    const site = await pipeline.site({ '/': ['/missing'] });
    const { id } = await ui.admin.crawl({ seeds: [site.url()] });
    const page = await ui.open(
      `/jobs/${id}/select?${new URLSearchParams({ url: site.url(), [`sample ${site.url()}`]: 'deleted', draft: '{"cut', detail: '' })}`,
    );
    await button(page, 'Fetch it').click();
    await page.frameLocator('iframe').locator('a').first().waitFor({ state: 'attached' });

    // It is stored as a browser fetcher would, since this pipeline has none.
    const failed = await pipeline.store.urls.findOne({ url: site.url('/missing'), state: 'failed' });
    await saveScreenshot(pipeline.store, failed.run, failed._id, await page.screenshot());
    await page.goto(`${ui.api.url}/jobs/${id}/url?url=${encodeURIComponent(failed.url)}`);
    const picture = page.getByRole('img', { name: 'A screenshot of the page' });
    await until('it shows', async () => (await picture.evaluate((image) => image.naturalWidth)) === 1280);
    await saveScreenshots(page, 'screenshot');
  });
});
