// @module-tag slow
import { routes } from '@pentapod/runtime/amqp/routes';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { clientOf } from '../../support/api.ts';
import { skipsBrowser } from '../../support/browser-path.ts';
import { audit, button, byKeyboard, field, hasRows, link, rows, sees } from '../../support/console-steps.ts';
import { startConsole, type Console } from '../../support/console.ts';
import { START_TIMEOUT_MS, startPipeline, type Pipeline } from '../../support/pipeline.ts';
import { until } from '../../support/processes.ts';
import { hub } from '../../support/site.ts';

let pipeline: Pipeline;
let ui: Console;

describe.skipIf(skipsBrowser)("the console's System screens", () => {
  beforeAll(async () => {
    pipeline = await startPipeline();
    ui = await startConsole(pipeline);
  }, START_TIMEOUT_MS);

  afterEach(async () => expect(await ui.closeTabs()).toEqual([]));

  afterAll(async () => {
    await ui?.stop();
    await pipeline?.close();
  });

  test('an admin sees hosts and dead letters, blocks a host, makes a key, and is shown a stage that is down', async () => {
    await pipeline.crawl({ seeds: [(await pipeline.site(hub(1), { name: 'known.test' })).url()] });
    await pipeline.send(routes.links.name, 'not JSON');
    const page = await ui.open('/system/hosts');
    await link(page, 'Hosts').waitFor();
    await page.getByRole('searchbox').fill('known.test');
    await hasRows(page, 'Hosts', 1);
    await audit(page, 'hosts');

    await link(page, 'Blocks').click();
    await byKeyboard(page, button(page, 'Block a host…'));
    await field(page, 'Host').fill('*.angry.test');
    await page.keyboard.press('Enter');
    await hasRows(page, 'Blocked hosts', 1);
    await audit(page, 'blocks');
    await button(page, 'Unblock *.angry.test').click();
    await button(page, 'Unblock').click();
    await sees(page, 'No host is blocked');

    await link(page, 'Dead letters').click();
    await rows(page, 'Dead letters').getByText(routes.links.name).waitFor();
    await audit(page, 'dead-letters');
    await button(page, 'Replay all').click();
    await sees(page, 'Replayed 1 message');

    await link(page, 'Keys').click();
    await button(page, 'New key…').click();
    await field(page, 'Name').fill('grace');
    await field(page, 'Most pages').fill('5,000');
    await audit(page, 'new-key');
    await button(page, 'Make the key').click();
    const grace = clientOf(ui.api.url, await field(page, 'The new key').innerText());
    expect((await grace.get('/v1/me')).body).toMatchObject({ name: 'grace', role: 'user', limits: { pages: 5000 } });
    await button(page, 'Revoke grace').waitFor();
    await audit(page, 'keys');
    await button(page, 'Revoke grace').click();
    await button(page, 'Revoke the key').click();
    await until('the key is dead', async () => (await grace.get('/v1/me')).status === 401);

    await link(page, 'Pipeline').click();
    await hasRows(page, 'Replicas', 5);
    await pipeline.services.find(({ stage }) => stage === 'parser').stop();
    await page.getByRole('listitem').filter({ hasText: 'parser' }).getByText('Down').waitFor();
    await hasRows(page, 'Replicas', 4);
    await audit(page, 'pipeline');
  });
});
