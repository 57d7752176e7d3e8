import { join } from 'node:path';
import { expect } from 'vitest';
import { reply } from '../support/box.ts';
import { AFTER, BUG, block, test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';
import { finds } from './support/findings.ts';

const PR = ['--target', 'pr:7'];

test("reviewers get the pull request's own head and title, past 300 files, and the checkout is untouched", async ({
  buggy,
}) => {
  buggy.commit(Object.fromEntries(Array.from({ length: 320 }, (_, index) => [`f${index}.py`, 'x\n'])));
  const { head } = await startGitHub(buggy);
  let tree: Record<string, string> = {};
  buggy.reviewers(['codex'], ({ cwd }) => ((tree = buggy.contents(join(cwd, 'checkout'))), reply()));
  const before = buggy.contents();
  expect(await buggy.run(...PR)).toMatchObject({
    verdict: 'approve',
    files: { length: 321 },
    change: { head, pull_request: { repo: 'o/r', number: 7 } },
  });
  expect([tree['users.py'], tree['moved-on.txt'], block(buggy.calls[0]?.brief, 'TITLE')]).toEqual([
    AFTER,
    undefined,
    'From GitHub',
  ]);
  expect(buggy.calls[0]?.env).not.toHaveProperty('GH_TOKEN');
  expect(buggy.contents()).toEqual(before);
});

test('no clone is needed', async ({ buggy }) => {
  await startGitHub(buggy.reviewers(['codex']));
  for (const target of [
    [...PR, '--repo', 'o/r'],
    ['--target', 'https://github.localhost/o/r/pull/7/files'],
  ]) {
    expect((await buggy.report(['run', ...target], { cwd: buggy.home })).files).toEqual(['users.py']);
  }
});

test('failures name their fix', async ({ buggy }) => {
  const github = await startGitHub(buggy);
  expect(await buggy.refusal(['run', '--target', 'pr:8'])).toMatch(/HTTP 404.*--repo/);
  github.server.intercept = ({ headers }) =>
    headers.authorization ? undefined : [401, { message: 'Requires authentication' }];
  expect(await buggy.refusal(['run', ...PR], { env: { GH_TOKEN: undefined } })).toMatch(/gh auth login/);
  github.server.intercept = () => undefined;
  github.head = buggy.git('rev-parse', 'main');
  expect(await buggy.refusal(['run', ...PR])).toMatch(/pushed to while/);
});

test('a failed probe keeps a reviewer away from a pull request', async ({ buggy }) => {
  await startGitHub(buggy.executable('copilot', 'exit 1'));
  expect((await buggy.run(...PR)).reviewers).toMatchObject([{ status: 'unavailable', cause: 'unsafe' }]);
});

test("a workflow's token recognises the posts of bots, also past the first page", async ({ buggy }) => {
  const github = await startGitHub(finds(buggy, { severity: 'low', file: '', claim: 'It has no tests' }));
  github.user = { login: 'github-actions[bot]', type: 'Bot' };
  github.reviews.push(...Array.from({ length: 120 }, () => ({ body: 'Fine', user: { login: 'other', type: 'User' } })));
  const { posted } = await buggy.run(...PR, '--post');
  expect([posted?.outcome, (await buggy.run(...PR, '--post')).posted?.outcome]).toEqual(['posted', 'nothing_new']);
});

test("a refusal gives GitHub's own reason, and leaves the report and the exit code as they are", async ({ buggy }) => {
  const { server, reviews } = await startGitHub(finds(buggy, BUG));
  const errors = ['User can only have one pending review per pull request'];
  server.intercept = ({ method }) =>
    method === 'POST' ? [422, { message: 'Unprocessable Entity', errors }] : undefined;
  expect(await buggy.run(...PR, '--post')).toMatchObject({
    findings: { length: 1 },
    warnings: [expect.stringMatching(/not posted.*only have one pending review.*422/)],
    posted: { outcome: 'failed', url: null },
  });
  reviews.push({ body: '', state: 'PENDING', user: { login: 'me', type: 'User' } });
  expect((await buggy.run(...PR, '--post')).warnings).toEqual([expect.stringContaining('submit or delete it')]);
});

test('a short Retry-After is waited out, and a long one is reported', async ({ buggy }) => {
  const { server, reviews } = await startGitHub(finds(buggy, BUG));
  const waits = ['3600', '0'];
  server.intercept = ({ method }) =>
    method === 'POST' && waits.length > 0
      ? [403, { message: 'You have exceeded a secondary rate limit' }, { 'retry-after': waits.shift() ?? '' }]
      : undefined;
  expect((await buggy.run(...PR, '--post')).warnings).toEqual([expect.stringMatching(/rate limit.*again in 3600 s/)]);
  expect([(await buggy.run(...PR, '--post')).posted?.outcome, reviews.length]).toEqual(['posted', 1]);
});

test("in an Enterprise clone, the host is the remote's and not gh's default", async ({ buggy }) => {
  const { reviews } = await startGitHub(finds(buggy, BUG));
  const hosts = 'github.com:\n    oauth_token: dummy\ngithub.localhost:\n    oauth_token: dummy\n';
  buggy
    .write({ '.config/gh/hosts.yml': hosts }, buggy.home)
    .git('remote', 'set-url', 'origin', 'git@github.localhost:o/r.git');
  const { change } = await buggy.report(['run', ...PR, '--post'], { env: { GH_HOST: undefined, GH_TOKEN: undefined } });
  expect(change?.pull_request).toEqual({ forge: 'github', host: 'github.localhost', repo: 'o/r', number: 7 });
  expect(reviews).toHaveLength(1);
});
