import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { openDraft } from '../../src/forge/open.ts';
import { withContext } from '../../src/platform/context.ts';
import { BUG, test } from '../support/fixtures.ts';
import { buildUpToPublishing } from './support/build.ts';
import { finds, ON_DELETED_LINE } from './support/findings.ts';
import { GITLAB_TOKEN, startGitLab } from './support/gitlab.ts';
import { DROP, serve } from './support/server.ts';

const PR = ['--target', 'pr:7'];

test("a refused thread goes in the note, a limit is waited out, and GitLab's own notes are no records", async ({
  buggy,
}) => {
  const { server, notes, posted, deleteSummaries } = await startGitLab(finds(buggy, BUG, ON_DELETED_LINE));
  let limited = 0;
  server.intercept = ({ body }) => {
    if (body.includes('"old_line"')) return [400, { message: { position: ['is incomplete'] } }];
    return body.includes('"new_line"') && limited++ === 0 ? [429, 'Retry later', { 'retry-after': '0' }] : undefined;
  };
  await buggy.run(...PR, '--post');
  expect(await posted()).toMatchObject({ comments: [{ line: 3 }], bodies: [expect.stringContaining('dead code')] });

  const [thread] = notes.splice(0, 1);
  const copies = Array.from({ length: 100 }, (_, index) => ({
    ...thread,
    discussion: `${index}`,
    position: undefined,
    system: true,
  }));
  notes.unshift(...(copies as typeof notes));
  await deleteSummaries();
  await buggy.run(...PR, '--post');
  expect(notes.filter(({ system }) => !system).map(({ position }) => position?.new_line)).toEqual([
    undefined,
    3,
    undefined,
  ]);
});

test('a post whose connection drops after one thread is finished by the next', async ({ buggy }) => {
  const { server, posted } = await startGitLab(finds(buggy, BUG, ON_DELETED_LINE));
  server.intercept = ({ method, url }) =>
    method === 'POST' && url.pathname.endsWith('/discussions') ? DROP : undefined;
  expect((await buggy.run(...PR, '--post')).posted?.outcome).toBe('failed');
  server.intercept = () => undefined;
  await buggy.run(...PR, '--post');
  expect(await posted()).toMatchObject({ summaries: { length: 1 }, comments: { length: 2 } });
});

test('a glab that would pass the token on to another host is refused before it is used', async ({ buggy }) => {
  const { server } = await startGitLab(buggy);
  rmSync(join(buggy.bin, 'glab'));
  expect(await buggy.executable('glab', 'echo "Current glab version: 1.53.0"').refusal(['run', ...PR])).toMatch(
    /glab 1.53.0 can send your token.*install 1/,
  );
  expect(server.requests).toEqual([]);
});

test('failures give their reason and their fix', async ({ buggy }) => {
  const { server } = await startGitLab(finds(buggy));
  expect(await buggy.refusal(['run', ...PR], { env: { GITLAB_TOKEN: undefined } })).toMatch(/glab auth login/);
  server.intercept = ({ method, url }) =>
    method === 'POST' && url.pathname.endsWith('/notes')
      ? [403, { error: 'insufficient_scope', error_description: 'It needs more' }]
      : undefined;
  expect((await buggy.run(...PR, '--post')).warnings).toEqual([
    expect.stringMatching(/insufficient_scope: It needs more.*scope api/),
  ]);
  server.intercept = ({ url }) => (url.pathname.endsWith('/7') ? [200, { web_url: '', diff_refs: null }] : undefined);
  expect(await buggy.refusal(['run', ...PR])).toMatch(/no diff of merge request 7 yet/);
});

test('a clone URL on another host gets no token', async ({ buggy }) => {
  const { server, repo } = await startGitLab(buggy);
  const other = await serve(() => [401, '', { 'www-authenticate': 'Basic realm="other"' }]);
  const project = { path_with_namespace: repo, http_url_to_repo: `${other.url}/r.git` };
  server.intercept = ({ url }) => (url.pathname.endsWith('project') ? [200, project] : undefined);
  expect(await buggy.refusal(['run', ...PR])).toMatch(/cannot fetch/);
  expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
});

test('a merge request whose ref was deleted is fetched by its commit', async ({ buggy }) => {
  const { remote, head } = await startGitLab(finds(buggy));
  buggy.git('-C', remote, 'update-ref', 'refs/keep-around/head', head);
  buggy.git('-C', remote, 'update-ref', '-d', 'refs/merge-requests/7/head');
  expect((await buggy.run(...PR)).files).toEqual(['users.py']);
});

test('`build` opens one draft, whose description runs no command', async ({ buggy }) => {
  const { opened, page, remote } = await startGitLab(buggy);
  buggy.git('remote', 'set-url', '--push', 'origin', remote);
  const { pull_request, branch } = await (await buildUpToPublishing(buggy))();
  const again = { cwd: buggy.repo, branch, base: 'main', title: '', body: '' };
  expect([pull_request, await withContext({ env: buggy.env }, (context) => openDraft(again, context))]).toEqual([
    page,
    page,
  ]);
  expect(opened).toMatchObject([
    {
      title: 'Draft: Add a greeting',
      source_branch: branch,
      target_branch: 'main',
      description: expect.stringContaining('/\u200Bmerge'),
    },
  ]);
});

test.runIf(process.env.REAL)(
  "glab's stored login is enough, and follows no redirect to another host",
  async ({ buggy }) => {
    const { server, host } = await startGitLab(finds(buggy));
    const env = { GITLAB_HOST: undefined, GITLAB_TOKEN: undefined };
    const config = `hosts:\n  "${host}":\n    token: ${GITLAB_TOKEN}\n    api_protocol: http\n`;
    await buggy
      .write({ '.config/glab-cli/config.yml': config }, buggy.home)
      .exec('chmod', ['600', `${buggy.home}/.config/glab-cli/config.yml`]);
    expect((await buggy.report(['run', ...PR, '--post'], { env })).posted?.outcome).toBe('posted');

    const other = await serve(() => [404, {}]);
    server.intercept = () => [302, '', { location: other.url.replace('127.0.0.1', 'localhost') }];
    await buggy.refusal(['run', ...PR], { env });
    expect(other.requests).toHaveLength(1);
    expect(JSON.stringify(other.requests)).not.toContain(GITLAB_TOKEN);
  },
);
