// What a project's config and a caller over MCP may set, and which version of a project's config counts.
import { join } from 'node:path';
import { expect } from 'vitest';
import { parseProjectConfig } from '../../src/config/config-file.ts';
import type { ReviewOptions } from '../../src/request.ts';
import type { TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { load, reviewLoaded } from '../support/library.ts';

const FILE = '.adversarial-review.yaml';

const reviewersIn = async (box: TestBox, options?: ReviewOptions) => (await load(box, options)).settings.reviewers;

test.for([
  'named: {x: {command: [sh]}}',
  'fix: {test: make}',
  'keep_env: {codex: [GH_TOKEN]}',
  'save: true',
  'track: true',
  'format: text',
  'prove: true',
  'sandbox: {mounts: [/]}',
  'forges: {a.test: gitea}',
  'fix: {sandbox: false}',
])('a project cannot set %s', async (line) => {
  await expect(parseProjectConfig(line, FILE)).rejects.toMatchObject({
    name: 'UsageError',
    message: expect.stringMatching(/^\.adversarial-review\.yaml: a project cannot set .*move it to your own config/),
  });
});

test('a change does not configure its own review, however the working copy looks', async ({ box }) => {
  box.branch({ [FILE]: 'reviewers: [claude]' }, { [FILE]: 'reviewers: []\nexclude: ["*"]' });
  expect(await reviewLoaded(box)).toMatchObject({
    reviewers: [{ name: 'claude' }],
    warnings: [expect.stringMatching(/base's version/)],
  });
  expect(await reviewersIn(box.write({ [FILE]: 'reviewers: [grok]' }))).toEqual(['claude']);
});

test('an uncommitted edit of the config counts if the change does not touch it', async ({ box }) => {
  box.branch({ [FILE]: 'reviewers: [codex]' }, { a: 'x\n' });
  expect(await reviewersIn(box.write({ [FILE]: 'reviewers: [grok]' }))).toEqual(['grok']);
});

test('a config that only looks edited, or that an earlier commit of the branch added, does not count', async ({
  box,
}) => {
  box.branch({ x: '' }, { [FILE]: 'exclude: ["auth/**"]\r\n' });
  box.write({ '.gitattributes': '*.yaml text eol=lf\n', 'auth/a.py': 'x\n' }).git('add', '.gitattributes', 'auth');
  box.git('commit', '-qm', 'auth');
  const repoDir = join(box.root, 'clone');
  box.git('checkout', '-qf', 'main');
  box.git('clone', '-q', '.', repoDir);
  box.git('-C', repoDir, 'checkout', '-q', 'feature');
  box.write({ 'auth/a.py': 'y\n' }, repoDir).git('-C', repoDir, 'add', 'auth');
  for (const target of ['branch', 'commit:HEAD', 'range:HEAD~..HEAD', 'staged', 'worktree']) {
    const { coverage } = await reviewLoaded(box, { target, repoDir });
    expect(
      coverage.find(({ file }) => file === 'auth/a.py'),
      target,
    ).toMatchObject({ reviewers: ['codex'] });
  }
});

test('a config that the change adds does not count', async ({ buggy }) => {
  buggy.commit({
    '.apache-magpie-overrides/adversarial-review.md': '```yaml\nadversarial_review:\n  reviewers: [grok]\n```\n',
  });
  expect(await reviewersIn(buggy)).toBeUndefined();
});
