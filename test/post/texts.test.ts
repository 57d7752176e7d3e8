// The texts that are posted: which suggestions are offered, what has a place in the diff, and what is disarmed.
import { expect, test } from 'vitest';
import type { Finding } from '../../schemas/report.ts';
import { splitDiff } from '../../src/forge/gitea/split-diff.ts';
import { gitlab } from '../../src/forge/gitlab/gitlab.ts';
import { writeFinding } from '../../src/post/comment.ts';
import { numberLines } from '../../src/post/diff-lines.ts';
import { disarm } from '../../src/post/disarm.ts';
import { AFTER, BUG } from '../support/fixtures.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';

const added = (text: string, path = 'users.py') => {
  const lines = text.trimEnd().split('\n');
  const patch = `@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}`).join('\n')}`;
  return numberLines([{ path, oldPath: path, patch }]);
};

const first = await reviewAdded({ 'users.py': AFTER }, {}, () => replyText([BUG]));
const finding = first.findings[0] as Finding;
const write = (differences: Partial<Finding>) =>
  writeFinding({ ...finding, ...differences }, { sequence: 1, known: [] }, added(AFTER), gitlab);

test.for<[object, boolean]>([
  [{}, true],
  [{ after: '    // A comment, and a/path\r\n    return user' }, true],
  [{ before: '    return other' }, false],
  [{ file: 'other.py' }, false],
  [{ line: 2, before: '    user = db.get(id)' }, false],
  [{ before: '    return user or default\n    more()' }, false],
  ...['/approve', 'x # @some-bot', 'a\n```\nb', 'a\rb', 'a\u202Eb', 'key = "[secret masked]"'].map(
    (after): [object, boolean] => [{ after }, false],
  ),
])('the suggestion %j can be applied with a click: %s', ([differences, isOffered]) => {
  const suggestion = { file: 'users.py', line: 3, before: '    return user or default', after: '    return user' };
  const { inline } = write({ suggestion: { ...suggestion, ...differences } });
  expect([/^```suggestion:-0\+0$/m.test(inline?.body ?? ''), inline?.body.includes('(not tested)')]).toEqual([
    isOffered,
    true,
  ]);
});

test.for([
  { line: 999 },
  { file: 'missing.py' },
  { side: 'old' as const },
  { excerpt: { start: 3, lines: ['other()'] } },
])('a finding with %j has no place in the diff', (differences) => expect(write(differences).inline).toBeUndefined());

test('commands and mentions are broken wherever they stand, and ordinary code is left alone', () => {
  for (const text of ['/approve', '```\n/merge\n```', '\t/lgtm', '> /close', 'then /deploy', 'a@bot', 'see !12']) {
    expect(disarm(text)).toMatch(/[/@!]\u200B[^]*Invisible spaces/);
  }
  const code = '// a comment\n/* another */ a / b, src/a.ts, "/usr/bin", </div>, a != 1';
  expect(disarm(code)).toBe(code);
});

test("Gitea's diff is split into files, whatever their names and lines", () => {
  const diff = [
    'diff --git "a/\\303\\274.txt" "b/\\303\\274.txt"\n--- "a/\\303\\274.txt"\n+++ "b/\\303\\274.txt"\n@@ -1 +1 @@\n--- a\n+++ b',
    'diff --git a/a.png b/a.png\nBinary files a/a.png and b/a.png differ',
    'diff --git a/x y b/x y\n--- a/x y\t\n+++ /dev/null\n@@ -1 +0,0 @@\n-gone\n\\ No newline at end of file\n',
  ].join('\n');
  expect(numberLines(splitDiff(diff)).flatMap(({ hunks }) => hunks.flat())).toMatchObject([
    { path: 'ü.txt', oldLine: 1, newLine: null, text: '-- a' },
    { path: 'ü.txt', oldLine: null, newLine: 1, text: '++ b' },
    { path: 'x y', oldLine: 1, newLine: null, text: 'gone' },
  ]);
});
