// The rules of posting that need no forge: what is called fixed, which suggestions are offered, and what is disarmed.
import { expect, test } from 'vitest';
import type { Finding, Report, SetAside } from '../../schemas/report.ts';
import { splitDiff } from '../../src/forge/gitea/split-diff.ts';
import { gitlab } from '../../src/forge/gitlab/gitlab.ts';
import { writeBody } from '../../src/report/post/body.ts';
import { writeFinding } from '../../src/report/post/comment.ts';
import { numberLines } from '../../src/report/post/diff-lines.ts';
import { disarm } from '../../src/report/post/disarm.ts';
import { compareWithPosted } from '../../src/report/post/earlier.ts';
import { AFTER, BUG } from '../support/fixtures.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';

const added = (text: string, path = 'users.py') => {
  const lines = text.trimEnd().split('\n');
  const patch = `@@ -0,0 +1,${lines.length} @@\n${lines.map((line) => `+${line}`).join('\n')}`;
  return numberLines([{ path, oldPath: path, patch }]);
};

const first = await reviewAdded({ 'users.py': AFTER }, {}, () => replyText([BUG]));
const finding = first.findings[0] as Finding;
const markers = [{ version: 1 as const, summary: '', findings: [writeFinding(finding, added(AFTER), gitlab).record] }];

const MENDED = added(AFTER.replace('user or default', 'require(user)'));
const change = { base: 'a', head: 'b', digest: '', added: 3, removed: 0 };
const clean: Report = { ...first, change, findings: [] };
const setAside = (why: SetAside['why']) => [{ ...finding, why, reason: 'A private note' }];
const fixedBy = (report: Report, diff = MENDED) => compareWithPosted(report, markers, { head: 'b', diff }).fixed.length;

test('a finding is fixed if its code changed and a whole review is silent, or if the ledger says so', () => {
  expect(fixedBy(clean)).toBe(1);
  expect(fixedBy({ ...clean, coverage: [] }, [])).toBe(1);
  expect(fixedBy({ ...clean, complete: false, set_aside: setAside('fixed') }, added(AFTER))).toBe(1);
});

test.for<[string, Partial<Report>]>([
  ['findings were left out', { left_out: 1 }],
  ['findings were left out, whatever the ledger says', { left_out: 1, set_aside: setAside('fixed') }],
  ['the review is incomplete, as one shard is', { complete: false }],
  ['it is partial', { change: { ...change, paths: ['users.py'] } }],
  ['it is of the new commits only', { change: { ...change, since: 'c' } }],
  ['it is of an earlier commit', { change: { ...change, head: 'c' } }],
  ['the file was excluded', { coverage: first.coverage.map((entry) => ({ ...entry, omitted: 'excluded' })) }],
  ['the finding was dismissed', { set_aside: setAside('dismissed') }],
  ['it was refuted', { set_aside: setAside('refuted') }],
])('nothing is called fixed if %s', ([, differences]) => {
  const report = { ...clean, ...differences };
  const comparison = compareWithPosted(report, markers, { head: 'b', diff: MENDED });
  expect(comparison.fixed).toEqual([]);
  const { text } = writeBody({ report, comparison, findings: [], head: 'b', summary: '' }, 60_000);
  expect(text).not.toMatch(/Fixed since|fixed:|dismissed.*private note/);
});

test('nothing is called fixed if its code is the same, only moved, or is not shown by the forge', () => {
  const edited = `${AFTER}\n\n\n\nfar = 1\n`;
  const posted = [
    {
      ...markers[0],
      version: 1 as const,
      summary: '',
      findings: [writeFinding(finding, added(edited), gitlab).record],
    },
  ];
  const diff = added(edited.replace('far = 1', 'far = 2'));
  expect(compareWithPosted(clean, posted, { head: 'b', diff })).toMatchObject({ fixed: [], unmentioned: 1 });
  expect(fixedBy({ ...clean, coverage: [] }, added(AFTER, 'moved.py'))).toBe(0);
  expect(fixedBy(clean, numberLines([{ path: 'users.py', oldPath: 'users.py', patch: '' }]))).toBe(0);
  expect(fixedBy(clean, [])).toBe(0);
  expect(compareWithPosted(clean, markers, { head: 'b', diff: undefined }).fixed).toEqual([]);
});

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
  const { inline } = writeFinding({ ...finding, suggestion: { ...suggestion, ...differences } }, added(AFTER), gitlab);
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
])('a finding with %j has no place in the diff', (differences) =>
  expect(writeFinding({ ...finding, ...differences }, added(AFTER), gitlab).inline).toBeUndefined(),
);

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
