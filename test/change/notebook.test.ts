import fc from 'fast-check';
import { expect } from 'vitest';
import { linesOnSide } from '../../src/change/change.ts';
import { codeOnLine, diffNotebook } from '../../src/change/notebook.ts';
import { reply } from '../support/box.ts';
import { block, test } from '../support/fixtures.ts';
import { seeded } from '../support/seeded.ts';

const notebookOf = (cells: string[][], picture: string) => {
  const outputs = [{ data: { 'image/png': picture, 'text/plain': ['PLOT', ']'] } }];
  const toCell = (source: string[]) => ({ cell_type: 'code', execution_count: picture.length, outputs, source });
  return `${JSON.stringify({ cells: cells.map(toCell), nbformat: 4 }, null, 1)}\n`;
};

test('a notebook with large plots takes one call, and a finding lands on its real line', async ({ box }) => {
  const cells = [['import os\n', 'key = "a"'], ['plot(key)']];
  const after = notebookOf([['import os\n', 'key = os.environ["KEY"]'], ...cells.slice(1)], 'B'.repeat(1_500_000));
  const finding = { severity: 'high', file: 'a.ipynb', line: 2, claim: 'It may be unset', quote: 'os.environ["KEY"]' };
  box.branch({ 'a.ipynb': notebookOf(cells, 'AAAA') }, { 'a.ipynb': after });
  const report = await box.reviewers(['codex'], () => reply([{ ...finding, suggestion: 'os.getenv("KEY")' }])).run();
  const line = after.split('\n').findIndex((text) => text.includes('environ')) + 1;
  expect(report).toMatchObject({
    complete: true,
    warnings: [expect.stringMatching(/not their outputs.*a.ipynb/)],
    findings: [{ line, location: 'changed', suggestion: { after: '    "key = os.getenv(\\"KEY\\")"' } }],
  });
  expect(box.calls.map(({ brief }) => block(brief, 'DIFF'))).toEqual([
    expect.stringMatching(/^(?![^]*(BBB|PLOT))[^]* import os\n-key = "a"\n\+key = os.environ\["KEY"\]\n/),
  ]);
});

test('a script or a submodule with the name of a notebook is not taken for one', async ({ box }) => {
  box.branch({ a: '' }, { 'run.ipynb': notebookOf([['a()']], '$(hidden)') });
  box.git('update-index', '--chmod=+x', 'run.ipynb');
  box.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},lib.ipynb`);
  const report = await box.reviewers(['codex']).run('--target', 'staged', '--base', 'main');
  expect([report.gaps, box.calls[0]?.brief]).toEqual([
    [expect.stringContaining('lib.ipynb')],
    expect.stringContaining('$(hidden)'),
  ]);
});

test('every line of a diff has its real number, and no new code is left out, whatever it looks like', () => {
  const cells = fc.array(
    fc.array(fc.constantFrom('a()\n', 'b()\n', '"outputs": [', '\\', ']', '"execution_count": 1,')),
  );
  fc.assert(
    fc.property(cells, cells, (before, after) => {
      const texts = { old: notebookOf(before, 'AA'), new: notebookOf([...after, ['added()']], 'B') };
      const { hunks = [] } = diffNotebook(texts.old, texts.new) ?? {};
      const net = (code: string) =>
        (['old', 'new'] as const).map((side) => {
          const shown = linesOnSide(hunks, side);
          for (const { number, text } of shown) expect(texts[side].split('\n')[number - 1]).toBe(text);
          return shown.filter(({ text, changed }) => changed && codeOnLine(text) === code).length;
        });
      const count = (some: string[][], code: string) => some.flat().filter((line) => line.trimEnd() === code).length;
      for (const code of ['a()', '"outputs": [', '"execution_count": 1,']) {
        const [removed = 0, added = 0] = net(code);
        expect(added - removed).toBe(count(after, code) - count(before, code));
      }
      expect([net('added()'), net('PLOT')]).toEqual([
        [0, 1],
        [0, 0],
      ]);
    }),
    seeded(60),
  );
});
