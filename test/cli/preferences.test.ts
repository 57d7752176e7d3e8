import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';

test("the user's format is only for a person at a terminal", async ({ buggy }) => {
  buggy.reviewers(['codex']).userConfig('format: text');
  const starts = async (args: string[], options = {}) =>
    (await buggy.cli(['run', ...args], options)).stdout.slice(0, 2);
  expect(await starts([], { keys: [] })).toBe('No');
  expect(await starts([])).toBe('{\n');
  expect(await starts([], { keys: [], env: { GEMINI_CLI: '1' } })).toBe('{\n');
  expect(await starts(['--self', 'gemini'], { keys: [] })).toBe('{\n');
  expect((await buggy.cli(['run', '--format', 'json'], { keys: [] })).stderr).toMatch(
    /run: adversarial-review show \w{8}$/,
  );
  expect((await buggy.cli(['run'])).stderr).not.toContain('adversarial-review show');
});

test("the user's config turns tracking on, and --no-track off", async ({ buggy }) => {
  buggy.reviewers(['codex'], () => reply([BUG])).userConfig('track: true');
  expect((await buggy.run('--full')).findings[0]?.state).toBe('new');
  expect((await buggy.run('--no-track')).findings[0]?.state).toBeUndefined();
  const patch = { input: `${buggy.git('diff', 'main')}\n` };
  expect((await buggy.report(['run', '--target', 'diff:-', '--output', '-'], patch)).findings[0]).not.toHaveProperty(
    'state',
  );
});

test.for([
  'save: true',
  'track: true',
  'format: text',
  'prove: true',
  'sandbox: {mounts: [/]}',
  'forges: {a.test: gitea}',
  'fix: {sandbox: false}',
])('a project cannot set %s', async (line, { box }) => {
  box.branch({ '.adversarial-review.yaml': line }, { 'a.py': 'a\n' });
  expect(await box.refusal(['run'])).toMatch(/a project cannot set .*move it to your own config/);
});

test.for(['run', 'fix', 'build'])('%s -h has a dozen flags, and --help all of them', async (command, { box }) => {
  const flags = async (flag: string) => (await box.cli([command, flag])).stdout.match(/^ {2}--[\w-]+/gm) ?? [];
  expect((await flags('-h')).length).toSatisfy((count: number) => count > 6 && count <= 13);
  expect((await flags('--help')).length).toBeGreaterThan(35);
});
