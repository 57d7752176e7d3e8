import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { BUG, lines, savedForms, test } from '../support/fixtures.ts';

async function saved(box: TestBox, name: string, ...args: string[]) {
  await box.cli(['run', '--output', join(box.temp, name), ...args]);
  return join(box.temp, name);
}

test('shards of reviewers and parts add up to a whole review', async ({ box }) => {
  box
    .branch({ x: '' }, { 'big.py': lines(2000, (n) => `value_${n} = 1`) })
    .reviewers(['codex', 'claude'], () => reply([{ ...BUG, severity: 'low', file: 'big.py', quote: 'value_7 =' }]));
  const matrix = ['codex', 'claude'].flatMap((name) =>
    [1, 2].map((shard) =>
      saved(
        box,
        `${name}${shard}`,
        '--reviewers',
        name,
        '--shard',
        `${shard}/2`,
        '--brief-kb',
        '15',
        '--max-parts',
        '2',
      ),
    ),
  );
  const files = await Promise.all(matrix);

  expect(await box.report(['merge', files[0] ?? ''])).toMatchObject({
    verdict: 'inconclusive',
    coverage: [{ omitted: 'in another shard' }],
  });
  const merged = await box.report(['merge', ...files, ...files]);
  expect(merged).toMatchObject({
    verdict: 'approve',
    complete: true,
    truncated: false,
    coverage: [{ reviewers: ['codex', 'claude'], omitted: null }],
  });
  expect(merged.findings).toMatchObject([{ line: 7, reviewers: ['claude', 'codex'] }]);
  expect(merged.seats).toHaveLength(box.calls.length);

  const lacking = join(box.temp, 'lacking');
  expect(await box.report(['merge', ...files, '--expect', 'codex,claude'])).toMatchObject({ gaps: [] });
  await box.cli(['merge', ...files.slice(0, 3), '--expect', 'codex,claude', '--output', lacking]);
  expect(await box.report(['merge', lacking])).toMatchObject({ gaps: ['no report arrived from claude'] });
});

test.for([
  [[], /a reply from claude was not understood/],
  [['--panel', 'team'], /\(claude\) did not answer/],
] as const)('an answer on other files does not make up for a failure: %j', async ([flags, gap], { box }) => {
  box.branch({ x: '' }, { 'a.py': lines(60, (n) => `a_${n} = 1`), 'b.py': lines(60, (n) => `b_${n} = 1`) });
  box.reviewers(['codex', 'claude'], ({ cli }) => (cli === 'claude' ? { text: '{"findings": [{"cla' } : reply()));
  const failed = await saved(box, 'failed', ...flags, 'a.py');
  box.reviewers([], () => reply());
  const [other, repeated] = [await saved(box, 'other', ...flags, 'b.py'), await saved(box, 'again', ...flags, 'a.py')];
  expect((await box.report(['merge', failed, other])).gaps).toContainEqual(expect.stringMatching(gap));
  expect(await box.report(['merge', failed, other, repeated])).toMatchObject({ verdict: 'approve', complete: true });
});

test('merging one report changes nothing, and another commit is refused', async ({ buggy }) => {
  const first = await saved(
    buggy.reviewers(['codex', 'claude'], () => reply([BUG])),
    'first',
  );
  expect(await buggy.report(['merge', first])).toEqual(await buggy.report(['show', first, '--format', 'json']));
  buggy.commit({ more: 'x' });
  expect(await buggy.refusal(['merge', first, await saved(buggy, 'second')])).toMatch(/different commits/);
});

test('bare findings merge, however their files were saved', async ({ box }) => {
  const forms = Object.entries(savedForms('')).map(([form]) => form);
  for (const reviewer of forms)
    box.write({
      [reviewer]:
        savedForms(JSON.stringify({ reviewer, findings: [{ ...BUG, file: null, line: null }] }, null, 1))[reviewer] ??
        '',
    });
  expect(await box.report(['merge', ...forms])).toMatchObject({
    verdict: 'request_changes',
    findings: [{ reviewers: forms.toSorted(), location: 'none' }],
  });
});

test.for([
  ['{', /not JSON/],
  ['[]', /neither a JSON report/],
  ['{"version": 2}', /upgrade/],
  ['{"version": 1, "verdict": "approve"}', /target: /],
  ['{"reviewer": "x", "findings": [{}]}', /findings\.0: a finding needs/],
] as const)('%s is refused', async ([text, message], { box }) => {
  expect(await box.write({ 'r.json': text }).refusal(['merge', 'r.json'])).toMatch(message);
});

test('shards that cut a file differently do not add up', async ({ box }) => {
  box.branch({ x: '' }, { 'big.py': lines(1500, (n) => `call_something(${n})`) }).reviewers(['codex']);
  const files = [
    await saved(box, 'a', '--brief-kb', '22', '--shard', '1/2'),
    await saved(box, 'b', '--brief-kb', '30', '--shard', '2/2'),
  ];
  expect((await box.report(['merge', ...files])).gaps).toEqual([expect.stringMatching(/cut it differently/)]);
});

test('--expect makes a report that never arrived a gap', async ({ buggy }) => {
  const file = await saved(buggy.reviewers(['codex']), 'codex');
  expect(await buggy.report(['merge', file, '--expect', 'codex'])).toMatchObject({ verdict: 'approve' });
  expect(await buggy.report(['merge', file, '--expect', 'codex,claude'])).toMatchObject({
    verdict: 'inconclusive',
    gaps: ['no report arrived from claude'],
    reviewers: [{ status: 'ok' }, { name: 'claude', cause: 'no_report' }],
  });
});
