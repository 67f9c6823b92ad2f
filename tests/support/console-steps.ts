// What a person does and sees in the console.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { saveScreenshots, seriousViolations } from './console.ts';
import { until } from './processes.ts';

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const link = (page: Page, name: string | RegExp) => page.getByRole('link', { name, exact: true });
export const field = (page: Page, label: string) => page.getByLabel(label, { exact: true });
export const rows = (page: Page, table: string) => page.getByRole('table', { name: table }).locator('tbody tr');
export const sees = (page: Page, words: string | RegExp) => page.getByText(words).first().waitFor();
export const hasRows = (page: Page, table: string, count: number) =>
  until(`${table} has ${count} rows`, async () => (await rows(page, table).count()) === count);
export const isFocused = (target) =>
  target.evaluate((element) => element === document.activeElement, undefined, { timeout: 5000 });

/** Reaches a control with the Tab key alone, and presses a key on it. */
export async function byKeyboard(page: Page, target, key = 'Enter') {
  await target.waitFor();
  for (let presses = 0; !(await isFocused(target)); presses++) {
    if (presses > 150) throw new Error(`The Tab key does not reach ${target}`);
    await page.keyboard.press('Tab');
  }
  await page.keyboard.press(key);
}

/** In both themes axe finds nothing serious, and on a phone the view is no wider than the screen. */
export async function audit(page: Page, name: string) {
  await page.getByRole('status', { name: 'Loading' }).first().waitFor({ state: 'detached' });
  await saveScreenshots(page, name);
  const size = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.locator('html[data-mantine-color-scheme=dark]').waitFor();
  expect(await seriousViolations(page), name).toEqual([]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth), name).toBeLessThanOrEqual(360);
  await page.setViewportSize(size);
  await page.emulateMedia({ colorScheme: 'light' });
  await page.locator('html[data-mantine-color-scheme=light]').waitFor();
  expect(await seriousViolations(page), name).toEqual([]);
}

export async function jobShownOn(page: Page, other?: string): Promise<string> {
  const idIn = (url: URL) => /^\/jobs\/([^/]+)/.exec(url.pathname)?.[1];
  await page.waitForURL((url) => ![undefined, other].includes(idIn(url)));
  return idIn(new URL(page.url()));
}
