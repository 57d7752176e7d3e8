// What a project's config and a caller over MCP may set, and which version of a project's config counts.
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { parseProjectConfig } from '../../src/config/config-file.ts';
import { reviewInput } from '../../src/mcp/schemas.ts';
import type { ReviewOptions } from '../../src/request.ts';
import type { TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { patchesOf } from '../support/in-memory.ts';
import { load, reviewLoaded } from '../support/library.ts';

const FILE = '.adversarial-review.yaml';

const reviewersIn = async (box: TestBox, options?: ReviewOptions) => (await load(box, options)).settings.reviewers;

test.for([
  'named: {x: {command: [sh]}}',
  'fix: {test: make}',
  'keep_env: {codex: [GH_TOKEN]}',
  'named: {x: {backend: claude, vendor: other}}',
  'fix: {setup: make}',
  'allow_filters: [git-crypt]',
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

// Opening an option to a model is a decision about trust, so it has to be made here too.
test('a caller over MCP has these arguments and no others', () => {
  const expected = `reviewers models effort panel rounds deep verify group blind timeout_minutes concurrency quorum brief_kb
    max_parts max_calls exclude include target diff paths base title body repo self tier focus seed scout repo_dir
    detail wait_seconds stack`;
  expect(Object.keys(reviewInput.shape).sort()).toEqual(expected.split(/\s+/).sort());
});

test('a change does not configure its own review, however the working copy looks', async ({ box }) => {
  box.branch({ [FILE]: 'reviewers: [claude]' }, { [FILE]: 'reviewers: []\nexclude: ["*"]' });
  expect(await reviewLoaded(box)).toMatchObject({
    reviewers: [{ name: 'claude' }],
    warnings: [expect.stringMatching(/trunk's version/)],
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

test('a change does not configure its review through a link, or in another letter case', async ({ box }) => {
  box.write({ 'Team/review.yaml': 'reviewers: [grok]' });
  symlinkSync('Team/review.yaml', join(box.repo, FILE));
  const diff = patchesOf({}, { 'TEAM/review.yaml': 'reviewers: [grok]\n' }).join('');
  const { change, settings } = await load(box, { diff });
  expect(settings.reviewers).toBeUndefined();
  expect(change.warnings).toEqual([{ code: 'config_edited', path: FILE }]);
});

test('the config of another branch that is checked out does not count', async ({ buggy }) => {
  buggy.git('checkout', '-q', '-b', 'other', 'main');
  buggy.commit({ [FILE]: 'reviewers: [grok]' });
  expect(await reviewersIn(buggy, { target: 'commit:feature' })).toBeUndefined();
});

test('a change that renames the config away is still reviewed by it', async ({ box }) => {
  const config = 'reviewers: [grok]\n';
  expect(await reviewersIn(box.branch({ [FILE]: config }, { [FILE]: null, 'old.yaml': config }))).toEqual(['grok']);
});

test("a change that adds Magpie's lock file does not switch off the user's config", async ({ box }) => {
  box.branch({ a: '' }, { '.apache-magpie.lock': 'x\n' });
  box.write({ '.git/apache-magpie/adversarial-review.md': '```yaml\nadversarial_review:\n  reviewers: [grok]\n```\n' });
  expect(await reviewersIn(box)).toEqual(['grok']);
});
