// Pushes through the real Git LFS, lefthook, husky and pre-commit, with the recipes that the manual gives.
import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';

function withRemote(box: TestBox, findings: object[]): TestBox {
  box.git('init', '-q', '--bare', '../remote');
  box.git('remote', 'add', 'origin', `file://${box.root}/remote`);
  box.git('push', '-q', 'origin', 'main');
  box.env.PATH += `:${resolve('test/real/node_modules/.bin')}:/usr/bin:/bin`;
  return box
    .installCli()
    .reviewers(['codex'], () => reply(findings))
    .userConfig('reviewers: [codex]');
}

const push = (box: TestBox) => box.exec('git', ['push', 'origin', 'feature']);

/** A recipe is a fenced block whose first line names its file. */
const recipeFor = (file: string) =>
  readFileSync('docs/agents.md', 'utf8')
    .split(/^```.*\n/m)
    .find((text) => text.startsWith(`# ${file}\n`)) ?? '';

test('in a Git LFS repository, a push is reviewed and uploads its objects', async ({ buggy }) => {
  withRemote(buggy, []).git('lfs', 'install', '--local');
  buggy.git('lfs', 'track', '*.png');
  buggy.commit({ 'logo.png': 'a picture' });
  await buggy.cli(['install', '--hook', 'pre-push']);
  expect([(await push(buggy)).exitCode, buggy.calls.length]).toEqual([0, 1]);
  expect(readdirSync(join(buggy.root, 'remote/lfs/objects'))).toHaveLength(1);
});

test.for([
  ['lefthook.yml', 'lefthook install'],
  ['.husky/pre-push', 'husky'],
  ['.pre-commit-config.yaml', 'pre-commit install --hook-type pre-push'],
])('the recipe for %s stops a bad push', async ([file = '', setUp = ''], { buggy }) => {
  withRemote(buggy, [BUG]).commit({ [file]: recipeFor(file) });
  await buggy.exec('sh', ['-c', setUp]);
  const { exitCode, stdout, stderr } = await push(buggy);
  expect([exitCode, stdout + stderr]).toEqual([1, expect.stringContaining(BUG.claim)]);
  expect(await buggy.refusal(['install', '--hook', 'pre-push'])).toContain('would drop our lines');
});

test('under lefthook without use_stdin, the hook says that it got no refs', async ({ buggy }) => {
  withRemote(buggy, [BUG]).commit({ 'lefthook.yml': recipeFor('lefthook.yml').replace(/ *use_stdin.*\n/, '') });
  await buggy.exec('lefthook', ['install']);
  const { stdout, stderr } = await push(buggy);
  expect(stdout + stderr).toContain('use_stdin: true');
});
