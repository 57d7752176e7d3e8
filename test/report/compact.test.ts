import { expect, test } from 'vitest';
import { compactReportSchema } from '../../schemas/compact-report.ts';
import { toJson } from '../../src/platform/terminal.ts';
import { toCompact } from '../../src/report/formats/compact.ts';
import { FIVE } from '../support/box.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';
import { AFTER, BUG } from '../support/planted-bug.ts';

test('a clean review is under 2 kB, whatever its files and warnings', async () => {
  const files = Object.fromEntries(Array.from({ length: 500 }, (_, index) => [`src/file-${index}.py`, 'x = 1\n']));
  const report = await reviewAdded(files, { reviewers: FIVE }, () => replyText());
  const warnings = Array.from({ length: 50 }, (_, index) => `${index} ${'語'.repeat(5000)}`);
  const compact = toCompact({ ...report, warnings, run_id: '0123abcd' });
  expect(compact).toMatchObject({
    verdict: 'approve',
    complete: true,
    warnings: [expect.any(String), '49 more warnings; see the full report'],
  });
  expect(Buffer.byteLength(toJson(compact))).toBeLessThan(2000);
});

test('a finding has what an agent needs in order to act', async () => {
  const report = await reviewAdded({ 'users.py': AFTER }, {}, () => replyText([{ ...BUG, suggestion: 'return user' }]));
  const { quote: _quote, ...kept } = BUG;
  expect(compactReportSchema.parse(toCompact(report)).findings).toEqual([
    {
      ...kept,
      id: report.findings[0]?.id,
      reviewers: ['codex'],
      suggestion: expect.objectContaining({ after: '    return user' }),
    },
  ]);
});
