// @module-tag slow
import { DEMO_ORIGIN } from '@pentapod/contracts/demo';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { skipsBrowser } from '../../support/browser-path.ts';
import {
  audit,
  button,
  byKeyboard,
  field,
  hasRows,
  jobShownOn,
  link,
  rows,
  sees,
} from '../../support/console-steps.ts';
import { bytesLoaded, startConsole, type Console } from '../../support/console.ts';
import { START_TIMEOUT_MS, startPipeline, type Pipeline } from '../../support/pipeline.ts';
import { hub } from '../../support/site.ts';

let pipeline: Pipeline;
let ui: Console;

const statusOf = async (id: string) => (await ui.admin.get(`/v1/jobs/${id}`)).body;

describe.skipIf(skipsBrowser)('signing in to the console, and what a key is offered', () => {
  beforeAll(async () => {
    pipeline = await startPipeline();
    ui = await startConsole(pipeline);
  }, START_TIMEOUT_MS);

  afterEach(async () => expect(await ui.closeTabs()).toEqual([]));

  afterAll(async () => {
    await ui?.stop();
    await pipeline?.close();
  });

  test('a link signs in and leaves the address bar, the first load is small, and the demo runs', async () => {
    const { key } = await ui.api.client({ name: 'newcomer' });
    const page = await ui.open('/', { key });
    await sees(page, 'No jobs yet');
    expect(page.url()).toBe(`${ui.api.url}/jobs`);
    expect(await bytesLoaded(page)).toBeLessThan(300_000);
    await audit(page, 'no-jobs');

    await byKeyboard(page, button(page, 'Run the demo'));
    const id = await jobShownOn(page);
    await sees(page, 'Finished');
    expect((await statusOf(id)).counts.pages).toBe(16);
    await audit(page, 'ended-job');
    const policy = (await page.reload()).headers()['content-security-policy'];
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
    await sees(page, 'Finished');
  });

  test("the demo's name leads to no other port", async () => {
    const url = `${DEMO_ORIGIN}:${new URL(ui.api.url).port}/`;
    expect((await pipeline.crawl({ seeds: [url], maxAttempts: 1 })).reasons).toEqual({ [url]: 'connection-refused' });
  });

  test('a wrong key is refused, a typed one signs in, and a revoked one signs out', async () => {
    const { key, name } = await ui.api.client();
    const page = await ui.open('/schedules', { key: null });
    await field(page, 'Key').fill('pp_wröng');
    await page.keyboard.press('Enter');
    await sees(page, 'That key is not known');
    await audit(page, 'sign-in');
    await field(page, 'Key').fill(` ${key} `);
    await page.keyboard.press('Enter');
    await sees(page, 'No schedules yet');
    await ui.admin.call('DELETE', `/v1/keys/${name}`);
    await sees(page, 'has been revoked');
  });

  test('a viewer is offered nothing that it may not do, and a lost connection shows and heals', async () => {
    const owner = await ui.api.client();
    const { key } = await ui.api.client({ role: 'viewer', owner: owner.name });
    const { id } = await owner.crawl({ seeds: [(await pipeline.site({ '/': ['/missing'] })).url()] });
    const page = await ui.open(`/jobs/${id}`, { key });
    await sees(page, 'http-4xx');
    expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual(['Download']);
    expect(await link(page, 'New crawl').count()).toBe(0);
    await link(page, 'System').click();
    await sees(page, 'Makes the requests');
    expect(await link(page, 'Keys').count()).toBe(0);

    await link(page, 'Jobs').click();
    await hasRows(page, 'Jobs', 1);
    await page.context().setOffline(true);
    await sees(page, 'The server cannot be reached');
    await audit(page, 'offline');
    await hasRows(page, 'Jobs', 1);
    await owner.submit({ seeds: [(await pipeline.site(hub(1))).url()] });
    await page.context().setOffline(false);
    await hasRows(page, 'Jobs', 2);
    await page.getByText('The server cannot be reached').waitFor({ state: 'detached' });

    // This screen's code has not been loaded yet.
    await page.context().setOffline(true);
    await link(page, 'Schedules').click();
    await rows(page, 'Jobs').first().waitFor({ state: 'detached' });
    await sees(page, 'The server cannot be reached');
    await page.context().setOffline(false);
    await sees(page, 'No schedules yet');
  });
});
