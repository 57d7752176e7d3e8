// The filters, the keys, the links and the commands to copy.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { isReview } from '../support/fix.ts';
import { AFTER, BUG } from '../support/fixtures.ts';
import { focusedId, isInView, PHONE, shownFindings, test } from './fixtures.ts';
import { FULL_REVIEW } from './full-review.ts';
import { fileOf, findingOf, largeReview, reviewOf } from './samples.ts';

const ALL = ['general', 'deleted', 'proved', 'whole-file', 'outside', 'earlier', 'missing'];

const button = (page: Page, name: string) => page.getByRole('button', { name });
const copyButton = (page: Page, name: string) => page.getByRole('group', { name }).getByRole('button');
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
    'adversarial-review findings apply proved',
    "adversarial-review findings dismiss deleted proved --reason ''",
    'adversarial-review show run-1 --only deleted,proved --post',
  ]);
  expect(await copyButton(page, 'Dismiss').isDisabled()).toBe(true);
  await copyButton(page, 'Apply').click();
  await button(page, 'Copied').waitFor();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('adversarial-review findings apply proved');
  await button(page, 'low').click();
  await button(page, 'Tick shown').click();
  expect(await page.locator('#ticked').textContent()).toBe('4 ticked, 2 hidden by the filters');
  await button(page, 'Untick all').click();
  expect([await commands(page), await page.locator('.tick:checked').count()]).toEqual([[], 0]);
});

test('where the clipboard is refused, the command is selected instead', async ({ open }) => {
  const page = await open(FULL_REVIEW, { permissions: [] });
  await press(page, 'jx');
  await copyButton(page, 'Read').click();
  await button(page, 'Selected').waitFor();
  expect(await page.evaluate(() => getSelection()?.toString())).toContain('findings show general');
});

test('every command that the page offers works on the code that was reviewed', async ({ open, buggy }) => {
  const text = `-it's "fine" $(touch made) \`touch made\`; \\ !`;
  buggy.git('branch', 'lower');
  buggy.write({ 'users.py': AFTER.replace('default\n', 'default or 0\n') }).installCli();
  buggy.reviewers(['codex', 'claude'], (call) => {
    if (!isReview(call)) return { text: '{"answer": "Yes."}' };
    return reply([{ ...BUG, suggestion: 'return user' }]);
  });
  const args = 'run --target worktree --base lower --reviewers codex --format html'.split(' ');
  expect(await (await open((await buggy.cli([...args, '--no-save'])).stdout)).locator('.tick, #commands').count()).toBe(
    0,
  );
  const page = await open((await buggy.cli(args)).stdout);
  await press(page, 'jx');
  for (const label of ['Reason', 'Question']) await page.getByLabel(label).fill(text);
  const [read = '', ask = '', apply = '', fix = '', dismiss = '', ...more] = await commands(page);
  expect([fix, more]).toEqual([expect.stringMatching(/--worker claude --target worktree --base lower$/), []]);

  const run = (line: string) => buggy.exec('sh', ['-c', line]);
  expect((await run(ask)).stdout).toContain('Yes.');
  expect((await run(fix)).stderr).toContain('starting from the saved review, with 1 finding');
  await run(dismiss);
  expect((await run(read)).stdout).toContain(`dismissed: ${text}`);
  const applied = await run(apply);
  expect(applied.stdout, applied.stderr).toContain('+    return user or 0');
});

test('an id that is not plain gets into no command', async ({ open }) => {
  const findings = ['$(touch made)', '--post', 'a,b', 'a\nb', '', 'plain', 'plain'].map((id) => findingOf(id));
  const page = await open({ ...FULL_REVIEW, report: { ...FULL_REVIEW.report, findings } });
  await button(page, 'Tick shown').click();
  expect(new Set(await shownFindings(page)).size).toBe(findings.length);
  expect((await commands(page)).at(-1)).toBe('adversarial-review show run-1 --only plain --post');
  const hostile = await open({ ...FULL_REVIEW, report: { ...FULL_REVIEW.report, run_id: '--output=x' } });
  expect(await hostile.locator('#commands').count()).toBe(0);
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

test.for([10, 100])(
  'a reload of a page of %i files keeps the filters, and the finding in view',
  async (count, { open }) => {
    const page = await open(largeReview(count));
    for (const filtered of [false, true]) {
      if (filtered) await button(page, 'critical').click();
      if (filtered) await page.getByLabel('Reviewer', { exact: true }).selectOption({ label: 'claude' });
      await page.locator('.index a[href="#finding-critical9"]').click();
      await page.reload();
      await page.waitForTimeout(500);
      expect(await isInView(page, '#finding-critical9')).toBe(true);
    }
    expect(await page.locator('#shown').textContent()).toBe(`${count} of ${4 * count} findings shown`);
    expect(await page.locator('#reviewer').inputValue()).toContain('claude');
  },
);

test('typing a reason does not scroll the page, and a filter unfolds its matches', async ({ open }) => {
  const page = await open(largeReview(10), { hash: '#finding-high4' });
  await press(page, 'x');
  const position = () => page.evaluate(() => scrollY);
  const before = await position();
  await press(page, 'c');
  await page.locator('#reason').evaluate((input) => input.focus({ preventScroll: true }));
  await page.keyboard.type('It is on purpose');
  expect(await position()).toBe(before);
  await button(page, 'low').click();
  expect(await page.locator('.index li:visible').count()).toBe(10);
});

test("on a phone, a long path does not cover a finding's line", async ({ open }) => {
  const file = `${'a-long-folder/'.repeat(12)}a.py`;
  const rows = Array.from({ length: 80 }, (_, row) => `+line ${row}`);
  const page = await open(reviewOf([fileOf(file, rows)], [findingOf('one', { file, line: 40 })]), {
    ...PHONE,
    hash: '#finding-one',
  });
  expect(await isInView(page, '.row[data-new="40"]')).toBe(true);
});

test('the heading and the filters give the same counts', async ({ open }) => {
  const page = await open(reviewOf([], [findingOf('new'), findingOf('old', { preexisting: true })]));
  expect(await page.locator('h1').textContent()).toContain('1 high, 1 from before this change');
  expect(await page.locator('#severities button').allTextContents()).toEqual(['high 1', 'from before 1']);
});
