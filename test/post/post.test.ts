import { expect } from 'vitest';
import { reportSchema } from '../../schemas/report.ts';
import { previewPost } from '../../src/cli/post.ts';
import { Terminal } from '../../src/cli/terminal.ts';
import { pullRequestName } from '../../src/forge/index.ts';
import { withContext } from '../../src/platform/context.ts';
import reviewsOfVersion1 from '../fixtures/posts-v1/github-reviews.json' with { type: 'json' };
import { finds, ON_DELETED_LINE, postSaved } from '../forge/support/findings.ts';
import { reply } from '../support/box.ts';
import { AFTER, BUG, TOKEN, test } from '../support/fixtures.ts';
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

  finds(buggy, BUG, ON_DELETED_LINE);
  await buggy.run(...PR, '--post', '--full');
  expect(reviews.slice(1)).toMatchObject([{ comments: [{ line: 4, side: 'LEFT' }] }]);
});

test('on a 422 everything goes in the body, within its limit, and the next post has the rest', async ({ buggy }) => {
  const many = Array.from({ length: 20 }, (_, index) => ({
    ...BUG,
    claim: `Problem ${index}`,
    evidence: 'x'.repeat(3000),
  }));
  const { server, reviews } = await startGitHub(finds(buggy, ...many));
  server.intercept = ({ body }) => (body.includes('"path"') ? [422, { message: 'Unprocessable Entity' }] : undefined);
  await buggy.run(...PR, '--post');
  expect(reviews).toMatchObject([{ body: expect.stringMatching(/Problem 0[^]*more findings did not fit/) }]);
  await buggy.run(...PR, '--post');
  expect(reviews.flatMap(({ body }) => body.match(/Problem \d+/g))).toHaveLength(20);
});

test('a suggestion spans its lines, and without the diff the findings go in the body', async ({ buggy }) => {
  const quote = 'user = db.get(id)\n    return user or default';
  const { server, reviews, inline, comments } = await startGitHub(
    finds(buggy, { ...BUG, quote, suggestion: 'return db.require(id)' }),
  );
  await buggy.run(...PR, '--post');
  expect(reviews.pop()?.comments).toMatchObject([{ start_line: 2, start_side: 'RIGHT', line: 3, side: 'RIGHT' }]);
  inline.length = comments.length = 0;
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

test('the records that version 1 posted are still read, and their threads are answered', async ({ box }) => {
  box.branch(
    { 'README.md': 'x\n' },
    { 'users.py': AFTER, 'admin.py': 'def wipe(table):\n    run("delete from " + quote(table))\n' },
  );
  const github = await startGitHub(finds(box, BUG));
  for (const review of reviewsOfVersion1)
    await fetch(`${github.server.url}/repos/o/r/pulls/7/reviews`, { method: 'POST', body: JSON.stringify(review) });
  const { findings } = await box.run(...PR, '--post');
  expect(findings.map(({ id, carried }) => [id, carried])).toEqual([
    ['fabda73bf715', undefined],
    ['0e94a9c9a952', true],
  ]);
  expect(await github.posted()).toMatchObject({
    comments: { length: 2 },
    replies: [],
    summaries: [expect.stringMatching(/Fixed\n\n.*table name/)],
  });

  await github.say('writer', '/dismiss It is on purpose', 'fabda73bf715');
  expect((await box.run(...PR)).set_aside).toMatchObject([{ id: 'fabda73bf715', dismissed_by: 'writer' }]);
});

test('a preview has the very texts that are then posted, and posts nothing', async ({ buggy }) => {
  const { server, posted, page } = await startGitHub(finds(buggy, BUG, ON_DELETED_LINE, ELSEWHERE));
  // Reading a report puts its keys in order, and the hidden records keep that order.
  const report = reportSchema.parse(await buggy.run(...PR));
  const more = { signal: new AbortController().signal, terminal: new Terminal(process) };
  const preview = () =>
    withContext({ env: buggy.env }, (context) => previewPost(report, { repoDir: buggy.repo }, { ...context, ...more }));
  const { text } = await preview();
  expect(server.requests.filter(({ method }) => method !== 'GET')).toEqual([]);

  await postSaved(buggy, report);
  const { summaries, bodies, comments } = await posted();
  const sections = comments.map(
    ({ line, body }) => `==== Comment on users.py, ${line < 0 ? 'deleted ' : ''}line ${Math.abs(line)}\n\n${body}\n`,
  );
  const [threads, summary] = text.split(/\n==== Summary.*\n\n/);
  expect(threads).toBe([`==== Review on ${page}\n\n${bodies[0]}\n`, ...sections].join('\n'));
  expect(summary?.split('<!--')[0]).toBe(summaries[0]?.split('<!--')[0]?.replace(/\[([^\]]*)\]\(http.*?\)/g, '$1'));
  expect((await preview()).text).toMatch(/^Nothing new to post/);
});
