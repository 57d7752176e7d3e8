// Writing a page and opening it, with shell scripts as browsers.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { PassThrough } from 'node:stream';
import { build } from 'esbuild';
import { beforeAll, expect } from 'vitest';
import { openPage } from '../../src/cli/open-page.ts';
import { type Host, Terminal } from '../../src/cli/terminal.ts';
import { withContext } from '../../src/platform/context.ts';
import type { TestBox } from '../support/box.ts';
import { isAlive, test } from '../support/fixtures.ts';

// Some tests run the function in a process of its own, because what happens when that process ends is part of its behaviour.
const CALLER = resolve('node_modules/.cache/open-page.mjs');

beforeAll(async () => {
  const options = { bundle: true, packages: 'external', platform: 'node', format: 'esm' } as const;
  await build({ ...options, entryPoints: ['test/cli/open-page-caller.ts'], outfile: CALLER });
});

const OPENER = process.platform === 'darwin' ? 'open' : 'xdg-open';
const RECORD = 'printf "%s\\n" "$@" > "$HOME/opened"';

const pageIn = (box: TestBox) => join(box.home, 'state folder', '$& page.html');
const opened = (box: TestBox) => readFileSync(join(box.home, 'opened'), 'utf8').trimEnd().split('\n');

async function open(box: TestBox, env = {}) {
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const terminal = new Terminal({ stdout, stderr } as unknown as Host);
  const { signal } = new AbortController();
  await withContext({ env: { ...box.env, ...env } }, (context) =>
    openPage('the page', pageIn(box), { ...context, signal, terminal }),
  );
  const printed = (stream: PassThrough) => String(stream.read() ?? '').trimEnd();
  return { stdout: printed(stdout), stderr: printed(stderr) };
}

const openInOwnProcess = (box: TestBox, env = {}) => box.exec(process.execPath, [CALLER, pageIn(box)], { env });

test("the page is private, and goes to the platform's opener", async ({ box }) => {
  const { stdout, stderr } = await open(box.executable(OPENER, RECORD));
  expect([stdout, stderr]).toEqual(['', `adversarial-review: the page is at ${pageIn(box)}`]);
  await expect.poll(() => opened(box)).toEqual([pageIn(box)]);
  expect(readFileSync(pageIn(box), 'utf8')).toBe('the page');
  expect([pageIn(box), join(pageIn(box), '..')].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o700]);
});

test('an older page that others could read becomes private', async ({ box }) => {
  await open(box.write({ [pageIn(box)]: 'old' }));
  expect([readFileSync(pageIn(box), 'utf8'), statSync(pageIn(box)).mode & 0o777]).toEqual(['the page', 0o600]);
});

test('BROWSER comes first, and may be a list of commands with arguments', async ({ box }) => {
  box.executable(OPENER, 'exit 0').executable('broken', 'exit 1').executable('browser', RECORD);
  await open(box, { BROWSER: 'missing:broken:browser --app=%s --new' });
  await expect.poll(() => opened(box)).toEqual([`--app=${pageIn(box)}`, '--new']);
});

test('a browser outlives the command, which does not wait for it', async ({ box, onTestFinished }) => {
  box.executable('my browser', 'echo $$ > "$HOME/opened"; exec sleep 600');
  const { exitCode } = await openInOwnProcess(box, { BROWSER: join(box.bin, 'my browser') });
  await expect.poll(() => Number(opened(box)[0])).toBeGreaterThan(1);
  const pid = Number(opened(box)[0]);
  onTestFinished(() => void process.kill(pid));
  expect([exitCode, isAlive(pid)]).toEqual([0, true]);
});

test('without a browser that works, it says so and names its folder', async ({ box }) => {
  expect((await open(box)).stderr).toContain(`no browser was found; open ${pageIn(box)} yourself`);
  expect((await open(box.executable(OPENER, 'exit 3'))).stderr).toContain(`${OPENER} could not open it; open `);
});

test('a program in the working directory is not taken for a browser', async ({ box }) => {
  box.executable('../repo/browser', RECORD);
  for (const env of [{ BROWSER: './browser' }, { BROWSER: 'browser', PATH: '.' }]) {
    expect((await openInOwnProcess(box, env)).stderr).toContain('no browser was found');
  }
  expect(existsSync(join(box.home, 'opened'))).toBe(false);
});

test('a page that cannot be written is an error that names the file', async ({ box }) => {
  const error: unknown = await open(box.write({ 'state folder': 'a file' }, box.home)).catch(
    (thrown: unknown) => thrown,
  );
  expect(String(error)).toContain(`UsageError: cannot write ${dirname(pageIn(box))}`);
});
