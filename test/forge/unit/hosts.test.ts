// Which host and repository a command means, and which host gets a token.
import { expect } from 'vitest';
import { mergeSettings } from '../../../src/config/settings.ts';
import { isPullRequestTarget, type PullRequestFlags, pullRequestName } from '../../../src/forge/index.ts';
import { openTarget } from '../../../src/forge/open.ts';
import { withContext } from '../../../src/platform/context.ts';
import { neededVariables } from '../../../src/reviewers/needed-variables.ts';
import type { TestBox } from '../../support/box.ts';
import { test } from '../../support/fixtures.ts';
import { finds, postSaved } from '../support/findings.ts';
import { serve } from '../support/server.ts';

type Case = PullRequestFlags & { remotes?: Record<string, string>; env?: Record<string, string>; config?: string };

/** The error of looking the pull request up. Here gh and glab fail by printing their host, path and token. */
function lookUp(box: TestBox, { remotes = {}, env, config, ...flags }: Case) {
  box.executable('gh', 'echo "gh $GH_HOST $3 [$GH_ENTERPRISE_TOKEN]" >&2; exit 1');
  box.executable(
    'glab',
    'test $1 = config || test $1 = --version || echo "glab $GITLAB_HOST $3 [$GITLAB_TOKEN]" >&2; exit 1',
  );
  box.executable('ssh', 'test $2 = work && echo hostname github.com');
  if (config) box.userConfig(config);
  for (const [name, url] of Object.entries(remotes)) box.git('remote', 'add', name, url);
  return withContext({ env: { ...box.env, ...env } }, (context) =>
    openTarget({ target: 'pr:7', ...flags }, box.repo, context),
  ).then(String, String);
}

const origin = (url: string) => ({ remotes: { origin: url } });
const TOKENS = { GH_ENTERPRISE_TOKEN: 'secret', GITLAB_TOKEN: 'secret' };
const ELSEWHERE = 'https://other.test/a/b/-/merge_requests/7';

test.for<[string, Case]>([
  ['gh github.com repos/o/r/pulls/7', origin('git@github.com:o/r.git')],
  ['gh github.com repos/o/r.js/pulls/7', origin('https://user:password@GitHub.com/o/r.js/')],
  ['gh github.com repos/o/r/', origin('ssh://git@ssh.github.com:443/o/r.git')],
  ['gh github.com repos/o/r/', origin('work:o/r')],
  ['gh github.com repos/up/r/', { remotes: { origin: 'git@github.com:me/r', upstream: 'git@github.com:up/r' } }],
  ['gh github.com repos/a/b/', { ...origin('git@github.com:o/r'), env: { GH_REPO: 'a/b' } }],
  ['gh github.com repos/a/b/', { repo: 'a/b' }],
  ['gh github.com repos/o/r/', { target: 'https://www.github.com/o/r/pull/7/files#diff' }],
  ['gh ghe.test repos/a/b/pulls/7 [secret]', { repo: 'a/b', env: { ...TOKENS, GH_HOST: 'ghe.test' } }],
  ['gh ghe.test repos/a/b/', { ...origin('git@ghe.test:o/r'), repo: 'a/b', config: 'forges: {ghe.test: github}' }],
  ['gh ghe.test:8443 repos/a/b/pulls/7 [secret]', { repo: 'ghe.test:8443/a/b', forge: 'github', env: TOKENS }],
  ['gh b.test repos/a/b/pulls/7 []', { repo: 'b.test/a/b', forge: 'github', env: { ...TOKENS, GH_HOST: 'a.test' } }],
  ['glab gitlab.com projects/a%2Fb%2Fc [secret]', { ...origin('git@gitlab.com:a/b/c.git'), env: TOKENS }],
  ['glab gitlab.com projects/a%2Fb%2Fc', { repo: 'a/b/c', forge: 'gitlab' }],
  ['glab gitlab.com projects/a%2Fb []', { repo: 'gitlab.com/a/b', env: { ...TOKENS, GITLAB_HOST: 'own.test' } }],
  [
    'glab own.test:8443 projects/a%2Fb',
    { ...origin('ssh://git@own.test:22/a/b'), env: { GITLAB_HOST: 'own.test:8443' } },
  ],
  [
    'glab own.test/lab projects/a%2Fb ',
    { ...origin('https://own.test/lab/a/b'), env: { GITLAB_HOST: 'https://own.test/lab' } },
  ],
  [
    'glab other.test projects/a%2Fb [secret]',
    { target: ELSEWHERE, env: TOKENS, config: 'forges: {other.test: gitlab}' },
  ],
  [
    'other.test is not known as a forge of yours; if you trust it, pass --forge gitlab',
    { target: ELSEWHERE, env: TOKENS },
  ],
  ['gh ghe.test repos/o/r/pulls/7 [secret]', { target: 'https://ghe.test/o/r/pull/7', env: TOKENS }],
  ['gh ghe.test repos/o/r/pulls/7 [secret]', { repo: 'ghe.test/o/r', env: TOKENS }],
  [
    'gh other.test repos/o/r/pulls/7 []',
    { target: 'https://other.test/o/r/pull/7', env: { ...TOKENS, GH_HOST: 'ghe.test' } },
  ],
  ['pass --forge github|gitlab|gitea', { remotes: { origin: 'git@own.test:o/r', mirror: 'git@github.com:o/r' } }],
  ['github.com is taken for github, not gitlab', { target: 'https://github.com/o/r/pull/7', forge: 'gitlab' }],
  ['pass --repo OWNER/NAME', origin('/a/folder')],
  ['pass --repo HOST/OWNER/NAME', { repo: 'o/r', forge: 'gitea' }],
  ['--repo takes OWNER/NAME', { repo: 'o/..' }],
  ['GITEA_URL: give a host or its URL', { repo: 'o/r', env: { GITEA_URL: 'ftp://own.test' } }],
])('%s (%#)', async ([expected, given], { box }) => {
  expect(await lookUp(box, given)).toContain(expected);
});

