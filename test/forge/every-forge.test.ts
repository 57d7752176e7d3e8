// What has to work alike on every forge. Gitea is a real server, so it takes part only in `test:real`.
import { describe, expect } from 'vitest';
import type { TestBox } from '../support/box.ts';
import { rulingOnAll } from '../support/fix.ts';
import { AFTER, BUG, block, lines, TOKEN, test } from '../support/fixtures.ts';
import { finds, ON_DELETED_LINE, postSaved } from './support/findings.ts';
import { everyForge } from './support/forges.ts';
import type { TestForge } from './support/server.ts';

describe.for(everyForge())('%s', ([name, start]) => {
  // These make no other calls than the rest, so one forge is enough for them in each suite.
  const testOnce = test.skipIf(name !== (process.env.REAL ? 'gitea' : 'github'));
  const review = (box: TestBox, { number }: TestForge, ...flags: string[]) =>
    box.run('--target', `pr:${number}`, ...flags);

  test('a number in a clone and a URL outside one name the same change, and no reviewer gets the token', async ({
    buggy,
  }) => {
    const forge = await start(finds(buggy));
    const { host, repo, number } = forge;
    const { change, files } = await review(buggy, forge);
    expect([files, change?.pull_request]).toMatchObject([['users.py'], { forge: name, host, repo, number }]);
    expect(block(buggy.calls[0]?.brief, 'TITLE')?.toLowerCase()).toBe(`from ${name}`);
    expect(Object.keys(buggy.calls[0]?.env ?? {}).filter((variable) => variable.includes('TOKEN'))).toEqual([]);
    const byUrl = await buggy.report(['run', '--target', `${forge.page}/files`], { cwd: buggy.home });
    expect(byUrl.change?.digest).toBe(change?.digest);
  });

  test("a branch's review is posted on the pull request that has exactly its commits", async ({ buggy }) => {
    const forge = await start(finds(buggy, BUG));
    buggy.git('checkout', '-q', 'feature');
    const { run_id = '' } = await buggy.run();
    expect((await buggy.report(['show', '--post', '--format', 'json'])).posted?.outcome).toBe('posted');
    expect([(await review(buggy, forge)).findings.length, buggy.calls.length]).toEqual([1, 1]);
    await forge.push({ 'later.py': 'x\n' });
    expect(await buggy.refusal(['show', run_id, '--post'])).toContain('no open pull request');
    expect(await buggy.refusal(['show', run_id, '--post', '--target', `pr:${forge.number}`])).toMatch(
      /this review is of .*, but .* has/,
    );
  });

  testOnce('a dismissal on the branch also holds in its later pull request', async ({ buggy }) => {
    const forge = await start(finds(buggy, BUG));
    buggy.git('checkout', '-q', 'feature');
    const id = (await buggy.run()).findings[0]?.id ?? '';
    await buggy.cli(['findings', 'dismiss', id, '--reason', 'On purpose']);
    expect([(await review(buggy, forge)).verdict, (await buggy.run()).verdict]).toEqual(['approve', 'approve']);
  });

  test('a saved review posts only what was chosen and not dismissed, as its dry run showed', async ({ buggy }) => {
    const nit = {
      severity: 'low',
      file: 'users.py',
      line: 2,
      quote: 'user = db.get(id)',
      claim: 'The name hides a builtin',
    };
    const forge = await start(finds(buggy, BUG, nit, { severity: 'medium', claim: 'Nothing is documented' }));
    const [high = '', , low = ''] = (await review(buggy, forge)).findings.map(({ id }) => id);
    await buggy.cli(['findings', 'dismiss', high, '--reason', 'a private remark']);
    const post = ['show', '--only', low, '--post'];
    const { stdout: preview } = await buggy.cli([...post, '--dry-run']);
    expect(await forge.posted()).toMatchObject({ summaries: [], bodies: [], comments: [] });
    expect(await buggy.report([...post, '--format', 'json'])).toMatchObject({
      verdict: 'discuss',
      posted: { outcome: 'posted' },
    });
    const { summaries, comments } = await forge.posted();
    expect(preview).toContain(comments[0]?.body);
    const texts = [...summaries, ...comments.map(({ body }) => body)];
    expect(preview).toContain(summaries[0]?.split('\n')[0]);
    expect(texts.join()).toMatch(/1 finding left out[^]*dismissed 1 finding[^]*hides a builtin/);
    expect(texts.join()).not.toMatch(/UserNotFound|a private remark|Nothing is documented/);
  });

  test('comments stand on added, deleted and unchanged lines of a renamed file, and the rest is in the body', async ({
    box,
  }) => {
    const code = lines(40, (n) => `value_${n} = compute(${n})`);
    const edited = code.replace('value_20 = compute(20)', 'first = load()\nsecond = store()');
    const at = (line: number, quote: string, claim: string) => ({
      severity: 'high',
      file: 'new.py',
      line,
      quote,
      claim,
    });
    const forge = await start(
      finds(
        box.branch({ 'old.py': code }, { 'old.py': null, 'new.py': edited }),
        at(21, 'second = store()', 'Nothing was opened to store into'),
        at(20, 'value_20 = compute(20)', 'A caller imports the removed name'),
        at(24, 'value_23 = compute(23)', 'Runs twice now'),
        at(2, 'value_2 = compute(2)', `Far from the diff lies ${TOKEN}`),
      ),
    );
    const { posted } = await review(box, forge, '--post');
    const { bodies, comments } = await forge.posted();
    expect(comments.map(({ path, line }) => `${path} ${line}`).sort()).toEqual([
      'new.py -20',
      'new.py 21',
      'new.py 24',
    ]);
    expect(bodies).toEqual([expect.stringContaining('Far from the diff')]);
    expect(bodies[0]).not.toContain(TOKEN.slice(4));
    expect(posted).toEqual({ outcome: 'posted', url: expect.stringContaining(`${forge.page}#`) });
    expect((await review(box, forge, '--post')).posted).toEqual({ outcome: 'nothing_new', url: posted?.url });
  });

  testOnce('a saved report gets inline comments only where the diff still shows its code', async ({ buggy }) => {
    const forge = await start(finds(buggy, BUG, ON_DELETED_LINE));
    const report = await review(buggy, forge);
    await forge.push({ 'users.py': AFTER.replace('user or default', 'user') });
    await postSaved(buggy, report);
    expect(await forge.posted()).toMatchObject({
      comments: [{ line: -4 }],
      bodies: [expect.stringMatching(/no longer raises[^]*The newest commit is now/)],
    });
  });

  test.skipIf(process.env.REAL && name !== 'gitea')(
    "a suggestion becomes the forge's own block, and a reviewer's text sets nothing off",
    async ({ buggy }) => {
      const quote = 'user = db.get(id)\n    return user or default';
      const hostile = '/approve\n```\n/merge\n  /deploy now\n@some-bot run\n```';
      const forge = await start(
        finds(
          buggy,
          { ...BUG, quote, suggestion: 'return db.require(id)', evidence: hostile, test: '/close\n@other-bot' },
          { severity: 'low', file: '', claim: '/assign @someone', evidence: hostile },
        ),
      );
      await review(buggy, forge, '--post');
      const { summaries, bodies, comments } = await forge.posted();
      const fence = { github: 'suggestion', gitlab: 'suggestion:-1+0' }[name];
      expect(comments[0]?.body).toContain(
        fence ? `\`\`\`${fence}\n    return db.require(id)\n\`\`\`` : '+     return db.require(id)',
      );
      const everything = [...summaries, ...bodies, ...comments.map(({ body }) => body)].join('\n');
      expect(everything).not.toMatch(/\/(approve|merge|deploy|close|assign)\b|@\w/);
      expect(everything.replaceAll('\u200B', '')).toContain('/close\n@other-bot');
    },
  );

  test('a tracked pull request is sent only its new commits, and all of it after a force push', async ({ buggy }) => {
    const forge = await start(finds(buggy, BUG));
    await review(buggy, forge, '--track');
    await forge.push({ 'later.py': 'x\n' });
    buggy.reviewers([], (call) => rulingOnAll(call, 'still_open'));
    expect(await review(buggy, forge, '--track')).toMatchObject({ files: ['later.py'], findings: [{ state: 'open' }] });
    const { stdout } = await buggy.cli(['findings', 'list', '--target', `pr:${forge.number}`]);
    expect(JSON.parse(stdout)).toMatchObject({ findings: [{ status: 'open' }] });
    buggy.git('branch', '-f', 'feature', 'feature~');
    await forge.push({ 'instead.py': 'x\n' });
    expect((await review(buggy, forge, '--track')).files).toEqual(['instead.py', 'users.py']);
  });
});
