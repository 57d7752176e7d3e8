// What is particular to Gitea, on a real one. test/forge/every-forge.test.ts has the rest.
import { afterAll, beforeAll, expect } from 'vitest';
import { openDraft } from '../../src/forge/open.ts';
import { withContext } from '../../src/platform/context.ts';
import { buildUpToPublishing } from '../forge/support/build.ts';
import { finds } from '../forge/support/findings.ts';
import { createGiteaRepo, type GiteaServer, openGiteaPullRequest, startGiteaServer } from '../forge/support/gitea.ts';
import { BUG, test } from '../support/fixtures.ts';

let server: GiteaServer;
beforeAll(async () => void (server = await startGiteaServer()));
afterAll(() => server.stop());

const POST = ['run', '--target', 'pr:1', '--post'];

test("the user's pending review stays private, and a token without a scope is told which", async ({ buggy }) => {
  const { path, listReviews } = await openGiteaPullRequest(finds(buggy, BUG), server);
  const env = { GITEA_TOKEN: await server.createToken('write:repository') };
  expect((await buggy.report(POST, { env })).warnings).toEqual([expect.stringMatching(/required scope.*read:user/)]);

  await server.api(`${path}/reviews`, {
    body: 'Mine',
    comments: [{ path: 'users.py', new_position: 1, body: 'Not yet' }],
  });
  expect((await buggy.report(POST)).warnings).toEqual([expect.stringContaining('you have a pending review')]);
  expect((await listReviews()).at(-1)).toMatchObject({ state: 'PENDING' });
});

test("a token without write:issue still keeps one summary, as a review's text", async ({ buggy }) => {
  const forge = await openGiteaPullRequest(finds(buggy, BUG), server);
  const env = { GITEA_TOKEN: await server.createToken('write:repository,read:user') };
  await buggy.report(POST, { env });
  const head = await forge.push({ 'later.py': 'x\n' });
  expect(await buggy.report(POST, { env })).toMatchObject({ files: ['later.py'], posted: { outcome: 'posted' } });
  expect(await forge.posted()).toMatchObject({ summaries: [expect.stringContaining(head)], comments: { length: 1 } });
});

test("in an organisation, a team's member may dismiss only if the team may write code", async ({ buggy }) => {
  await server.api('orgs', { username: 'shop' });
  const forge = await openGiteaPullRequest(finds(buggy, BUG), server, 'shop');
  for (const [who, code] of [
    ['writer', 'write'],
    ['stranger', 'read'],
  ]) {
    await server.api(`repos/${forge.repo}/collaborators/${who}`, undefined, 'DELETE');
    const team = {
      name: code,
      includes_all_repositories: true,
      units_map: { 'repo.code': code, 'repo.pulls': 'read' },
    };
    const { id } = await server.api<{ id: number }>('orgs/shop/teams', team);
    await server.api(`teams/${id}/members/${who}`, undefined, 'PUT');
  }
  const check = (env = forge.loginOf('bot')) => buggy.report(POST, { env });
  const asOwner = { GITEA_TOKEN: await server.createToken('write:repository,write:issue,read:user,read:organization') };
  const { id } = (await check()).findings[0] ?? {};
  await forge.say('stranger', '/dismiss I say so', id);
  expect((await check(asOwner)).verdict).toBe('request_changes');
  await forge.say('writer', '/dismiss It is on purpose', id);
  expect((await check(asOwner)).verdict).toBe('approve');
  expect((await check()).warnings).toContainEqual(expect.stringContaining('read:organization'));
});

test('--forge or the config stands in for the variable, and a renamed repository is followed', async ({ buggy }) => {
  const { host, repo } = await openGiteaPullRequest(finds(buggy, BUG), server);
  const env = { GITEA_URL: undefined, GITEA_TOKEN: undefined, FORGEJO_TOKEN: server.token };
  expect(await buggy.refusal(POST, { env })).toMatch(/pass --forge/);
  expect((await buggy.report([...POST, '--forge', 'gitea'], { env })).posted?.outcome).toBe('posted');

  await server.api(`repos/${repo}`, { name: 'renamed' }, 'PATCH');
  expect(await buggy.userConfig(`forges: {"${host}": gitea}`).report(POST, { env })).toMatchObject({
    change: { pull_request: { repo: 'tester/renamed' } },
    posted: { outcome: 'nothing_new' },
  });
});

test('`build` opens one draft', async ({ box }) => {
  const repo = await createGiteaRepo(box, server);
  box.commit();
  box.git('push', '-q', 'origin', 'main');
  const publish = await buildUpToPublishing(box);
  const { pull_request, branch } = await publish();
  expect(pull_request).toBe(`${server.url}/${repo}/pulls/1`);
  const again = { cwd: box.repo, branch, base: undefined, title: '', body: '' };
  expect(await withContext({ env: box.env }, (context) => openDraft(again, context))).toBe(pull_request);
  expect(await server.api(`repos/${repo}/pulls`)).toMatchObject([{ draft: true, title: 'WIP: Add a greeting' }]);
});