test("the remote that gh's default was set to comes first", async ({ box }) => {
  box.git('config', 'remote.mine.gh-resolved', 'base');
  box.git('config', 'remote.mine.url', 'git@github.com:me/r');
  expect(await lookUp(box, origin('git@github.com:o/r'))).toContain('repos/me/r/');
});

test('only a number or the URL of a pull request is such a target', () => {
  const others = [
    'pr:',
    'pr:x',
    'branch',
    'https://github.com/o/r',
    'https://a.test/o/../pull/1',
    'https://u@a.test/o/r/pull/1',
  ];
  expect(others.filter(isPullRequestTarget)).toEqual([]);
});

test('a ledger is named as earlier releases named it', () => {
  const pull = { repo: 'O/R', number: 7 };
  const hosts = [
    { host: null },
    { host: 'github.com' },
    { host: 'ghe.test', default_host: true },
    { host: 'ghe.test' },
  ];
  expect(hosts.map((host) => pullRequestName({ ...pull, ...host }))).toEqual([
    'o/r#7',
    'o/r#7',
    'o/r#7',
    'o/r#7 on ghe.test',
  ]);
});

test.for(['github', 'gitlab', 'gitea'] as const)(
  'a %s host that only a saved report names is not called',
  async (forge, { buggy }) => {
    const { host, requests } = await serve(() => [200, {}]);
    const report = await finds(buggy).run();
    for (const cli of ['gh', 'glab']) buggy.executable(cli, `test $1 = config || touch '${buggy.home}/called'`);
    Object.assign(buggy.env, TOKENS, { GITEA_TOKEN: 'secret' });
    const change = report.change && { ...report.change, pull_request: { forge, host, repo: 'o/r', number: 7 } };
    const { warnings } = await postSaved(buggy, { ...report, change }, '--forge', forge);
    expect(warnings).toEqual([expect.stringContaining(`add \`forges: {"${host}": ${forge}}\``)]);
    expect([requests, buggy.contents(buggy.home).called]).toEqual([[], undefined]);
  },
);

test("Gitea's token goes only to a host that the user vouches for, and follows no redirect", async ({ box }) => {
  const other = await serve(() => [200, {}]);
  const { url, requests } = await serve(() => [302, '', { location: other.url }]);
  const target = `${url}/git/o/r/pulls/7`;
  const env = { GITEA_TOKEN: 'one', FORGEJO_TOKEN: 'two' };
  expect(await lookUp(box, { target, env })).toContain(`redirects to ${other.url}, which was not followed`);
  await lookUp(box, { target, env, forge: 'gitea' });
  await lookUp(box, { target, env: { ...env, GITEA_URL: other.url }, forge: 'gitea' });
  await lookUp(box, { target, env: { ...env, FORGEJO_URL: `${url}/git` } });
  expect(requests.map(({ headers }) => headers.authorization)).toEqual([
    undefined,
    'token one',
    'token two',
    'token two',
  ]);
  expect([new Set(requests.map((request) => request.url.pathname)), other.requests]).toEqual([
    new Set(['/git/api/v1/repos/o/r/pulls/7']),
    [],
  ]);
  const refusal = await lookUp(box, { target, env: { GITEA_TOKEN: 'first\nsecond' }, forge: 'gitea' });
  expect(refusal).toBe('UsageError: GITEA_TOKEN is not a token; set it to the token alone');
});

test("an agent is told to pass on each forge's login", () => {
  const logins = ['FORGEJO_TOKEN', 'FORGEJO_URL', 'GH_HOST', 'GITEA_TOKEN', 'GITEA_URL', 'GITLAB_HOST', 'GITLAB_TOKEN'];
  const env = Object.fromEntries([...logins, 'GITLAB_USER_EMAIL'].map((name) => [name, 'x']));
  expect(neededVariables(mergeSettings([], {}), env)).toEqual(logins);
});
