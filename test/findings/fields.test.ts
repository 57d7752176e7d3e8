// The optional fields of a finding: related, suggestion and preexisting.
import type { Log } from 'sarif';
import { expect } from 'vitest';
import { listAt } from '../../src/platform/json.ts';
import { screenOf } from '../../src/platform/terminal.ts';
import { toSarif } from '../../src/report/formats/sarif.ts';
import { toText } from '../../src/report/formats/text.ts';
import { AFTER, BUG, lines, test } from '../support/fixtures.ts';
import { diffOf, planOf, replyText, reviewInMemory, workspaceOf } from '../support/in-memory.ts';
import { adding, reviewPatch, reviewScripted } from '../support/library.ts';

const CALLER = `${lines(5, (n) => `step_${n}()`)}user = find_user(id)\nprint(user.name)\n`;

/** Reviews a change to users.py, beside an unchanged caller.py, with one reviewer for each list of findings. */
async function reviewWith(...findings: object[][]) {
  const names = ['codex', 'claude'].slice(0, findings.length);
  const tree = { 'users.py': AFTER, 'caller.py': CALLER };
  const workspace = workspaceOf(tree, diffOf({ 'caller.py': CALLER }, tree));
  const plan = planOf(workspace, { reviewers: names, group: false });
  return (await reviewInMemory(workspace, plan, ({ reviewer }) => replyText(findings[names.indexOf(reviewer.name)])))
    .report;
}

const SYMPTOM = {
  severity: 'high',
  file: 'caller.py',
  line: 7,
  quote: 'print(user.name)',
  claim: 'Printing crashes when the user is missing',
};

test('related places are located, and join a cause with its symptom', async () => {
  const related = [{ file: 'caller.py', line: 2, quote: 'print(user.name)' }, 'nowhere.py:3'];
  expect((await reviewWith([{ ...BUG, related }], [SYMPTOM])).findings).toMatchObject([
    { reviewers: { length: 2 }, related: { length: 1 } },
  ]);
  expect((await reviewWith([BUG], [SYMPTOM])).findings).toHaveLength(2);
  const unrelated = { ...SYMPTOM, claim: 'Output should go to a logger' };
  expect((await reviewWith([{ ...BUG, related }], [unrelated])).findings).toMatchObject([
    {},
    { related: [{ file: 'caller.py', line: 7 }] },
  ]);
});

test.for([
  [
    'return user or default',
    'return user',
    { line: 3, before: '    return user or default', after: '    return user' },
  ],
  [
    'db.get(id)\n    return user or default',
    'db[id]\n    return user',
    { line: 2, after: '    user = db[id]\n    return user' },
  ],
  ['return  user or default', 'return user', undefined],
  ['return (user or default)', 'return user', undefined],
  ['return user or default', null, undefined],
  ['return user or default', 'return "[secret masked]"', undefined],
] as const)('the quote %j with the suggestion %j', async ([quote, suggestion, offered]) => {
  const [finding] = (await reviewWith([{ ...BUG, quote, suggestion }])).findings;
  expect(finding?.suggestion).toEqual(offered && expect.objectContaining(offered));
});

test('text shows a suggestion as a diff, and SARIF as a fix', async () => {
  const report = await reviewWith([{ ...BUG, suggestion: 'return user' }]);
  expect(toText(report, screenOf({}))).toMatch(/- +return user or default\n +\+ +return user$/m);
  const log = JSON.parse(toSarif(report)) as Log;
  expect(log.runs[0]?.results?.[0]?.fixes?.[0]?.artifactChanges[0]?.replacements).toEqual([
    { deletedRegion: { startLine: 3, endLine: 3 }, insertedContent: { text: '    return user' } },
  ]);
});

test('a fault is preexisting only if all its reviewers say so and its line is unchanged', async () => {
  const old = { ...SYMPTOM, preexisting: true };
  const report = await reviewWith([old], [old, { ...BUG, severity: 'low' }]);
  expect(report).toMatchObject({ verdict: 'discuss', findings: [{ severity: 'low' }, { preexisting: true }] });
  expect(toText(report, screenOf({}))).toMatch(
    /1 low, 1 from before this change.*low: .*From before this change\n\nhigh: /s,
  );
  expect((await reviewWith([old], [SYMPTOM])).verdict).toBe('request_changes');
  expect((await reviewWith([{ ...BUG, preexisting: true }])).verdict).toBe('request_changes');
});

test('preexisting needs a line that is known to be unchanged', async ({ box }) => {
  const misquoted = { ...SYMPTOM, quote: 'print( nothing )', preexisting: true };
  expect((await reviewWith([misquoted])).verdict).toBe('request_changes');
  const partial = { ...adding(box, { 'users.py': AFTER, 'a.py': 'x\n' }), paths: ['a.py'] };
  expect((await reviewScripted(box, partial, () => replyText([{ ...BUG, preexisting: true }]))).verdict).toBe(
    'request_changes',
  );
});

test("the three fields are optional in claude's schema, and required where a provider demands that", async ({
  box,
}) => {
  await reviewPatch(box.reviewers(['claude', 'grok']));
  const requiredBy = (cli: string) => {
    const { args = [] } = box.calls.find((call) => call.cli === cli) ?? {};
    return listAt(JSON.parse(args[args.indexOf('--json-schema') + 1] ?? ''), 'properties.findings.items.required');
  };
  expect(requiredBy('grok').slice(requiredBy('claude').length)).toEqual(['related', 'suggestion', 'preexisting']);
});
