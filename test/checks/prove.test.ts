import { beforeEach, expect } from 'vitest';
import { never, reply } from '../support/box.ts';
import { block, lines, test } from '../support/fixtures.ts';
import { addSandbox, needsSandbox, PODMAN } from '../support/sandbox.ts';
import {
  BAD,
  because,
  type Case,
  edit,
  FIX,
  GOOD,
  onLib,
  proveCases,
  SHOWS_BUG,
  scriptProver,
  shellTest,
  TRUE_CASE,
} from './prove-support.ts';

beforeEach(needsSandbox);

test('a true finding is reproduced and sorts first, and no result removes a finding', async ({ box }) => {
  addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD, 'yarn.lock': 'x\n' });
  const cases = [
    { finding: onLib('a zero is refused'), test: shellTest('[ "$(double 0)" = 0 ]') },
    { finding: onLib('it breaks on Windows', { test: 'a draft' }), test: 'it needs Windows' },
    TRUE_CASE,
    { finding: onLib('the name is vague', { severity: 'low' }) },
  ];
  const before = box.contents();
  const { report, proofs } = await proveCases(box, cases, '--exclude', '*.lock');
  expect(proofs).toMatchObject([
    { result: 'not_reproduced' },
    { ...because(/cannot be tested here: it needs Windows/), runs: [] },
    {
      result: 'reproduced',
      by: 'codex',
      test: { path: SHOWS_BUG.path, content: SHOWS_BUG.content },
      command: SHOWS_BUG.command,
      runs: [
        { on: 'head', exit: 1, output: 'got 4\n' },
        { on: 'control', exit: 0 },
        { on: 'head', exit: 1 },
        { on: 'base', exit: 0 },
        { on: 'broken', exit: 2 },
      ],
    },
    undefined,
  ]);
  expect([report.findings[0]?.claim, report.findings.length]).toEqual(['the sign is lost', 4]);
  expect(report.warnings).toEqual([expect.stringMatching(/edits yarn.lock.*stale/)]);
  expect(box.calls).toHaveLength(2);
  expect(block(box.calls[1]?.brief, 'SANDBOX')).toMatch(PODMAN ? /is at \/project/ : /^program: \S+\/node, v\d+/m);
  expect(block(box.calls[1]?.brief, 'DRAFTS')).toContain('a draft');
  expect(box.contents()).toEqual(before);
});

test('progress says which finding is being tested, and no test is written once it is dismissed', async ({ box }) => {
  addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  const { stderr } = await scriptProver(box, [TRUE_CASE]).cli(['run', '--prove']);
  const progress = /: testing: the sign is lost \((\w+)\)\n.*: reproduced: the sign is lost \(\1\)/;
  expect(stderr).toMatch(progress);
  await box.cli(['findings', 'dismiss', progress.exec(stderr)?.[1] ?? '', '--reason', 'On purpose']);
  box.calls.length = 0;
  expect((await proveCases(box, [TRUE_CASE])).report.set_aside).toMatchObject([{ why: 'dismissed' }]);
  expect(box.calls).toHaveLength(1);
});

