// Makes the README's picture from the page of the demo's review. `npm run screenshot` runs the demo, and then this.
import { pathToFileURL } from 'node:url';
import { launchChromium } from './chromium.ts';

const [html = ''] = process.argv.slice(2);
const browser = await launchChromium();
const page = await browser.newPage({ viewport: { width: 1210, height: 600 } });
await page.goto(pathToFileURL(html).href);
const end = await page.locator('#coverage').boundingBox();
const clip = { x: 0, y: 0, width: 1210, height: (end?.y ?? 0) - 8 };
await page.screenshot({ path: 'docs/html-report.png', fullPage: true, clip });
await browser.close();
