// Starts the Chromium that is installed on this computer.
import { chromium } from 'playwright-core';
import which from 'which';

export function launchChromium() {
  const executablePath =
    process.env.CHROMIUM ??
    ['chromium', 'chromium-browser', 'google-chrome'].map((name) => which.sync(name, { nothrow: true })).find(Boolean);
  if (!executablePath) throw new Error('Chromium is not on PATH; install it, or set CHROMIUM to its path');
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-sync', '--disable-quic'];
  return chromium.launch({ executablePath, args });
}
