import { expect } from 'vitest';
import type { Config } from '../../schemas/config.ts';
import { combineReports } from '../../src/report/combine.ts';
import { reply } from '../support/box.ts';
import { AFTER, BUG, block, test } from '../support/fixtures.ts';
import {
  type Answer,
  diffOf,
  planOf,
  replyText,
  reviewAdded,
  reviewInMemory,
  TIMED_OUT,
  workspaceOf,
} from '../support/in-memory.ts';

const SYMPTOM = { severity: 'critical', file: 'caller.py', line: 1, quote: 'print(name)', claim: 'The page crashes' };
const OTHER = { severity: 'low', file: 'users.py', line: 1, claim: 'The parameter shadows a builtin' };
const FOUND: Record<string, object[]> = { codex: [BUG], claude: [SYMPTOM, OTHER] };

const idsIn = (brief: string) =>
  block(brief, 'FINDINGS TO GROUP')
    ?.split('\n')
    .map((line) => (JSON.parse(line) as { id: string }).id);

/** The ids come most severe first. */
async function grouped(answer: (ids: string[]) => Answer, found = FOUND, config: Config = {}) {
  let calls = 0;
  const tree = { 'users.py': AFTER, 'caller.py': 'print(name)\n' };
  const report = await reviewAdded(tree, { reviewers: Object.keys(found), ...config }, ({ reviewer, brief }) => {
    const ids = idsIn(brief);
    calls += Number(ids !== undefined);
    return ids ? answer(ids) : replyText(found[reviewer.name]);
  });
  return { ...report, calls };
}

const firstTwo = (ids: string[]) => JSON.stringify({ groups: [ids.slice(0, 2)] });

test("a group is one finding with every reviewer's account, and stays one in merge", async () => {
  const report = await grouped(firstTwo);
  const group = {
    severity: 'critical',
    grouped_by: 'codex',
    related: [{ file: 'users.py', line: 3 }],
    reports: [{ claim: SYMPTOM.claim }, { claim: BUG.claim }],
  };
  expect(report).toMatchObject({ calls: 1, complete: true, findings: [group, { claim: OTHER.claim }] });
  expect(combineReports([{ file: 'a.json', report }]).findings).toEqual(report.findings);
});

test('unknown ids, repeated ids and anything but ids change nothing', async () => {
  const { findings } = await grouped(() => '{"groups": []}');
  const odd = ([id]: string[]) =>
    JSON.stringify({ groups: [[id, id], [id, 'other'], 7], findings: [BUG], severity: 'low' });
  expect((await grouped(odd)).findings).toEqual(findings);
  const overlapping = await grouped(([a, b, c]) =>
    JSON.stringify({
      groups: [
        [a, b],
        [b, c],
      ],
    }),
  );
  expect(overlapping.findings.map(({ reports }) => reports.length)).toEqual([2, 1]);
});

test.for([TIMED_OUT, 'They are all one.'])(
  'after the answer %j the review is complete, with its findings',
  async (answer) => {
    expect(await grouped(() => answer)).toMatchObject({
      calls: 1,
      complete: true,
      findings: { length: 3 },
      warnings: [expect.stringContaining('did not group')],
    });
  },
);

test.for([
  ['one reviewer has findings', { codex: [], claude: [SYMPTOM, OTHER] }, {}],
  ['code merged them all', { codex: [BUG, OTHER], claude: [BUG, OTHER] }, {}],
  ['it is turned off', FOUND, { group: false }],
] as [string, typeof FOUND, Config][])('nobody is asked if %s', async ([, found, config]) => {
  expect((await grouped(firstTwo, found, config)).calls).toBe(0);
});

test('it is on by default, and --no-group turns it off', async ({ buggy }) => {
  buggy.reviewers(['codex', 'claude'], ({ cli, brief }) => {
    const ids = idsIn(brief);
    return ids ? { text: firstTwo(ids) } : reply(cli === 'codex' ? [BUG] : [OTHER]);
  });
  expect([(await buggy.run('--no-group')).findings.length, (await buggy.run()).findings.length]).toEqual([2, 1]);
});

test('a group shows the claim of the account whose place it shows', async () => {
  const [before, tree] = [{ 'caller.py': 'print(name)\n' }, { 'users.py': AFTER, 'caller.py': 'print(name)\n' }];
  const workspace = workspaceOf(tree, diffOf(before, tree));
  const { report } = await reviewInMemory(
    workspace,
    planOf(workspace, { reviewers: ['codex', 'claude'] }),
    ({ reviewer, brief }) => {
      const ids = idsIn(brief);
      return ids ? firstTwo(ids) : replyText([reviewer.name === 'codex' ? BUG : { ...SYMPTOM, severity: 'high' }]);
    },
  );
  expect(report.findings).toMatchObject([{ claim: BUG.claim, file: 'users.py', related: [{ file: 'caller.py' }] }]);
  expect(combineReports([{ file: 'a.json', report }]).findings).toEqual(report.findings);
});

test("a verifier is shown the place, evidence and diff of each of a group's accounts", async () => {
  let verifierBrief = '';
  const config = { reviewers: ['codex', 'claude'], verify: true };
  await reviewAdded({ 'users.py': AFTER, 'caller.py': 'print(name)\n' }, config, ({ reviewer, brief, label }) => {
    if (label.startsWith('verifying')) verifierBrief = brief;
    const ids = idsIn(brief);
    return ids ? firstTwo(ids) : replyText(FOUND[reviewer.name]);
  });
  for (const text of [SYMPTOM.claim, '+print(name)', BUG.evidence, `+    ${BUG.quote}`])
    expect(verifierBrief).toContain(text);
});
