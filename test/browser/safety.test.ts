// Text from a change or a reviewer stays text, and the page asks for nothing. `open` checks for requests and errors.
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { toHtml } from '../../src/report/formats/html/page.ts';
import { shownFindings, test } from './fixtures.ts';
import { FULL_REVIEW } from './full-review.ts';
import { withTextEverywhere } from './samples.ts';

const MARKUP = `"'></title></style></script></option><img src=x onerror=alert(1)><script>alert(1)</script><!-- &lt;`;

/** The names of the tags and attributes in the page, and the addresses that lead out of it. */
const vocabularyOf = (page: Page) =>
  page
    .locator('*')
    .evaluateAll((elements) => [
      ...new Set(
        elements.flatMap((element) => [
          element.tagName,
          ...element.getAttributeNames().map((name) => `${element.tagName} ${name}`),
          ...(element.matches('[href]:not([href^="#"])') ? [element.outerHTML] : []),
        ]),
      ),
    ]);

test.for([MARKUP, '" autofocus onfocus="alert(1)', '[link](javascript:alert(1)) `<b>`', '\u202E\u001b[2J\0\r\ud800\n'])(
  '%j in every field adds no element or attribute',
  async (text, { open }) => {
    const ordinary = await vocabularyOf(await open(FULL_REVIEW));
    const page = await open(withTextEverywhere(FULL_REVIEW, text));
    expect((await vocabularyOf(page)).filter((word) => !ordinary.includes(word))).toEqual([]);
    expect(await page.locator('script').count()).toBe(1);
    expect(await page.locator('body').textContent()).not.toMatch(/(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u);
    expect(await shownFindings(page)).toHaveLength(7);
    await page.locator('#reviewer').selectOption({ index: 1 });
    expect(await shownFindings(page)).toHaveLength(3);
  },
);

test('markup is shown as it was written', async ({ open }) => {
  const page = await open(withTextEverywhere(FULL_REVIEW, MARKUP));
  for (const selector of [
    'title',
    '.callout',
    '.reviewers',
    'h3.path',
    'h4',
    '.prose',
    '.rows ins',
    '.listing',
    'th .path',
  ]) {
    expect(await page.locator(selector).first().textContent(), selector).toContain(MARKUP);
  }
});

test('the policy stops requests and scripts, even if markup did get in', async ({ browser, onTestFinished }) => {
  const injected = `<img src="/image"><link rel="stylesheet" href="/style"><iframe src="/frame"></iframe>
    <script src="/script"></script><script>document.title = 'ran'</script><p style="background: url(/inline)">text</p>`;
  const html = (await toHtml(FULL_REVIEW.report, FULL_REVIEW.diff)).replace('<footer>', `${injected}<footer>`);
  const asked: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    asked.push(request.url);
    response.setHeader('content-type', 'text/html').end(html);
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');

  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  expect(
    await page.evaluate(() =>
      fetch('/fetch').then(
        () => 'fetched',
        () => 'refused',
      ),
    ),
  ).toBe('refused');
  expect(await page.title()).toMatch(/^Changes requested/);
  expect(asked).toEqual(['/']);
  await page.close();
});
