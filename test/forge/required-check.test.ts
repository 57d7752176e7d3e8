// The whole life of a pull request as a required check. Every command has a new home, so only the forge remembers.
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { reply, type TestBox } from '../support/box.ts';
import { rulingOnAll } from '../support/fix.ts';
import { AFTER, BEFORE, BUG, block, test } from '../support/fixtures.ts';
import { finds } from './support/findings.ts';
import { everyForge } from './support/forges.ts';
import type { Account, TestForge } from './support/server.ts';

const FALSE = { severity: 'high', file: 'admin.py', line: 2, claim: 'The table name can be injected', evidence: '' };
const ADMIN = 'def wipe():\n    run("delete from " + TABLE)\n';

function teamOn(box: TestBox, forge: TestForge) {
  const target = ['--target', `pr:${forge.number}`];
  const as = (who: Account, ...args: string[]) =>
    box.cli([...args, ...target], { env: { ...forge.loginOf(who), HOME: mkdtempSync(join(box.root, 'home-')) } });
  /** Returns the exit code and the number of calls too. */
  async function check(who: Account = 'bot', ...flags: string[]) {
    const before = box.calls.length;
    const { exitCode, stdout, stderr } = await as(who, 'run', '--post', '--fail-on', 'high', ...flags);
    if (!stdout) throw new Error(stderr);
    return { ...(JSON.parse(stdout) as Report), exitCode, calls: box.calls.length - before };
  }
  return { as, check };
}

describe.for(everyForge())('%s', ([name, start]) => {
  // In `npm test`, GitHub stands for all of them. With the real CLIs, each forge plays the whole story.
  const testStory = test.skipIf(!process.env.REAL && name !== 'github');

  test('findings are carried, dismissed by a writer, and fixed, and nothing is paid for twice', async ({ buggy }) => {
    buggy.commit({ 'admin.py': ADMIN });
    const forge = await start(finds(buggy, BUG, FALSE));
    const { as, check } = teamOn(buggy, forge);
    const first = await check();
    const [falseId = '', bugId = ''] = first.findings.map(({ id }) => id);
    expect(first).toMatchObject({ exitCode: 1, calls: 1, warnings: [], posted: { outcome: 'posted' } });

    // A colleague's own review misses both, and repeats no thread.
    finds(buggy);
    await forge.say('stranger', '/dismiss I say so', FALSE.claim);
    expect(await check('writer')).toMatchObject({
      exitCode: 1,
      calls: 1,
      findings: { length: 2 },
      warnings: [expect.stringContaining('stranger')],
    });

    await forge.say('writer', '/dismiss TABLE is a constant', FALSE.claim);
    expect(await check()).toMatchObject({ exitCode: 1, calls: 0, findings: [{ id: bugId }] });
    const listed = JSON.parse((await as('writer', 'findings', 'list')).stdout) as unknown;
    expect(listed).toMatchObject({
      findings: [
        { id: bugId, status: 'open' },
        { id: falseId, status: 'dismissed' },
      ],
    });

    const head = await forge.push({ 'users.py': `${BEFORE}# mended\n` });
    buggy.reviewers([], (call) => rulingOnAll(call, 'fixed', [FALSE]));
    expect(await check()).toMatchObject({ exitCode: 0, calls: 1, files: ['users.py'], set_aside: { length: 2 } });
    expect(JSON.stringify(buggy.calls)).not.toMatch(/I say so|is a constant/);

    const { summaries, comments, replies } = await forge.posted();
    expect([
      summaries.length,
      comments.length,
      replies.filter((body) => body.startsWith(`Fixed in ${head}`)).length,
    ]).toEqual([2, 2, 1]);
    expect(summaries[0]).toMatch(
      new RegExp(
        `No objections[^]*Commit ${head} · 1 call[^]*Fixed\n\n.*\\]\\(http.*${bugId}[^]*by writer: TABLE is a constant`,
      ),
    );

    expect((await as('writer', 'findings', 'reopen', falseId, '--share')).stdout).toContain('is open for everyone');
    expect(await check()).toMatchObject({ exitCode: 1, calls: 0, findings: [{ id: falseId }] });
  });

  testStory('silence, a nearby edit, a force-push and a deleted summary lose no finding', async ({ buggy }) => {
    const forge = await start(finds(buggy, BUG));
    const { as, check } = teamOn(buggy, forge);
    const { id = '' } = (await check()).findings[0] ?? {};
    finds(buggy);
    expect(await check()).toMatchObject({ exitCode: 1, calls: 0, posted: { outcome: 'nothing_new' } });
    await forge.push({ 'users.py': AFTER.replace('    return', '    # TODO\n    return') });
    expect(await check()).toMatchObject({ exitCode: 1, findings: [{ id, line: 4, carried: true }] });
    expect(block(buggy.calls.at(-1)?.brief, 'OPEN FINDINGS')).toContain(id);

    buggy.git('rebase', '-q', 'main', 'feature');
    await forge.push({});
    expect(await check()).toMatchObject({ exitCode: 1, calls: 0 });
    await forge.deleteSummaries();
    expect(await check()).toMatchObject({ exitCode: 1, calls: 1 });
    expect(await forge.posted()).toMatchObject({
      summaries: { length: 1 },
      comments: { length: 1 },
      bodies: [],
      replies: [],
    });

    const share = ['findings', 'dismiss', id.slice(0, 4), '--reason', 'On purpose', '--share'];
    expect((await as('stranger', ...share)).stderr).toContain('needs write access');
    expect((await as('writer', ...share)).stdout).toContain('the reason is public');
    expect(await check()).toMatchObject({ exitCode: 0, calls: 0 });
  });

  testStory("the trunk's config can keep the author from closing anything", async ({ buggy }) => {
    const forge = await start(finds(buggy, BUG));
    const { as, check } = teamOn(buggy, forge);
    const { id = '' } = (await check()).findings[0] ?? {};
    await forge.pushToTrunk({ '.adversarial-review.yaml': 'author_may_dismiss: false\n' });
    expect((await as('me', 'findings', 'dismiss', id, '--reason', 'Mine', '--share')).stderr).toContain(
      "trunk's config",
    );
    await forge.say('me', '/dismiss Mine', id);
    await forge.push({ 'users.py': `${AFTER}    pass\n` });
    buggy.reviewers([], (call) => rulingOnAll(call, 'fixed'));
    expect(await check('me')).toMatchObject({
      exitCode: 1,
      warnings: expect.arrayContaining([expect.stringContaining('stay open')]),
    });
    buggy.reviewers([], () => reply());
    expect(await check()).toMatchObject({
      exitCode: 1,
      warnings: expect.arrayContaining([expect.stringContaining("trunk's config")]),
    });
  });

  testStory('two runs at once leave every finding open, and one summary', async ({ buggy }) => {
    buggy.commit({ 'admin.py': ADMIN });
    const forge = await start(buggy.reviewers(['codex', 'grok'], ({ cli }) => reply([cli === 'codex' ? BUG : FALSE])));
    const { check } = teamOn(buggy, forge);
    const raced = await Promise.all(['codex', 'grok'].map((reviewer) => check('bot', '--reviewers', reviewer)));
    expect(raced.map(({ exitCode }) => exitCode)).toEqual([1, 1]);
    buggy.reviewers([], () => reply());
    expect((await check()).findings).toHaveLength(2);
    expect(await forge.posted()).toMatchObject({ summaries: { length: 1 }, comments: { length: 2 } });
  });
});
