import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';
import { patchesOf } from '../support/in-memory.ts';

test("the user's format is only for a person at a terminal", async ({ box }) => {
  // A patch outside git is the cheapest change to review.
  box
    .reviewers(['claude'])
    .userConfig('format: text')
    .write({ p: patchesOf({}, { 'a.py': 'x\n' }).join('') }, box.root);
  const run = (args: string[], options = {}) =>
    box.cli(['run', '--target', 'diff:p', ...args], { cwd: box.root, ...options });
  const starts = async (args: string[], options = {}) => (await run(args, options)).stdout.slice(0, 2);
  expect(await starts([], { keys: [] })).toBe('No');
  expect(await starts([], { keys: [], env: { GEMINI_CLI: '1' } })).toBe('{\n');
  expect(await starts(['--self', 'gemini'], { keys: [] })).toBe('{\n');
  expect((await run(['--format', 'json'], { keys: [] })).stderr).toMatch(/run: adversarial-review show \w{8}$/);
  const piped = await run([]);
  expect(piped.stdout.slice(0, 2)).toBe('{\n');
  expect(piped.stderr).not.toContain('adversarial-review show');
});

test("the user's config turns tracking on, and --no-track off", async ({ buggy }) => {
  buggy.reviewers(['claude'], () => reply([BUG])).userConfig('track: true');
  expect((await buggy.run('--full')).findings[0]?.state).toBe('new');
  expect((await buggy.run('--no-track')).findings[0]?.state).toBeUndefined();
  const patch = { input: `${buggy.git('diff', 'main')}\n` };
  expect((await buggy.report(['run', '--target', 'diff:-', '--output', '-'], patch)).findings[0]).not.toHaveProperty(
    'state',
  );
});

test.for(['run', 'fix', 'build'])('%s -h has a dozen flags, and --help all of them', async (command, { box }) => {
  const flags = async (flag: string) => (await box.cli([command, flag])).stdout.match(/^ {2}--[\w-]+/gm) ?? [];
  expect((await flags('-h')).length).toSatisfy((count: number) => count > 6 && count <= 13);
  expect((await flags('--help')).length).toBeGreaterThan(35);
});
