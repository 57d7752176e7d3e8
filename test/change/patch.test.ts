import { join } from 'node:path';
import { expect } from 'vitest';
import { readPatch } from '../../src/change/patch-files.ts';
import { reply } from '../support/box.ts';
import { AFTER, BEFORE, BUG, block, savedForms, test } from '../support/fixtures.ts';
import { filesOfPatch, replyText } from '../support/in-memory.ts';
import { reviewLoaded, reviewScripted } from '../support/library.ts';

const PLAIN_DIFF = `--- users.py.orig\t2026-01-01 00:00:00\n+++ users.py\t2026-01-01 00:00:01\n@@ -2,4 +2,2 @@\n     user = db.get(id)\n-    if user is None:\n-        raise UserNotFound(id)\n-    return user\n+    return user or default\n`;

test('reads the output of git diff on stdin, applied or not', async ({ buggy }) => {
  const input = `${buggy.reviewers(['claude'], () => reply([BUG])).git('diff', 'main')}\n`;
  const expected = { files: ['users.py'], warnings: [], findings: [{ location: 'changed', line: 3 }] };
  expect(await buggy.report(['run', '--target', 'diff:-'], { input })).toMatchObject(expected);
  buggy.git('checkout', '-q', 'main');
  expect(await reviewScripted(buggy, { diff: input, reviewers: ['codex'] }, () => replyText([BUG]))).toMatchObject(
    expected,
  );
});

test.for([
  ['diff', '--no-prefix', 'main'],
  ['format-patch', '--stdout', 'main'],
])('the output of git %s %s reads as that of git diff', (command, { buggy }) => {
  const filesOf = (args: string[]) =>
    filesOfPatch(`${buggy.git(...args)}\n`).map(({ path, oldPath, status, unread, hunks }) => ({
      path,
      oldPath,
      status,
      unread,
      hunks,
    }));
  expect(filesOf(command)).toEqual(filesOf(['diff', 'main']));
});

test('outside git, only the files that a patch touches are copied', async ({ box }) => {
  const repoDir = join(box.root, 'plain');
  box.write({ 'users.py': BEFORE, 'private.txt': 'mine', 'p.diff': PLAIN_DIFF }, repoDir);
  expect((await reviewScripted(box, { target: `diff:${repoDir}/p.diff`, repoDir })).tree).toEqual({
    'users.py': AFTER,
  });
});

test('a patch cannot pull in a file from outside, or an ignored one', async ({ buggy }) => {
  let tree = {};
  buggy.commit({ '.gitignore': 'key\n' });
  buggy.write({ key: 'known\nSECRET\n', '../outside': 'known\nSECRET\n' });
  const input = ['key', '../outside', join(buggy.root, 'outside')]
    .map((path) => `--- ${path}\n+++ ${path}\n@@ -1 +1,2 @@\n+x\n known\n`)
    .join('');
  const { warnings } = await reviewScripted(buggy, { diff: input }, (_, folder) => {
    tree = buggy.contents(join(folder, '..'));
    return replyText();
  });
  expect(JSON.stringify(tree)).toContain('find_user');
  expect(JSON.stringify(tree)).not.toContain('SECRET');
  expect(warnings[0]).toMatch(/does not apply/);
});

test('a patch and a body read the same however they were saved', async ({ box }) => {
  const [patches, bodies] = [savedForms(PLAIN_DIFF), savedForms('Café\nsecond line\n')];
  const options = { repoDir: box.root, target: `diff:${box.temp}/p`, bodyFile: `${box.temp}/b` };
  const briefs: string[] = [];
  for (const [form, patch] of Object.entries(patches)) {
    briefs.push((await reviewLoaded(box.write({ p: patch, b: bodies[form] ?? '' }, box.temp), options)).brief);
    expect(briefs.at(-1), form).toBe(briefs[0]);
  }
  expect(block(briefs[0], 'BODY')).toBe('Café\nsecond line');
});

test.for([
  ['prose', 'Dear reviewer,\n', /not a patch/],
  ['a patch cut before its hunk', 'diff --git a/a b/a\n--- a/a\n+++ b/a\n', /cut off/],
  ['a cut-off patch', PLAIN_DIFF.slice(0, -60), /cut off/],
] as const)('%s is refused', async ([, input, message], { buggy }) => {
  expect(await buggy.refusal(['run', '--target', 'diff:-'], { input })).toMatch(message);
});

test('a patch does not expose unrelated uncommitted edits', async ({ buggy }) => {
  buggy.git('checkout', '-q', 'main');
  const { tree } = await reviewScripted(buggy.write({ 'users.py': `${BEFORE}PRIVATE\n` }), { diff: PLAIN_DIFF });
  expect(tree).toEqual({ 'users.py': AFTER });
});

