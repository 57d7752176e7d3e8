import { expect } from 'vitest';
import { previewPost } from '../../src/cli/post.ts';
import { Terminal } from '../../src/cli/terminal.ts';
import { fingerprintOf } from '../../src/findings/recognise.ts';
import { pullRequestName } from '../../src/forge/index.ts';
import { withContext } from '../../src/platform/context.ts';
import { finds, ON_DELETED_LINE, postSaved } from '../forge/support/findings.ts';
import { reply } from '../support/box.ts';
import { BUG, TOKEN, test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';

const PR = ['--target', 'pr:7'];
const ELSEWHERE = { severity: 'low', file: '', claim: `The deploy token ${TOKEN} is mentioned, @octocat` };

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
  await buggy
    .reviewers([], () =>
      reply([{ ...BUG, claim: 'A missing user does not raise UserNotFound any more' }, ON_DELETED_LINE]),
    )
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

test('on a 422 everything goes in the body, within its limit, and the next post has the rest', async ({ buggy }) => {
  const many = Array.from({ length: 30 }, (_, index) => ({
    ...BUG,
    claim: `Problem ${index}`,
    evidence: 'x'.repeat(3000),
  }));
  const { server, reviews } = await startGitHub(finds(buggy, ...many));
  server.intercept = ({ body }) => (body.includes('"path"') ? [422, { message: 'Unprocessable Entity' }] : undefined);
  await buggy.run(...PR, '--post');
  expect(reviews).toMatchObject([{ body: expect.stringMatching(/Problem 0[^]*more findings did not fit/) }]);
  await buggy.run(...PR, '--post');
  expect(reviews.flatMap(({ body }) => body.match(/Problem \d+/g))).toHaveLength(30);
});

test('a suggestion spans its lines, and without the diff the findings go in the body', async ({ buggy }) => {
  const quote = 'user = db.get(id)\n    return user or default';
  const { server, reviews } = await startGitHub(finds(buggy, { ...BUG, quote, suggestion: 'return db.require(id)' }));
  await buggy.run(...PR, '--post');
  expect(reviews.pop()?.comments).toMatchObject([{ start_line: 2, start_side: 'RIGHT', line: 3, side: 'RIGHT' }]);
  server.intercept = ({ url }) => (url.pathname.endsWith('/files') ? [422, { message: 'Too large' }] : undefined);
  expect((await buggy.cli(['run', ...PR, '--post'])).stderr).toMatch(/posted 1 finding \(none inline: .*Too large/);
  expect(reviews).toMatchObject([{ comments: [], body: expect.stringContaining('no longer raises') }]);
});

test("an earlier release's report still posts to gh's default host, and its ledger keeps its name", async ({
  buggy,
}) => {
  const { reviews } = await startGitHub(finds(buggy, BUG));
  const report = await buggy.run(...PR);
  const earlier = { host: null, repo: 'o/r', number: 7 };
  expect(pullRequestName(report.change?.pull_request ?? { ...earlier, number: 0 })).toBe('o/r#7');
  await postSaved(buggy, { ...report, change: report.change && { ...report.change, pull_request: earlier } });
  expect(reviews).toMatchObject([{ comments: [{ line: 3 }] }]);
});

test("an earlier release's marker still keeps its finding from being posted again", async ({ buggy }) => {
  const { reviews, user } = await startGitHub(finds(buggy, BUG));
  const report = await buggy.run(...PR);
  const marker = JSON.stringify({ version: 1, summary: '', findings: report.findings.map(fingerprintOf) });
  reviews.push({ user, body: `Text\n\n<!-- adversarial-review ${Buffer.from(marker).toString('base64')} -->` });
  await postSaved(buggy, report);
  expect(reviews[1]).toMatchObject({ comments: [], body: expect.stringContaining('still stands') });
});

test('a preview has the very texts that are then posted, and posts nothing', async ({ buggy }) => {
  const { server, posted, page } = await startGitHub(finds(buggy, BUG, ON_DELETED_LINE, ELSEWHERE));
  const report = await buggy.run(...PR);
  const more = { signal: new AbortController().signal, terminal: new Terminal(process) };
  const preview = () =>
    withContext({ env: buggy.env }, (context) => previewPost(report, { repoDir: buggy.repo }, { ...context, ...more }));
  const text = await preview();
  expect(server.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

  await postSaved(buggy, report);
  const { bodies, comments } = await posted();
  const sections = comments.map(
    ({ line, body }) => `==== Comment on users.py, ${line < 0 ? 'deleted ' : ''}line ${Math.abs(line)}\n\n${body}\n`,
  );
  expect(text).toBe([`==== Review on ${page}\n\n${bodies[0]}\n`, ...sections].join('\n'));
  expect(await preview()).toMatch(/^Nothing new to post/);
});
