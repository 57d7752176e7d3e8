// The filters, the keys, the links and the commands to copy.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { focusedId, isInView, shownFindings, test } from './fixtures.ts';
import { FULL_REVIEW } from './full-review.ts';
import { fileOf, findingOf, largeReview, reviewOf } from './samples.ts';

const ALL = ['general', 'deleted', 'proved', 'whole-file', 'outside', 'earlier', 'missing'];

const button = (page: Page, name: string) => page.getByRole('button', { name });
const commands = (page: Page) => page.locator('#commands code:visible').allTextContents();

async function press(page: Page, keys: string): Promise<void> {
  for (const key of keys) await page.keyboard.press(key);
}

test('findings are filtered by severity, reviewer and text together', async ({ open }) => {
  const page = await open(FULL_REVIEW);
  await button(page, 'high').click();
  expect(await shownFindings(page)).toEqual(['proved']);
  await button(page, 'medium').click();
  expect(await shownFindings(page)).toEqual(['general', 'proved', 'outside']);
  await page.getByLabel('Reviewer', { exact: true }).selectOption({ label: 'claude' });
  expect(await shownFindings(page)).toEqual(['proved', 'outside']);
  await page.getByLabel('Filter by text').fill('TIMED api.py');
  expect(await shownFindings(page)).toEqual(['outside']);
  expect(await page.locator('#shown').textContent()).toBe('1 of 7 findings shown');
  expect(await page.locator('.index li:visible').count()).toBe(1);
  expect(await page.locator('.file:visible h3').allTextContents()).toEqual(['src/api.py']);
  expect(await page.locator('nav details a:visible').allTextContents()).toEqual([expect.stringContaining('api.py')]);
  expect(await page.getByText('Incomplete review').isVisible()).toBe(true);
  await button(page, 'Show all').click();
  expect(await shownFindings(page)).toEqual(ALL);
  expect(await page.locator('.file:visible').count()).toBe(8);
});

test('j and k move through the findings that are shown, and stop at the ends', async ({ open }) => {
  const page = await open(FULL_REVIEW);
  for (const id of [...ALL, 'missing']) {
    await press(page, 'j');
    expect([await focusedId(page), await isInView(page, `#finding-${id}`)]).toEqual([`finding-${id}`, true]);
  }
  await press(page, 'k');
  expect(page.url()).toMatch(/#finding-earlier$/);
  await button(page, 'medium').click();
  await press(page, 'jjj');
  expect(await focusedId(page)).toBe('finding-outside');
  await press(page, 'kk');
  expect(await focusedId(page)).toBe('finding-general');
});

test('after scrolling by hand, j goes on from what is on the screen', async ({ open }) => {
  const page = await open(FULL_REVIEW);
  await press(page, 'j');
  await page.locator('.file:has(#finding-outside)').evaluate((file) => file.scrollIntoView());
  await press(page, 'j');
  expect(await focusedId(page)).toBe('finding-outside');
});

test('keys are text in the filter, and Enter goes to the first match', async ({ open }) => {
  const page = await open(FULL_REVIEW);
  await press(page, '/jkx');
  expect([await page.getByLabel('Filter by text').inputValue(), await shownFindings(page)]).toEqual(['jkx', []]);
  await page.getByLabel('Filter by text').fill('ghost');
  await page.keyboard.press('Enter');
  expect(await focusedId(page)).toBe('finding-missing');
});

test('a link leads to its finding, even in a closed file or behind a filter', async ({ open }) => {
  const page = await open(FULL_REVIEW, { hash: '#finding-outside' });
  expect([await focusedId(page), await isInView(page, '#finding-outside')]).toEqual(['finding-outside', true]);
  await page.getByRole('heading', { name: 'src/api.py' }).click();
  await page.locator('.index').getByText('The claim of outside').click();
  expect(await isInView(page, '#finding-outside')).toBe(true);
  await button(page, 'low').click();
  await page.goto(page.url().replace('outside', 'proved'));
  await expect.poll(() => focusedId(page)).toBe('finding-proved');
  expect(await shownFindings(page)).toEqual(ALL);
  await page.getByRole('link', { name: '#deleted' }).click();
  expect(page.url()).toMatch(/#finding-deleted$/);
});

test('ticked findings give the commands, which can be copied', async ({ open }) => {
  const page = await open(FULL_REVIEW, { permissions: ['clipboard-read', 'clipboard-write'] });
  expect(await commands(page)).toEqual([]);
  await press(page, 'jjx');
  await page.getByLabel('Tick finding proved').check();
  expect(await commands(page)).toEqual([
    'adversarial-review show run-1 --only deleted,proved --post',
    'adversarial-review fix --only deleted,proved --worker claude',
    'adversarial-review findings dismiss deleted proved --reason "..."',
  ]);
  await page.getByLabel('Worker').selectOption('codex');
  await page.getByRole('group', { name: 'Fix' }).getByRole('button').click();
  await button(page, 'Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(
    'adversarial-review fix --only deleted,proved --worker codex',
  );
  await button(page, 'low').click();
  await button(page, 'Tick shown').click();
  expect(await page.locator('#ticked').textContent()).toBe('5 ticked, 2 hidden by the filters');
  await button(page, 'Untick all').click();
  expect([await commands(page), await page.locator('.tick:checked').count()]).toEqual([[], 0]);
});

test('where the clipboard is refused, the command is selected instead', async ({ open }) => {
  const page = await open(FULL_REVIEW, { permissions: [] });
  await press(page, 'jx');
  await page.getByRole('group', { name: 'Fix' }).getByRole('button').click();
  await button(page, 'Selected').waitFor();
  expect(await page.evaluate(() => getSelection()?.toString())).toContain('fix --only general');
});

test('a shell reads the copied reason as one word', async ({ open, box }) => {
  const reason = `it's "fine" $(touch made) \`touch made\`; \\ !`;
  const page = await open(reviewOf([fileOf('a.py', ['+a'])], [findingOf('one')]));
  await press(page, 'jx');
  await page.getByLabel('Reason').fill(reason);
  const [fix, dismiss = '', ...more] = await commands(page);
  expect([fix, more]).toEqual([expect.stringContaining(' fix '), []]);
  const { stdout } = await box.executable('adversarial-review', 'printf "%s\\n" "$@"').exec('sh', ['-c', dismiss]);
  expect(stdout.split('\n')).toEqual(['findings', 'dismiss', 'one', '--reason', reason]);
});

test('an id that is not plain gets into no command', async ({ open }) => {
  const findings = ['$(touch made)', '--post', 'a,b', 'a\nb', '', 'plain', 'plain'].map((id) => findingOf(id));
  const page = await open({ report: { ...FULL_REVIEW.report, run_id: '--output=x', findings } });
  await button(page, 'Tick shown').click();
  expect(new Set(await shownFindings(page)).size).toBe(findings.length);
  expect((await commands(page))[0]).toBe('adversarial-review show REPORT.json --only plain --post');
});

test('on a large page, links, keys and filters still land on their finding', async ({ open }) => {
  const page = await open(largeReview(500), { hash: '#finding-high400' });
  await expect.poll(() => isInView(page, '#finding-high400')).toBe(true);
  await press(page, 'jjj');
  expect(await focusedId(page)).toBe('finding-critical401');
  await expect.poll(() => isInView(page, '#finding-critical401')).toBe(true);
  await page.locator('#search').fill('f77.ts:7');
  await page.keyboard.press('Enter');
  expect(await page.locator('#shown').textContent()).toBe('1 of 2000 findings shown');
  await expect.poll(() => isInView(page, '#finding-critical77')).toBe(true);
});