test('a test that does not run the code, or fails for another reason, decides nothing', async ({ box }) => {
  addSandbox(box).branch(
    { 'lib.sh': GOOD, 'old.sh': ':\n', 'other.sh': ':\n' },
    { 'lib.sh': BAD, 'old.sh': null, 'other.sh': 'if (\n' },
  );
  const onOther = (claim: string) => ({ claim, file: 'other.sh', line: 1 });
  const expected: [Case['finding'], Case['test'], RegExp][] = [
    [onLib('imports a deleted file'), shellTest(':', '. ./old.sh'), /its control fails too/],
    [onOther('meets a syntax error'), shellTest(':', '. ./other.sh'), /its control fails too/],
    [onLib('fails on other code'), shellTest('. ./old.sh', ':'), /on the base it passes without loading lib.sh/],
    [onLib('has no runner'), { ...SHOWS_BUG, command: ['no-such-runner'] }, /could not start/],
    [onLib('reads the source'), shellTest(`grep -q '^  echo $(($1 ' lib.sh`, ':'), /passes without loading/],
    [onLib('is skipped'), shellTest(':', 'exit 0'), /passes without loading/],
    [onLib('runs nothing'), { ...SHOWS_BUG, command: ['true'] }, /passes without loading/],
    [onLib('lacks a program'), shellTest('no-such-program'), /needs a program/],
    [onLib('replaces the code'), { ...SHOWS_BUG, path: 'lib.sh' }, /has to be a new file/],
    [onLib('leaves the copy'), { ...SHOWS_BUG, path: '../x.sh' }, /cannot have a file at/],
  ];
  const { proofs } = await proveCases(
    box,
    expected.map(([finding, test]) => ({ finding, test })),
  );
  expect(proofs).toMatchObject(expected.map(([, , reason]) => because(reason)));
});

test('for new code the control is a patch or the suggestion, if that really is a fix', async ({ box }) => {
  addSandbox(box).branch({ 'setup.sh': ':\n' }, { 'lib.sh': BAD, 'tests/helper.sh': ':\n' });
  const patched = (claim: string, patch: string) => ({ finding: onLib(claim), test: { ...SHOWS_BUG, patch } });
  const suggested = { quote: '${1#-}', suggestion: '$1' };
  const { proofs } = await proveCases(box, [
    patched('a fix', FIX),
    { finding: onLib('a suggestion', suggested), test: SHOWS_BUG },
    patched('edits a helper of the tests', edit('tests/helper.sh', ':', 'exit 0')),
  ]);
  expect(proofs).toMatchObject([
    {
      result: 'reproduced',
      patch: FIX,
      runs: ['head', 'control', 'head', 'base', 'patched', 'broken'].map((on) => ({ on })),
    },
    { result: 'reproduced', patch: expect.stringContaining('+  echo $(($1 * 2))') },
    because(/patch was refused.*touches tests\/helper.sh/),
  ]);
});

test('a test that hangs, and a prover that --max-calls leaves no call for, cost only the proof', async ({ box }) => {
  addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  const hanging = [{ ...TRUE_CASE, test: shellTest('sleep 100') }];
  const timed = await proveCases(box, hanging, '--timeout-minutes', '0.25', '--max-calls', '2');
  expect(timed.proofs).toMatchObject([{ ...because(/ran out of time/), runs: [{ exit: null }] }]);
  const capped = await proveCases(box, [TRUE_CASE], '--max-calls', '1');
  expect(capped.proofs).toMatchObject([because(/no test was written.*max-calls/)]);
  expect(capped.report.warnings).toEqual([expect.stringMatching(/codex was asked for tests of 1 finding/)]);
});

test('an interrupt while tests are being written still gives the findings', async ({ box }) => {
  addSandbox(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  box.reviewers(['codex'], ({ brief }) => {
    if (!block(brief, 'SANDBOX')) return reply([{ ...TRUE_CASE.finding, severity: 'high' }]);
    run.kill('SIGINT');
    return never();
  });
  const run = box.spawn(['run', '--prove']);
  expect(JSON.parse((await run).stdout)).toMatchObject({ findings: [{ proof: because(/interrupted/) }] });
});

test('a test without a control is still read, and a renamed file is broken under its old name', async ({ box }) => {
  const filler = lines(20, (n) => `# line ${n}`);
  addSandbox(box).branch({ 'old.sh': GOOD + filler }, { 'old.sh': null, 'lib.sh': BAD + filler });
  const test = { ...shellTest('[ "$(double -2)" = -4 ]', 'for file in *.sh; do . ./$file; done'), control: undefined };
  expect((await proveCases(box, [{ ...TRUE_CASE, test }])).results).toEqual(['reproduced']);
});