test('code that a patch calls binary is a gap', async ({ box }) => {
  const input = 'diff --git a/a.py b/a.py\nBinary files a/a.py and b/a.py differ\n';
  expect((await reviewLoaded(box, { diff: input, repoDir: box.root })).gaps).toEqual([
    expect.stringMatching(/--text.*a\.py/),
  ]);
});

test.for([{}, { '.adversarial-review.yaml': 'reviewers: [codex]\n' }] as Record<string, string>[])(
  'a patch does not configure its own review, with the base %j',
  async (base, { box }) => {
    box
      .branch({ x: '', ...base }, { '.adversarial-review.yaml': 'exclude: ["*"]\n' })
      .userConfig('reviewers: [codex, grok]');
    const { coverage } = await reviewLoaded(box, { diff: `${box.git('diff', 'main')}\n` });
    expect(coverage).toMatchObject([
      { omitted: null, reviewers: Object.keys(base).length > 0 ? ['codex'] : ['codex', 'grok'] },
    ]);
  },
);

const summarise = (patch: string) =>
  readPatch(patch).map(({ path, oldPath, status, binary }) => [status, oldPath, path, binary]);

test('git gives the same files whatever its prefixes', async ({ box }) => {
  box.branch({ 'src/a b.py': 'x\n', 'old.py': AFTER, 'gone.txt': '' }, {});
  box
    .write({
      'src/a b.py': 'y\n',
      'src/empty.py': '',
      'a/logo.png': Buffer.from([0, 1]),
      'old.py': null,
      'b/new.py': AFTER,
    })
    .git('add', '-A');
  const withSetting = (setting: string) => summarise(`${box.git('-c', setting, 'diff', '--cached')}\n`);
  const expected = withSetting('diff.noprefix=false');
  expect(expected.map(([, , path]) => path)).toEqual(['a/logo.png', 'b/new.py', 'src/a b.py', 'src/empty.py']);
  expect([withSetting('diff.noprefix=true'), withSetting('diff.mnemonicPrefix=true')]).toEqual([expected, expected]);
});

test('the folders that were compared are no part of a path', async ({ box }) => {
  box.write({ 'old/a.py': 'x\n', 'new/a.py': 'y\n', 'new/b.py': 'z\n', 'old/c.py': 'w\n' });
  const { stdout } = await box.exec('git', ['diff', '--no-index', 'old', 'new']);
  expect(summarise(`${stdout}\n`)).toEqual([
    ['modified', 'a.py', 'a.py', false],
    ['added', 'b.py', 'b.py', false],
    ['deleted', 'c.py', 'c.py', false],
  ]);
});

test("Subversion's nonexistent file was added", () => {
  const patch = `Index: a.py\n${'='.repeat(67)}\n--- a.py\t(nonexistent)\n+++ a.py\t(working copy)\n@@ -0,0 +1 @@\n+x\n`;
  expect(summarise(patch)).toEqual([['added', 'a.py', 'a.py', false]]);
});

test('a diff in another form is refused by its name, with the fix', async ({ buggy }) => {
  const context = '*** a.py\t2026-01-01\n--- a.py\t2026-01-01\n***************\n*** 1 ****\n! x\n--- 1 ----\n! y\n';
  expect(() => readPatch(context)).toThrow(/context diff.*diff -u/);
  expect(() => readPatch(buggy.git('diff', '--color', 'main'))).toThrow(/coloured.*--no-color/);
  expect(() => readPatch(buggy.git('diff', '--word-diff', 'main'))).toThrow(/word diff.*without --word-diff/);
});

test("git's summaries of a diff are no unread files", ({ buggy }) => {
  const patch = buggy.git('diff', '--raw', '--numstat', '--stat', '--summary', '-p', 'main');
  expect(summarise(`${patch}\n`)).toEqual([['modified', 'users.py', 'users.py', false]]);
});

test('spaces that an editor adds to a header are no part of a name', () => {
  expect(summarise('--- a/a.py  \n+++ b/a.py  \n@@ -1 +1 @@\n-x\n+y\n')).toEqual([['modified', 'a.py', 'a.py', false]]);
});

test('a patch may swap a file and a folder, applied or not', async ({ box }) => {
  box.branch({ 'folder/a': 'x\n', file: 'y\n' }, {}).git('rm', '-rq', 'folder', 'file');
  box.commit({ folder: 'one\n', 'file/b': 'two\n' });
  const input = `${box.git('diff', 'main')}\n`;
  for (const branch of ['feature', 'main']) {
    box.git('checkout', '-q', branch);
    expect(await reviewScripted(box, { diff: input })).toMatchObject({ verdict: 'approve' });
  }
});
