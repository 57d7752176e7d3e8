// Every changed path ends as read, excluded, harmless or unread, and an unread one rules out approval.
import { chmodSync, mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import type { ReviewOptions } from '../../src/request.ts';
import type { TestBox } from '../support/box.ts';
import { AFTER, block, lines, test } from '../support/fixtures.ts';
import { adding, reviewLoaded, reviewScripted } from '../support/library.ts';

/** The verdict, and what became of each path. */
const outcomeOf = ({ verdict, coverage }: Report) => [
  verdict,
  Object.fromEntries(coverage.map(({ file, omission }) => [file, omission ?? 'read'])),
];

async function account(box: TestBox, options?: ReviewOptions) {
  return outcomeOf(await reviewLoaded(box, options));
}

const WORKTREE = { target: 'worktree', base: 'HEAD' };
const PNG = Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex');
const ELF = Buffer.from('7f454c460201010000000000', 'hex');

test('an edit outside a sparse checkout is read, and a missing file there is no deletion', async ({ buggy }) => {
  buggy.commit({ 'far/a.py': 'x\n', 'far/b.py': 'x\n' });
  buggy.git('sparse-checkout', 'set', 'near');
  expect(await account(buggy.write({ 'far/a.py': 'y\n' }), WORKTREE)).toEqual(['approve', { 'far/a.py': 'read' }]);
});

test('an edit that git is told to ignore is named, and not sent', async ({ buggy }) => {
  buggy.git('update-index', '--assume-unchanged', 'users.py');
  buggy.write({ 'users.py': 'PRIVATE\n', 'a.py': 'x\n' });
  const seen = await reviewScripted(buggy, WORKTREE);
  expect(outcomeOf(seen)).toEqual(['inconclusive', { 'a.py': 'read', 'users.py': 'hidden_edit' }]);
  expect(seen.brief).not.toContain('PRIVATE');
  expect((await account(buggy.write({ 'users.py': null }), WORKTREE))[0]).toBe('inconclusive');
});

// Root can read everything.
test.skipIf(process.getuid?.() === 0)('a file or folder that cannot be read is unread', async ({ buggy }) => {
  buggy.write({ 'a.py': 'x\n', 'closed.py': 'x\n', 'closed/b.py': 'x\n' });
  for (const path of ['closed.py', 'closed']) chmodSync(join(buggy.repo, path), 0);
  const result = await account(buggy, WORKTREE).finally(() => chmodSync(join(buggy.repo, 'closed'), 0o700));
  expect(result).toEqual(['inconclusive', { 'a.py': 'read', 'closed.py': 'unreadable', closed: 'unreadable' }]);
});

test('a repository inside this one is unread, with or without commits', async ({ buggy }) => {
  buggy.git('clone', '-q', '.', 'cloned');
  buggy.write({ 'fresh/a.py': 'x\n', 'b.py': 'x\n' }).git('init', '-q', 'fresh');
  expect(await account(buggy, WORKTREE)).toEqual([
    'inconclusive',
    { 'b.py': 'read', cloned: 'submodule', fresh: 'submodule' },
  ]);
});

test('only a picture that cannot run is harmless', async ({ box }) => {
  box.branch({ x: '' }, { 'a.py': 'x\n', 'logo.png': PNG });
  expect(await account(box)).toEqual(['approve', { 'a.py': 'read', 'logo.png': 'media' }]);
  box.write({ 'elf.png': ELF, 'run.png': PNG, 'script.png': '#!/bin/sh\n\0\nrm -r /\n', 'lib.so': ELF });
  chmodSync(join(box.repo, 'run.png'), 0o755);
  expect(await account(box, WORKTREE)).toEqual([
    'inconclusive',
    { 'elf.png': 'binary', 'run.png': 'binary', 'script.png': 'read', 'lib.so': 'binary' },
  ]);
});

test('code is read even if its name says that it is generated', async ({ box }) => {
  const code = lines(20, (n) => `check_${n}()`);
  box.branch(
    { 'auth.py': code },
    { 'auth.py': null, 'auth.generated.py': `${code}allow()\n`, 'dist/index.js': lines(20_000, String) },
  );
  expect(await account(box)).toEqual(['approve', { 'auth.generated.py': 'read', 'dist/index.js': 'read' }]);
  expect(await account(box, { briefKb: 15 })).toEqual([
    'inconclusive',
    { 'auth.generated.py': 'read', 'dist/index.js': 'over_budget' },
  ]);
});

test('a script that is replaced by a pointer or a link is unread', async ({ box }) => {
  box.branch(
    { 'a.sh': 'ls\n', 'b.sh': 'pwd\n' },
    { 'a.sh': `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 9\n` },
  );
  rmSync(join(box.repo, 'b.sh'));
  symlinkSync('/tmp/elsewhere', join(box.repo, 'b.sh'));
  box.commit();
  expect(await account(box)).toEqual(['inconclusive', { 'a.sh': 'pointer', 'b.sh': 'pointer' }]);
});

test.for([
  ['Only in new/lib: evil.py', 'lib/evil.py', 'not_in_patch'],
  ['Common subdirectories: old/src and new/src', 'src', 'not_in_patch'],
  ['Binary files old/tool and new/tool differ', 'tool', 'not_in_patch'],
  ['Submodule lib 1234567..89abcde:\n  > Add a hook', 'lib', 'submodule'],
  ['diff -r 1234567 -r 89abcde tool\nBinary file tool has changed', 'tool', 'not_in_patch'],
  ['Index: tool\n===========\nCannot display: file marked as a binary type.', 'tool', 'not_in_patch'],
  ['File old/a is a directory while file new/a is a regular file', 'a', 'not_in_patch'],
  ['Nur in new: evil.py', 'line 6: Nur in new: evil.py', 'not_understood'],
])('%j in a patch is unread', async ([note, path = '', omission], { box }) => {
  const diff = `--- old/a.py\n+++ new/a.py\n@@ -1 +1 @@\n-x\n+y\n${note}\n`;
  expect(await account(box, { diff, repoDir: box.root })).toEqual([
    'inconclusive',
    { 'a.py': 'read', [path]: omission },
  ]);
});

test('with every file excluded, nobody is called', async ({ box }) => {
  const seen = await reviewScripted(box, { ...adding(box), exclude: ['*.py'] });
  expect([outcomeOf(seen), seen.briefs]).toEqual([['nothing_to_review', { 'users.py': 'excluded' }], []]);
});

test('a temp folder inside the repository is not part of the change', async ({ buggy }) => {
  const TMPDIR = join(buggy.repo, 'tmp');
  mkdirSync(TMPDIR);
  expect(await account(buggy.write({ 'a.py': 'x\n' }), { ...WORKTREE, env: { TMPDIR } })).toEqual([
    'approve',
    { 'a.py': 'read' },
  ]);
});

test('parentheses in a glob are plain, and a glob that matches nothing warns', async ({ box }) => {
  const patch = adding(box, { 'app/(shop)/a.ts': 'x\n', 'app/shop/a.ts': 'x\n' });
  expect(await account(box, { ...patch, exclude: ['app/(shop)/**'] })).toEqual([
    'approve',
    { 'app/(shop)/a.ts': 'excluded', 'app/shop/a.ts': 'read' },
  ]);
  expect((await reviewLoaded(box, { ...patch, exclude: ['*.cvs'] })).warnings).toEqual([
    expect.stringContaining('*.cvs'),
  ]);
});

test('UTF-16 is read as text, its mark does not hide a shell script, and Latin-1 gets a warning', async ({ box }) => {
  const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const latin1 = (text: string) => Buffer.from(text, 'latin1');
  box.branch(
    { 'a.ps1': utf16('one\n'), 'price.py': latin1('"£"\n') },
    { 'a.ps1': utf16(AFTER), 'price.py': latin1('"¥"\n'), 's.sh': latin1('\xff\xfe\necho HIDDEN1\n\n\0') },
  );
  const { warnings, brief } = await reviewLoaded(box);
  expect(block(brief, 'DIFF')).toContain('-one\n+def find_user');
  expect(brief).toContain('+echo HIDDEN1');
  expect(warnings).toEqual([expect.stringMatching(/UTF-8.*price\.py/)]);
});
