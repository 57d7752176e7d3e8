import { join } from 'node:path';
import { expect } from 'vitest';
import { openDraft } from '../../src/forge/open.ts';
import { withContext } from '../../src/platform/context.ts';
import { reply } from '../support/box.ts';
import { AFTER, BUG, block, test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';
import { finds, ON_DELETED_LINE, saved } from './support/findings.ts';
import { DROP } from './support/server.ts';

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

test("a workflow's token recognises its own posts, also past the first page", async ({ buggy }) => {
  const github = await startGitHub(finds(buggy, BUG, { severity: 'low', file: '', claim: 'It has no tests' }));
  for (let count = 0; count < 120; count++) {
    github.reviews.push({ id: 0, body: 'Fine', user: { login: 'other', type: 'User' } });
    await github.say('stranger', 'Fine');
  }
  const post = async () =>
    (await buggy.report(['run', ...PR, '--post'], { env: github.loginOf('bot') })).posted?.outcome;
  expect([await post(), await post(), buggy.calls.length]).toEqual(['posted', 'nothing_new', 1]);
});

test("a fixed finding's thread is resolved if the token may do so, and lacking that right is no failure", async ({
  buggy,
}) => {
  const github = await startGitHub(
    finds(buggy, BUG, ON_DELETED_LINE, { ...BUG, line: 2, claim: 'A builtin is hidden' }),
  );
  const ids = (await buggy.run(...PR, '--post')).findings.map(({ id }) => id);
  for (const [index, who] of (['bot', 'me'] as const).entries()) {
    await github.push({ 'users.py': `def find_user(id):\n    return db.require(id, ${index})\n` });
    buggy.reviewers([], () => reply([], { rulings: [{ id: ids[index], result: 'fixed', reason: 'It raises.' }] }));
    const report = await buggy.report(['run', ...PR, '--post'], { env: github.loginOf(who) });
    expect(report.posted?.outcome).toBe('posted');
    expect(report.warnings.filter((warning) => !warning.includes('no reviewer said'))).toEqual([]);
  }
  expect((await github.posted()).replies).toHaveLength(2);
  expect(github.resolved).toEqual([github.inline.find(({ body }) => body.includes(ids[1] ?? '?'))?.id]);
});

test("a stacked pull request takes its config from the trunk, not from its parent's branch", async ({ buggy }) => {
  buggy.git('checkout', '-q', '-b', 'parent', 'main');
  const parent = buggy.commit({ '.adversarial-review.yaml': 'exclude: ["users.py"]\n' });
  buggy.git('rebase', '-q', 'parent', 'feature');
  const github = await startGitHub(finds(buggy, BUG));
  buggy.git('push', '-q', github.remote, 'parent');
  github.base = { ref: 'parent', sha: parent };
  expect(await buggy.run(...PR)).toMatchObject({ verdict: 'request_changes', files: ['users.py'] });
  await github.pushToTrunk({ '.adversarial-review.yaml': 'exclude: ["*.py"]\n' });
  expect((await buggy.run(...PR)).coverage).toMatchObject([{ omitted: expect.stringContaining('excluded') }]);
});

test('records that cannot be read are a gap, unless --no-track is passed', async ({ buggy }) => {
  const { server } = await startGitHub(finds(buggy));
  server.intercept = ({ url }) => (url.pathname.endsWith('/comments') ? [403, { message: 'Not for you' }] : undefined);
  const gate = ['run', ...PR, '--fail-on', 'high'];
  expect(await buggy.cli(gate)).toMatchObject({ exitCode: 3, stdout: expect.stringContaining('Not for you') });
  expect((await buggy.cli([...gate, '--no-track'])).exitCode).toBe(0);
  expect((await buggy.cli(['show', '--post', '--fail-on', 'high'])).exitCode).toBe(3);
});

test('`merge --post` counts what is open on the pull request, and what was dismissed since the review', async ({
  buggy,
}) => {
  const github = await startGitHub(finds(buggy, BUG));
  const { id = '' } = (await buggy.run(...PR, '--post')).findings[0] ?? {};
  const missed = saved(buggy, await finds(buggy).run(...PR, '--no-track'));
  const gate = async () => (await buggy.cli(['merge', missed, '--post', '--fail-on', 'high'])).exitCode;
  expect(await gate()).toBe(1);
  await github.say('writer', '/dismiss It is on purpose', id);
  expect(await gate()).toBe(0);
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
  reviews.push({ id: 0, body: '', state: 'PENDING', user: { login: 'me', type: 'User' } });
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

test('a post whose connection drops halfway is finished by the next, which repeats nothing', async ({ buggy }) => {
  const github = await startGitHub(finds(buggy, BUG));
  github.server.intercept = ({ method }) => (method === 'POST' ? DROP : undefined);
  expect((await buggy.run(...PR, '--post')).posted?.outcome).toBe('failed');
  github.server.intercept = () => undefined;
  expect((await buggy.run(...PR, '--post')).posted?.outcome).toBe('posted');
  expect(await github.posted()).toMatchObject({ summaries: { length: 1 }, comments: { length: 1 }, replies: [] });
});

test("in an Enterprise clone, the host is the remote's and not gh's default", async ({ buggy }) => {
  const { reviews } = await startGitHub(finds(buggy, BUG));
  const hosts = '{ github.com: { oauth_token: dummy }, "github.localhost": { oauth_token: dummy } }\n';
  buggy
    .write({ '.config/gh/hosts.yml': hosts }, buggy.home)
    .git('remote', 'set-url', 'origin', 'git@github.localhost:o/r.git');
  const { change } = await buggy.report(['run', ...PR, '--post'], { env: { GH_HOST: undefined, GH_TOKEN: undefined } });
  expect(change?.pull_request).toEqual({ forge: 'github', host: 'github.localhost', repo: 'o/r', number: 7 });
  expect(reviews).toHaveLength(1);
});

test("a fork's draft names the branch with its owner", async ({ box }) => {
  box.git('remote', 'add', 'origin', 'git@github.com:me/r.git');
  box.executable('gh', 'echo "$@" >&2; exit 1');
  const draft = { cwd: box.repo, branch: 'topic', base: undefined, title: '', body: '' };
  await expect(withContext({ env: box.env }, (context) => openDraft(draft, context))).rejects.toThrow(
    '--head me:topic',
  );
});
