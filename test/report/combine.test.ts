import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import type { FlagOnlyOptions } from '../../src/config/options.ts';
import { combineReports } from '../../src/report/combine.ts';
import { parseReport } from '../../src/report/read-report.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, lines, savedForms, test } from '../support/fixtures.ts';
import {
  type Answer,
  type ConfigWithPaths,
  diffOf,
  type FileTexts,
  planOf,
  replyText,
  reviewInMemory,
  workspaceOf,
} from '../support/in-memory.ts';

async function saved(box: TestBox, name: string, ...args: string[]) {
  await box.cli(['run', '--output', join(box.temp, name), ...args]);
  return join(box.temp, name);
}

async function reportOn(
  tree: FileTexts,
  config: ConfigWithPaths & FlagOnlyOptions,
  script: (seat: Seat) => Answer = () => replyText(),
) {
  const workspace = workspaceOf(tree, diffOf({}, tree, config));
  return (await reviewInMemory(workspace, planOf(workspace, config), script, { paths: config.paths })).report;
}

/** Each report goes through JSON, as it does on its way to `merge`. */
const merge = (reports: Report[], expected?: string[]) =>
  combineReports(
    reports.map((report, index) => ({ file: `${index}`, report: parseReport(JSON.stringify(report), `${index}`) })),
    expected,
  );

test('shards of reviewers and parts add up to a whole review', async () => {
  const tree = { 'big.py': lines(2000, (n) => `value_${n} = 1`) };
  let calls = 0;
  const script = () => (calls++, replyText([{ ...BUG, severity: 'low', file: 'big.py', quote: 'value_7 =' }]));
  const expected = ['codex', 'claude'];
  const matrix = expected.flatMap((name) =>
    [1, 2].map((index) =>
      reportOn(tree, { reviewers: [name], shard: { index, count: 2 }, brief_kb: 15, max_parts: 2 }, script),
    ),
  );
  const reports = await Promise.all(matrix);

  expect(merge(reports.slice(0, 1))).toMatchObject({
    verdict: 'inconclusive',
    coverage: [{ omitted: 'in another shard' }],
  });
  const merged = merge([...reports, ...reports]);
  expect(merged).toMatchObject({
    verdict: 'approve',
    complete: true,
    truncated: false,
    coverage: [{ reviewers: ['codex', 'claude'], omitted: null }],
  });
  expect(merged.findings).toMatchObject([{ line: 7, reviewers: ['claude', 'codex'] }]);
  expect(merged.seats).toHaveLength(calls);

  expect(merge(reports, expected).gaps).toEqual([]);
  expect(merge([merge(reports.slice(0, 3), expected)]).gaps).toEqual(['no report arrived from claude']);
});

test('each shard has room for its own parts when the diff is read from git', async ({ box }) => {
  box.branch({ x: '' }, { 'big.py': lines(2000, (n) => `value_${n} = 1`) }).reviewers(['claude']);
  expect(await box.run('--shard', '1/2', '--brief-kb', '15', '--max-parts', '2')).toMatchObject({
    coverage: [{ omitted: 'in another shard' }],
  });
});

test.for([
  ['plain', /a reply from claude was not understood/],
  ['team', /\(claude\) did not answer/],
] as const)('in a %s panel, an answer on other files does not make up for a failure', async ([panel, gap]) => {
  const tree = { 'a.py': lines(60, (n) => `a_${n} = 1`), 'b.py': lines(60, (n) => `b_${n} = 1`) };
  const on = (path: string) => ({ panel, reviewers: ['codex', 'claude'], paths: [path] });
  const failed = await reportOn(tree, on('a.py'), ({ reviewer }) =>
    reviewer.name === 'claude' ? '{"findings": [{"cla' : replyText(),
  );
  const [other, repeated] = [await reportOn(tree, on('b.py')), await reportOn(tree, on('a.py'))];
  expect(merge([failed, other]).gaps).toContainEqual(expect.stringMatching(gap));
  expect(merge([failed, other, repeated])).toMatchObject({ verdict: 'approve', complete: true });
});

test('merging one report changes nothing, and another commit is refused', async ({ buggy }) => {
  const first = await saved(
    buggy.reviewers(['codex', 'claude'], () => reply([BUG])),
    'first',
  );
  expect(await buggy.report(['merge', first])).toEqual(await buggy.report(['show', first, '--format', 'json']));
  const second = readFileSync(first, 'utf8').replaceAll(buggy.git('rev-parse', 'HEAD'), '1'.repeat(40));
  expect(await buggy.write({ second }).refusal(['merge', first, 'second'])).toMatch(/different commits/);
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

test('shards that cut a file differently do not add up', async () => {
  const tree = { 'big.py': lines(1500, (n) => `call_something(${n})`) };
  const reports = [
    await reportOn(tree, { brief_kb: 22, shard: { index: 1, count: 2 } }),
    await reportOn(tree, { brief_kb: 30, shard: { index: 2, count: 2 } }),
  ];
  expect(merge(reports).gaps).toEqual([expect.stringMatching(/cut it differently/)]);
});

test('--expect makes a report that never arrived a gap', async ({ box }) => {
  const file = 'codex.json';
  box.write({ [file]: JSON.stringify(await reportOn({ 'users.py': AFTER }, {})) });
  expect(await box.report(['merge', file, '--expect', 'codex'])).toMatchObject({ verdict: 'approve' });
  expect(await box.report(['merge', file, '--expect', 'codex,claude'])).toMatchObject({
    verdict: 'inconclusive',
    gaps: ['no report arrived from claude'],
    reviewers: [{ status: 'ok' }, { name: 'claude', cause: 'no_report' }],
  });
});
