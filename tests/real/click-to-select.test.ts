import { readFile } from 'node:fs/promises';
import { text } from 'node:stream/consumers';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { skipsBrowser } from '../support/browser-path.ts';
import { button } from '../support/console-steps.ts';
import { saveScreenshots, seriousViolations, startConsole } from '../support/console.ts';
import { startPipeline } from '../support/pipeline.ts';
import { until } from '../support/processes.ts';
import { ITEMS, startHexo } from './software/hexo.ts';
import { skipsNginx, startNginx } from './software/nginx.ts';
import { lacks } from './software/server.ts';
import { startTheme } from './software/theme.ts';

const POSTGRESQL = '/usr/share/doc/postgresql-doc-15/html';

const shown = (page) => page.frameLocator('iframe');
const previewShows = (page, words) => page.getByRole('table', { name: 'Preview' }).getByText(words).first().waitFor();

/** Clicks these words on the shown page, and waits for the column that they add. */
async function pick(page, target) {
  const columns = page.getByLabel(/^Selector of column/);
  const before = await columns.count();
  await (typeof target === 'string' ? shown(page).getByText(target, { exact: true }).last() : target).click();
  await columns.nth(before).waitFor();
}

describe.skipIf(skipsNginx || skipsBrowser)('clicking alone gives the whole table', () => {
  let pipeline, ui;
  const servers = [];
  beforeAll(async () => {
    pipeline = await startPipeline();
    ui = await startConsole(pipeline);
  });
  afterEach(async () => expect(await ui.closeTabs()).toEqual([]));
  afterAll(async () => {
    await ui?.stop();
    await Promise.all([pipeline?.close(), ...servers.map((server) => server.close())]);
  });

  /** From the form for a new crawl to the sample's first page. */
  async function openSample(url) {
    const page = await ui.open('/new', { viewport: { width: 1440, height: 900 } });
    await page.getByLabel('URLs', { exact: true }).fill(url);
    await page.getByRole('radio', { name: /^A table/ }).check();
    await page.getByLabel('Most pages', { exact: true }).fill('5000');
    await page.getByText('Pace and order').click();
    await page.getByLabel('Delay, in ms').fill('0');
    await button(page, 'Fetch a sample to click on').click();
    // It is offered once the sample has ended.
    await button(page, 'Apply to the stored pages').waitFor();
    return page;
  }

  /** The values of each row of the download that the console suggests. */
  async function downloadedRows(page) {
    await page.getByText('Finished', { exact: true }).first().waitFor({ timeout: 120_000 });
    await button(page, 'Download').first().click();
    await page.getByLabel('Format').selectOption('json');
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('dialog').getByRole('button', { name: 'Download' }).click(),
    ]);
    return JSON.parse(await text(await download.createReadStream())).map(({ data }) => Object.values(data));
  }

  async function crawledRows(page) {
    await button(page, 'Crawl with these rules').click();
    expect(await page.getByLabel('Most pages', { exact: true }).inputValue()).toBe('5000');
    await button(page, 'Start the crawl').click();
    return downloadedRows(page);
  }

  test("Hexo's cards, over five pages", async () => {
    const site = await startHexo();
    servers.push(site);
    const page = await openSample(site.url());
    await pick(page, shown(page).locator('.column-main').getByText('Lamp no. 2', { exact: true }));
    await pick(page, 'The lamp for room 2.');
    await page.getByText('Detail page', { exact: true }).click();
    await pick(page, '€990.50');
    await pick(page, 'white');
    await previewShows(page, 'white · green · red');
    await page.reload();
    await previewShows(page, 'white · green · red');
    await saveScreenshots(page, 'select-hexo');
    expect(await seriousViolations(page)).toEqual([]);

    const rows = (await crawledRows(page)).toSorted((a, b) => a[3] - b[3]);
    expect(rows).toEqual(
      ITEMS.map(({ name, teaser, slug, price, colours }) => [
        name,
        teaser,
        site.url(`/items/${slug}/`),
        price,
        colours,
      ]),
    );
  }, 300_000);

  test.skipIf(lacks(POSTGRESQL))("the list of commands in PostgreSQL's manual", async () => {
    const site = await startNginx({ root: POSTGRESQL });
    servers.push(site);
    const page = await openSample(site.url('/sql-commands.html'));
    await pick(page, shown(page).getByRole('link', { name: 'ALTER AGGREGATE', exact: true }));
    await pick(page, '— change the definition of an aggregate function');
    await page.getByText('Detail page', { exact: true }).click();
    await pick(page, 'ABORT [ WORK | TRANSACTION ] [ AND [ NO ] CHAIN ]');
    await previewShows(page, 'ALTER COLLATION name');
    await saveScreenshots(page, 'select-postgresql');

    const rows = await crawledRows(page);
    const listed = (await readFile(`${POSTGRESQL}/sql-commands.html`, 'utf8')).matchAll(
      /refentrytitle"><a [^>]*>([^<]*)/g,
    );
    expect(rows.map(([name]) => name)).toEqual([...listed].map(([, name]) => name));
    expect(rows.filter(([name, purpose, , synopsis]) => !purpose || !synopsis?.includes(name.split(' ')[0]))).toEqual(
      [],
    );
  });

  test.skipIf(lacks(POSTGRESQL))("the terms and definitions in PostgreSQL's glossary", async () => {
    const site = await startNginx({ root: POSTGRESQL });
    servers.push(site);
    const page = await openSample(site.url('/glossary.html'));
    await pick(page, shown(page).locator('dt').getByText('Atomic', { exact: true }));
    await pick(page, shown(page).getByText('An element with a certain name and data type'));
    await previewShows(page, /^Atomicity, Consistency/);
    await saveScreenshots(page, 'select-glossary');

    await button(page, 'Apply to the stored pages').click();
    const rows = await downloadedRows(page);
    const listed = (await readFile(`${POSTGRESQL}/glossary.html`, 'utf8')).matchAll(/<dt\b.*?glossterm">([^<]*)/g);
    expect(rows.map(([term]) => term)).toEqual([...listed].map(([, term]) => term));
    expect(rows.filter(([, definition]) => !definition)).toEqual([]);
    expect(Object.fromEntries(rows).Attribute).toMatch(/^An element with a certain name/);
  });

  test("Clean Blog's posts, with their styles, and with no second crawl", async () => {
    const { site, outside } = await startTheme(() => ({}));
    servers.push(site, outside);
    const page = await openSample(site.url('/index.html'));
    await button(page, 'Fetch its styles').click();
    const heading = shown(page).getByText('Science has not yet mastered prophecy');
    await until('the page has its styles', async () =>
      /Open Sans/.test(await heading.evaluate((element) => getComputedStyle(element).fontFamily).catch(() => '')),
    );
    await pick(page, heading);
    await pick(page, shown(page).getByText(/^We predict too much/));
    await saveScreenshots(page, 'select-theme');
    await page.getByText('Detail page', { exact: true }).click();
    await pick(
      page,
      shown(page)
        .getByText(/^The dreams of yesterday/)
        .first(),
    );
    await previewShows(page, /^The dreams of yesterday/);

    const jobs = await pipeline.store.jobs.countDocuments();
    await button(page, 'Apply to the stored pages').click();
    const rows = await downloadedRows(page);
    expect(
      rows.map(([title, subtitle, link, quotation]) => [
        title.split(' ')[0],
        subtitle?.split(' ')[0],
        link,
        quotation.slice(0, 10),
      ]),
    ).toEqual(
      [
        ['Man', 'Problems'],
        ['I', undefined],
        ['Science', 'We'],
        ['Failure', 'Many'],
      ].map((start) => [...start, site.url('/post.html'), 'The dreams']),
    );
    expect(await pipeline.store.jobs.countDocuments()).toBe(jobs);
  });

  test('a hostile page runs nothing and asks for nothing, and a bad selector is named at its field', async () => {
    const trap = await pipeline.site({});
    const items = [1, 2, 3].map(
      (n) => `<li><a href="${trap.url(`/${n}`)}" ping="${trap.url()}" onclick="alert(1)">&lt;img src=x&gt; ${n}</a>`,
    );
    const html = `<meta http-equiv=refresh content="9;url=${trap.url()}"><link rel=preconnect href="${trap.url()}">
      <style>@import "${trap.url()}"; li { background: url(${trap.url()}) }</style>
      <script>alert(parent.localStorage.length)</script><img src="${trap.url()}" onerror="alert(1)">
      <iframe src="${trap.url()}"></iframe><svg onload="alert(1)"></svg><ul>${items.join('')}</ul>`;
    const site = await startNginx({ files: { 'site/index.html': html } });
    servers.push(site);
    const page = await openSample(site.url());
    await pick(page, '<img src=x> 2');
    await previewShows(page, '<img src=x> 3');
    expect(trap.log).toEqual([]);

    const selector = page.getByLabel('Selector of column 1');
    await selector.fill('a[');
    await until('the selector is refused', async () => (await selector.getAttribute('aria-invalid')) === 'true');
    expect(await button(page, 'Crawl with these rules').isDisabled()).toBe(true);
    await selector.fill('a');
    await previewShows(page, '<img src=x> 3');
  });
});
