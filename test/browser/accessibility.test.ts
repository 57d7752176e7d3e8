// The page in light and dark, on a phone, in print and by keyboard.
import axe from 'axe-core';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { isInView, PHONE, test } from './fixtures.ts';
import { FULL_REVIEW } from './full-review.ts';
import { reviewOf, withTextEverywhere } from './samples.ts';

async function violations(page: Page): Promise<string[]> {
  await page.evaluate(axe.source);
  const results = await page.evaluate(() => (window as unknown as { axe: typeof axe }).axe.run());
  expect(results.passes.map(({ id }) => id)).toContain('color-contrast');
  return results.violations.flatMap(({ id, nodes }) =>
    nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
  );
}

const openEverything = (page: Page) =>
  page.locator('details').evaluateAll((all) => all.forEach((details) => details.setAttribute('open', '')));

test.for([
  ['light', {}],
  ['dark', { colorScheme: 'dark' }],
  ['on a phone', PHONE],
] as const)('axe finds nothing, %s', async ([, options], { open }) => {
  const page = await open(FULL_REVIEW, options);
  await openEverything(page);
  expect(await violations(page)).toEqual([]);
  await page.getByRole('button', { name: 'high' }).click();
  await page.getByRole('button', { name: 'Tick shown' }).click();
  expect(await violations(page)).toEqual([]);
});

test('axe finds nothing on the page of an empty change', async ({ open }) => {
  const page = await open(reviewOf([], []));
  expect(await page.locator('h1').textContent()).toBe('Nothing to review no findings');
  expect(await violations(page)).toEqual([]);
});

test.for([320, 980, 1220])('long words do not make a page of %d pixels scroll sideways', async (width, { open }) => {
  const { report, diff } = withTextEverywhere(FULL_REVIEW, 'W'.repeat(120));
  const findings = report.findings.map((finding, index) => ({ ...finding, id: `id${index}` }));
  const page = await open(
    { report: { ...report, findings, run_id: 'run-1' }, diff },
    { viewport: { width, height: 800 } },
  );
  await openEverything(page);
  await page.getByRole('button', { name: 'high' }).click();
  await page.getByRole('button', { name: 'Tick shown' }).click();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(width);
});

test('print is light, has no controls, opens what is closed, and says if it is filtered', async ({ open }) => {
  const page = await open(FULL_REVIEW, { colorScheme: 'dark' });
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  expect(await background()).not.toBe('rgb(255, 255, 255)');
  await page.getByRole('button', { name: 'high' }).click();
  await page.getByRole('button', { name: 'Tick shown' }).click();
  await page.emulateMedia({ media: 'print' });
  expect(await background()).toBe('rgb(255, 255, 255)');
  expect(await page.locator(':is(button, input, select, nav):visible').count()).toBe(0);
  expect(await page.locator('body').innerText()).toMatch(/1 of 7 findings shown[^]*The default is None\./);
});

test('the Tab key goes on from a finding to its controls, and the commands do not cover it', async ({ open }) => {
  const page = await open(FULL_REVIEW);
  for (const key of ['j', 'Tab', 'Space', 'j']) await page.keyboard.press(key);
  expect(await page.getByLabel('Tick finding general').isChecked()).toBe(true);
  expect(await isInView(page, '#finding-deleted')).toBe(true);
  await page.keyboard.press('c');
  await page.keyboard.press('Tab');
  expect(await page.locator('#commands :focus').textContent()).toBe('Untick all');
});
