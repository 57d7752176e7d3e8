// What the page shows, and where. Scripts are off, because all of it has to be there without them.
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { AFTER, BEFORE, BUG } from '../support/fixtures.ts';
import { shownFindings, test } from './fixtures.ts';
import { FULL_REVIEW } from './full-review.ts';
import { fileOf, reviewerOf, reviewOf, unread } from './samples.ts';

const NO_SCRIPTS = { javaScriptEnabled: false };

const textOf = async (page: Page, selector: string) =>
  (await page.locator(selector).allInnerTexts()).join(' | ').replace(/\s+/g, ' ');

const lineAbove = (page: Page, id: string) =>
  page.locator(`.rows:has(+ .cards #finding-${id}) .row`).last().textContent();

test('a real run shows its finding under its line', async ({ box, open }) => {
  box.branch({ 'users.py': BEFORE }, { 'users.py': AFTER }).reviewers(['codex'], () => reply([BUG]));
  const page = await open((await box.spawn(['run', '--format', 'html'])).stdout, NO_SCRIPTS);
  const [id = ''] = await shownFindings(page);
  expect(await page.title()).toBe('Changes requested: 1 high · feature against main');
  expect(await textOf(page, 'article h4')).toBe(BUG.claim);
  expect(await lineAbove(page, id)).toBe('    return user or default');
  const colourOf = (selector: string) => page.locator(selector).evaluate((node) => getComputedStyle(node).color);
  expect(await colourOf('ins .keyword >> nth=0')).not.toBe(await colourOf('ins'));
});

test('the top has the verdict, what went unreviewed, and how each reviewer did', async ({ open }) => {
  const page = await open(FULL_REVIEW, NO_SCRIPTS);
  expect(await textOf(page, 'h1')).toMatch(/^Changes requested 1 critical, 1 high/);
  expect(await textOf(page, '.callout')).toMatch(
    /^Incomplete review.*\(binary.*tools\/run\.bin.*no full answer from gemini.*logo\.png \(a picture/,
  );
  expect(await textOf(page, '.reviewers li')).toBe(
    '✓ codex 3 findings, 41 s, model-one 53,800 tokens, $0.21 | ✓ claude 3 findings, 63 s | ✕ gemini timeout: no answer in 600 s 600 s',
  );
  expect(await textOf(page, '.notes')).toMatch(/default at all\?.*REVIEW\.md.*a secret was masked/);
});

test('a long reason for a failure is one click away', async ({ open }) => {
  const reason = 'set the key of its provider, or log in; to leave it out for good, name the other reviewers';
  const reviewers = [reviewerOf('grok', { status: 'unavailable', cause: 'not_logged_in', reason })];
  const page = await open(reviewOf([], [], { reviewers }), NO_SCRIPTS);
  await page.getByText('unavailable: not logged in').click();
  expect(await textOf(page, '.reviewers')).toContain(reason);
});

test('an approval still names the files that were left out', async ({ open }) => {
  const { report, diff } = reviewOf([fileOf('a.py', ['+a']), fileOf('b.py', [])], []);
  const coverage = [...report.coverage.slice(0, 1), unread('b.py', 'excluded')];
  const page = await open({ report: { ...report, coverage }, diff });
  expect(await textOf(page, 'h1, .callout')).toMatch(/^No objections.*Left out of the review.*b\.py \(excluded/);
});

test.for(['with', 'without'])(
  '%s a saved diff, each finding is shown once, under its line',
  async (saved, { open }) => {
    const page = await open({ ...FULL_REVIEW, ...(saved === 'without' && { diff: undefined }) }, NO_SCRIPTS);
    expect((await shownFindings(page)).sort()).toEqual(FULL_REVIEW.report.findings.map(({ id }) => id).sort());
    expect(await Promise.all(['proved', 'deleted', 'outside', 'earlier'].map((id) => lineAbove(page, id)))).toEqual([
      '    return user or default',
      '        raise UserNotFound(id)',
      '    user = find_user(id)',
      'except UserNotFound:',
    ]);
    expect(await page.locator('.file:has(#finding-outside) .rows .row').count()).toBe(4);
    expect(await page.getByText('no saved diff').count()).toBe(saved === 'without' ? 1 : 0);
  },
);

test('a finding shows its accounts, related places, suggestion, ruling and proof', async ({ open }) => {
  const page = await open(FULL_REVIEW, NO_SCRIPTS);
  const card = await textOf(page, '#finding-proved');
  for (const text of [
    'Raised by codex, claude (grouped by grok)',
    'claude medium at line 10 · A missing user now yields the default',
    'Also at src/api.py:41, src/elsewhere.py:9',
    'Errors should never pass silently',
    'confirmed by grok The handler catches it.',
    'reproduced: the test fails on this change, and passes with a fix applied',
    'def test_missing():',
    "pytest -k 'missing user'",
    'DID NOT RAISE',
  ]) {
    expect(card).toContain(text);
  }
  expect(await textOf(page, '#finding-proved .part > .listing del')).toBe(' return user or default');
  expect(await page.locator('#finding-proved .part > .listing ins').count()).toBe(3);
  await page.getByText('The fix with which it passes').click();
  expect(await textOf(page, '#finding-proved details ins')).toBe(' return must_exist(user)');
  await page.getByText('A missing user now yields the default').click();
  expect(await page.getByText('The default is None.').isVisible()).toBe(true);
  await page.getByRole('link', { name: 'src/api.py:41' }).click();
  expect(await page.locator(':target').textContent()).toBe('    user = find_user(id)');
});

test('the table of who read what starts with the gaps', async ({ open }) => {
  const page = await open(FULL_REVIEW, NO_SCRIPTS);
  expect(await textOf(page, '#coverage thead th')).toBe('File | codex | claude | gemini');
  const rows = (await page.locator('#coverage tbody tr').all()).map(async (row) => [
    await row.locator('.path').textContent(),
    ...(await row.getByRole('img').evaluateAll((icons) => icons.map(({ ariaLabel }) => ariaLabel))),
  ]);
  expect(await Promise.all(rows)).toEqual([
    ['tools/run.bin', 'not read', 'not read', 'not read'],
    ['logo.png', 'not read', 'not read', 'not read'],
    ['web/list.ts', 'read 1 of 2 pieces', 'read', 'not read'],
    ['src/users.py', 'read', 'read', 'not read'],
    ['package-lock.json', 'read', 'read', 'not read'],
  ]);
  expect(await textOf(page, '#coverage .gap .path')).toBe('tools/run.bin');
});

test('what was set aside is listed with its reason, unless that is private', async ({ open }) => {
  expect(await textOf(await open(FULL_REVIEW, NO_SCRIPTS), '#set-aside li')).toBe(
    'refuted The claim of refuted (high) grok: the caller checks it | dismissed The claim of dismissed (high)',
  );
});

test('without scripts there is no dead control, and every link leads somewhere', async ({ open }) => {
  const page = await open(FULL_REVIEW, NO_SCRIPTS);
  expect(await page.locator(':is(button, input, select):visible').count()).toBe(0);
  const targets = await page
    .locator('a')
    .evaluateAll((links) => links.map((link) => document.querySelectorAll(link.getAttribute('href') ?? '').length));
  expect(new Set(targets)).toEqual(new Set([1]));
});
