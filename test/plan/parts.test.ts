import { createTwoFilesPatch, parsePatch } from 'diff';
import * as fc from 'fast-check';
import { expect } from 'vitest';
import type { Config } from '../../schemas/config.ts';
import { linesOnSide } from '../../src/change/change.ts';
import { splitIntoParts } from '../../src/plan/parts.ts';
import { failed } from '../../src/reviewers/failure.ts';
import { BUG, block, lines, test } from '../support/fixtures.ts';
import { type FileTexts, filesOfPatch, replyText, reviewAdded } from '../support/in-memory.ts';
import { adding, reviewLoaded, reviewPatch } from '../support/library.ts';
import { seeded } from '../support/seeded.ts';

const kb = (size: number) => lines(size * 50, (n) => `value_${n} = 1`.padEnd(18));
const filesIn = (brief: string) =>
  Array.from(block(brief, 'DIFF')?.matchAll(/^diff --git a\/(\S+)/gm) ?? [], ([, path]) => path);

/** Reviews a change that adds these files, and gives the briefs too. */
async function sent(tree: FileTexts, config: Config) {
  const briefs: string[] = [];
  const report = await reviewAdded(tree, config, ({ brief }) => (briefs.push(brief), replyText()));
  return { report, briefs };
}

test('however a file is cut, every line arrives under its own number, within the room', () => {
  const text = fc.array(
    fc.oneof(
      fc.constantFrom('a', 'b', '', '@é😀'),
      fc.nat(900).map((length) => 'é'.repeat(length)),
    ),
    { maxLength: 80, size: 'max' },
  );
  fc.assert(
    fc.property(text, text, fc.integer({ min: 1000, max: 3000 }), (before, after, room) => {
      const files = filesOfPatch(
        createTwoFilesPatch('a/f', 'b/f', `${before.join('\n')}\n`, `${after.join('\n')}\nend\n`),
      );
      const { parts } = splitIntoParts(files, room, 1000);
      for (const part of parts) expect(Buffer.byteLength(part)).toBeLessThanOrEqual(room);
      for (const side of ['old', 'new'] as const) {
        const arrived = new Map<number, string>();
        const hunks = parts.flatMap((part) => parsePatch(part).flatMap((patch) => patch.hunks));
        for (const { number, text: piece } of linesOnSide(hunks, side))
          arrived.set(number, (arrived.get(number) ?? '') + piece);
        expect([...arrived]).toEqual(linesOnSide(files[0]?.hunks ?? [], side).map((line) => [line.number, line.text]));
      }
    }),
    seeded(40),
  );
});

test('parts go by risk, keep folders together, fit the budget, and each list every file', async () => {
  const change = {
    'README.md': kb(6),
    'a/1.py': kb(5),
    'a/2.py': kb(5),
    'b/1.py': kb(3),
    'b/2.py': kb(7),
    'test/t.py': kb(6),
    'yarn.lock': kb(1),
  };
  const { report, briefs } = await sent(change, { brief_kb: 18 });
  expect(briefs.map(filesIn)).toEqual([
    ['a/1.py', 'a/2.py', 'yarn.lock'],
    ['b/1.py', 'b/2.py'],
    ['test/t.py', 'README.md'],
  ]);
  for (const brief of briefs) {
    expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(18_000);
    expect(block(brief, 'FILES')?.split('\n')).toHaveLength(7);
  }
  expect(report).toMatchObject({ verdict: 'approve', complete: true, truncated: false });
});

test('what does not fit is named, and a huge file does not crowd out the rest', async ({ box }) => {
  const report = await reviewLoaded(box.branch({ x: '' }, { 'a.py': kb(90), 'z.py': kb(1) }), {
    briefKb: 15,
    maxParts: 2,
  });
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    truncated: true,
    complete: false,
    gaps: [expect.stringMatching(/over the budget.*a\.py$/)],
  });
  expect(report.coverage).toMatchObject([
    { reviewers: [], omitted: expect.any(String) },
    { reviewers: ['codex'], omitted: null },
  ]);
});

test.for<[string, Config, string]>([
  ['package-lock.json', {}, 'inconclusive'],
  ['vendor/lib.js', {}, 'inconclusive'],
  ['app.min.js', {}, 'inconclusive'],
  ['vendor/lib.js', { include: ['vendor'] }, 'inconclusive'],
  ['big.js', { exclude: ['*.js'] }, 'approve'],
])('%s left out with %j gives %s', async ([path, config, verdict]) => {
  const { report } = await sent({ [path]: kb(40), 'a.py': 'x\n' }, { brief_kb: 15, max_parts: 1, ...config });
  expect(report.verdict).toBe(verdict);
  expect(report.coverage.filter(({ omitted }) => omitted).map(({ file }) => file)).toEqual([path]);
  expect(report.warnings).toHaveLength(config.exclude ? 0 : 1);
});

test('a file that the attributes mark as generated is a gap too, if it is left out', async ({ box }) => {
  box.branch({ '.gitattributes': 'marked.js linguist-generated\n' }, { 'marked.js': kb(40), 'a.py': 'x\n' });
  const report = await reviewLoaded(box, { briefKb: 15, maxParts: 1 });
  expect(report).toMatchObject({ verdict: 'inconclusive', warnings: { length: 1 } });
  expect(report.coverage.filter(({ omitted }) => omitted)).toMatchObject([{ file: 'marked.js', kind: 'generated' }]);
});

test('one failed part keeps the findings of the others', async () => {
  const report = await reviewAdded({ 'a/f.py': kb(9), 'b/f.py': kb(9) }, { brief_kb: 15 }, ({ brief }) =>
    brief.includes('part 2 of')
      ? failed('crashed', 'exit 1')
      : replyText([{ ...BUG, severity: 'low', file: 'a/f.py', quote: '' }]),
  );
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    truncated: true,
    findings: [{ file: 'a/f.py' }],
    reviewers: [
      {
        status: 'error',
        reason: expect.stringMatching(/^1 of its 2 calls/),
      },
    ],
    coverage: [{ omitted: null }, { omitted: 'no reviewer answered for it' }],
  });
});

test('a long description and a long file list are bounded', async ({ box }) => {
  const files = Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`f${index}.py`, 'x\n']));
  const { warnings, gaps } = await reviewPatch(box.reviewers(['grok']), {
    ...adding(box, files),
    briefKb: 30,
    body: '@'.repeat(50_000),
  });
  for (const { brief } of box.calls) expect(Buffer.byteLength(brief)).toBeLessThanOrEqual(30_000);
  expect(block(box.calls[0]?.brief, 'FILES')).toMatch(/and \d+ more files\]$/);
  expect([warnings, gaps]).toEqual([[expect.stringMatching(/no room for all of the body/)], []]);
});

test('generated code is sent for as long as there are parts left', async () => {
  const report = await reviewAdded({ 'dist/index.js': kb(35), 'a.py': 'x\n' }, { brief_kb: 20 }, () => replyText());
  expect(report).toMatchObject({ verdict: 'approve', coverage: [{ omitted: null }, { omitted: null }] });
});
