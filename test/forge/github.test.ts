import { join } from 'node:path';
import { expect } from 'vitest';
import { AFTER, BUG, block, TOKEN, test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';
import { reply } from '../support/sandbox.ts';

const PR = ['--target', 'pr:7'];
const ELSEWHERE = { severity: 'low', file: '', claim: `The deploy token ${TOKEN} is mentioned, @octocat` };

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
  expect(
    await buggy.refusal(['run', ...PR, '--repo', 'o/r'], { env: { GH_TOKEN: undefined, GH_HOST: undefined } }),
  ).toMatch(/gh auth login/);
  github.head = buggy.git('rev-parse', 'main');
  expect(await buggy.refusal(['run', ...PR])).toMatch(/pushed to while/);
});

test('a failed probe keeps a reviewer away from a pull request', async ({ buggy }) => {
  await startGitHub(buggy.executable('copilot', 'exit 1'));
  expect((await buggy.run(...PR)).reviewers).toMatchObject([{ status: 'unavailable', cause: 'unsafe' }]);
});

test('a tracked pull request is sent only its new commits', async ({ buggy }) => {
  const github = await startGitHub(buggy.reviewers(['codex'], () => reply([BUG])));
  await buggy.run(...PR, '--track');
  buggy.git('checkout', '-q', 'feature');
  github.head = buggy.commit({ 'later.py': 'x\n' });
  buggy.git('push', '-q', '../remote.git', 'HEAD:refs/pull/7/head');
  expect(await buggy.run(...PR, '--track')).toMatchObject({ files: ['later.py'], findings: [{ state: 'open' }] });
  expect(JSON.parse((await buggy.cli(['findings', 'list', ...PR])).stdout)).toMatchObject({
    findings: [{ status: 'open' }],
  });
});

test('--post comments inline and in the body, masks secrets, and repeats nothing', async ({ buggy }) => {
  const { reviews, head } = await startGitHub(buggy.reviewers(['codex'], () => reply([BUG, ELSEWHERE])));
  await buggy.run(...PR, '--post');
  expect(reviews).toMatchObject([
    {
      event: 'COMMENT',
      commit_id: head,
      body: expect.stringContaining('deploy token'),
      comments: [{ path: 'users.py', line: 3, side: 'RIGHT' }],
    },
  ]);
  const hidden = Buffer.from(/(\S+) -->$/.exec(reviews[0]?.body ?? '')?.[1] ?? '', 'base64').toString();
  expect(hidden).toContain('deploy token');
  expect(JSON.stringify(reviews) + hidden).not.toContain(TOKEN.slice(4));
  expect(reviews[0]?.body).not.toContain('@octocat');

  await buggy.run(...PR, '--post');
  expect(reviews).toHaveLength(1);
  const deleted = {
    ...BUG,
    line: 4,
    quote: 'raise UserNotFound(id)',
    claim: 'The error class is now dead code',
    evidence: '',
  };
  await buggy
    .reviewers([], () => reply([{ ...BUG, claim: 'A missing user does not raise UserNotFound any more' }, deleted]))
    .run(...PR, '--post');
  expect(reviews[1]?.comments).toMatchObject([{ line: 4, side: 'LEFT' }]);
});

test("a stranger's copy of our record silences nothing", async ({ buggy }) => {
  const { reviews } = await startGitHub(buggy.reviewers(['codex'], () => reply([BUG])));
  await buggy.run(...PR, '--post');
  Object.assign(reviews[0] ?? {}, { user: { login: 'stranger', type: 'User' } });
  await buggy.run(...PR, '--post');
  expect(reviews[1]?.comments).toHaveLength(1);
});

test('on a 422 everything goes in the body, within its limit; on any other failure the report is still printed', async ({
  buggy,
}) => {
  const many = Array.from({ length: 60 }, (_, index) => ({
    ...BUG,
    claim: `Problem ${index}`,
    evidence: 'x'.repeat(3000),
  }));
  const github = await startGitHub(buggy.reviewers(['codex'], () => reply(many)));
  github.refuse = () => 403;
  expect(await buggy.run(...PR, '--post')).toMatchObject({
    findings: { length: 60 },
    warnings: [expect.stringMatching(/not posted.*403/)],
  });
  github.refuse = ({ comments, body }) => (comments?.length || body.length > 65_536 ? 422 : undefined);
  await buggy.run(...PR, '--post');
  expect(github.reviews).toMatchObject([{ body: expect.stringMatching(/Problem 0[^]*more findings did not fit/) }]);
});
