// The fixture that opens a review's page from a file, as a user does.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser, BrowserContextOptions, Page } from 'playwright-core';
import { expect } from 'vitest';
import { toHtml } from '../../src/report/formats/html/page.ts';
import { test as base } from '../support/fixtures.ts';
import { launchChromium } from './chromium.ts';
import type { Review } from './samples.ts';

/** It takes a review, or a page that is already rendered. */
type Open = (review: Review | string, options?: BrowserContextOptions & { hash?: string }) => Promise<Page>;

/** Every test that uses `open` also fails if the page makes a request, opens a dialog, or logs an error. */
export const test = base.extend<{ browser: Browser; open: Open }>({
  browser: [
    // oxlint-disable-next-line no-empty-pattern -- vitest reads a fixture's needs from this pattern.
    async ({}, use) => {
      const browser = await launchChromium();
      await use(browser);
      await browser.close();
    },
    { scope: 'file' },
  ],
  async open({ browser, box }, use) {
    const problems: string[] = [];
    await use(async (review, { hash = '', ...options } = {}) => {
      const html =
        typeof review === 'string'
          ? review
          : await toHtml(review.report, review.diff, box.reviewers(['codex', 'claude']).env);
      const address = pathToFileURL(join(box.write({ 'page.html': html }, box.root).root, 'page.html')).href;
      const page = await browser.newPage(options);
      page.on('request', (request) => request.url().startsWith(address) || problems.push(request.url()));
      page.on('console', (message) => problems.push(message.text()));
      page.on('pageerror', ({ message }) => problems.push(message));
      page.on('dialog', (dialog) => problems.push(dialog.message()) && void dialog.dismiss());
      await page.goto(address + hash);
      return page;
    });
    for (const context of browser.contexts()) await context.close();
    expect(problems).toEqual([]);
  },
});

/** The ids of the findings that are not hidden, in the order of the page. */
export const shownFindings = (page: Page) =>
  page.locator('article:visible').evaluateAll((cards) => cards.map(({ id }) => id.replace('finding-', '')));

export const focusedId = (page: Page) => page.evaluate(() => document.activeElement?.id);

/** Whether the top of an element is on the screen, with nothing drawn over it. */
export const isInView = (page: Page, selector: string) =>
  page.locator(selector).evaluate((element) => {
    const { left, top } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint(left + 20, top + 10));
  });

export const PHONE = { viewport: { width: 360, height: 740 } };
