// Measures how long a large HTML report takes to render, and to become usable in Chromium.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Browser } from 'playwright-core';
import { toHtml } from '../../src/report/formats/html/page.ts';
import { launchChromium } from '../browser/chromium.ts';
import { largeReview } from '../browser/samples.ts';

/** The times are medians, in seconds. */
export type PageFigures = {
  findings: number;
  files: number;
  megabytes: number;
  /** From a report to the page's text. */
  render: number;
  /** From opening the file until `j` has moved to the first finding, and that has been drawn. */
  usable: number;
  /** From typing a filter until its result has been drawn. */
  filter: number;
};

const RUNS = 5;

/** `large` is 2,000 findings over 500 files, and `small` is a tenth of that. */
export async function measureHtml(): Promise<{ small: PageFigures; large: PageFigures }> {
  const browser = await launchChromium();
  const folder = mkdtempSync(join(tmpdir(), 'ar-bench-'));
  try {
    const file = join(folder, 'page.html');
    return { small: await measure(50, file, browser), large: await measure(500, file, browser) };
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

const AFTER_NEXT_FRAME = 'new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)))';

async function measure(files: number, file: string, browser: Browser): Promise<PageFigures> {
  const { report, diff } = largeReview(files);
  const times = { render: [] as number[], usable: [] as number[], filter: [] as number[] };
  const time = async (name: keyof typeof times, work: () => Promise<unknown>) => {
    const began = performance.now();
    await work();
    times[name].push((performance.now() - began) / 1000);
  };
  let html = '';
  for (let run = 0; run < RUNS; run++) {
    await time('render', async () => (html = await toHtml(report, diff)));
    writeFileSync(file, html);
    const page = await browser.newPage();
    const expectAfterFrame = async (condition: string) => {
      if (!(await page.evaluate(`${AFTER_NEXT_FRAME}.then(() => ${condition})`)))
        throw new Error(`not so: ${condition}`);
    };
    await time('usable', async () => {
      await page.goto(pathToFileURL(file).href);
      await page.keyboard.press('j');
      await expectAfterFrame("document.activeElement.id === 'finding-critical0'");
    });
    await page.keyboard.press('/');
    await time('filter', async () => {
      await page.keyboard.insertText('f7.ts');
      await expectAfterFrame("document.querySelector('#shown').textContent.startsWith('4 of')");
    });
    await page.close();
  }
  const median = (name: keyof typeof times) => times[name].sort((a, b) => a - b)[Math.floor(RUNS / 2)] ?? 0;
  return {
    findings: report.findings.length,
    files,
    megabytes: Buffer.byteLength(html) / 1e6,
    render: median('render'),
    usable: median('usable'),
    filter: median('filter'),
  };
}
