import { beforeEach, expect } from 'vitest';
import { never, reply } from '../support/box.ts';
import { addBubblewrap, needsBubblewrap } from '../support/bubblewrap.ts';
import { block, test } from '../support/fixtures.ts';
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

beforeEach(needsBubblewrap);

test('a true finding is reproduced and sorts first, and no result removes a finding', async ({ box }) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD, 'yarn.lock': 'x\n' });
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
  expect(block(box.calls[1]?.brief, 'SANDBOX')).toMatch(/^program: \S+\/node, v\d+/m);
  expect(block(box.calls[1]?.brief, 'DRAFTS')).toContain('a draft');
  expect(box.contents()).toEqual(before);
});

test('progress says which finding is being tested, and no test is written once it is dismissed', async ({ box }) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  const { stderr } = await scriptProver(box, [TRUE_CASE]).cli(['run', '--prove']);
  const progress = /: testing: the sign is lost \((\w+)\)\n.*: reproduced: the sign is lost \(\1\)/;
  expect(stderr).toMatch(progress);
  await box.cli(['findings', 'dismiss', progress.exec(stderr)?.[1] ?? '', '--reason', 'On purpose']);
  box.calls.length = 0;
  expect((await proveCases(box, [TRUE_CASE])).report.set_aside).toMatchObject([{ why: 'dismissed' }]);
  expect(box.calls).toHaveLength(1);
});

test('a test that cannot start, or fails outside its check, reproduces nothing', async ({ box }) => {
  addBubblewrap(box).branch(
    { 'lib.sh': GOOD, 'old.sh': ':\n', 'other.sh': ':\n' },
    { 'lib.sh': BAD, 'old.sh': null, 'other.sh': 'if (\n' },
  );
  const onOther = (claim: string) => ({ claim, file: 'other.sh', line: 1 });
  const expected: [Case['finding'], Case['test'], RegExp][] = [
    [onLib('imports a deleted file'), shellTest(':', '. ./old.sh'), /does not get as far/],
    [onLib('imports it late'), shellTest('. ./old.sh', ':'), /without loading lib.sh/],
    [onOther('meets a syntax error'), shellTest(':', '. ./other.sh'), /does not get as far/],
    [onOther('meets it late'), shellTest('. ./other.sh', ':'), /without loading other.sh/],
    [onLib('has no runner'), { ...SHOWS_BUG, command: ['no-such-runner'] }, /could not start/],
    [onLib('reads the source'), shellTest('if grep -q "#-" lib.sh; then exit 1; fi', ':'), /without loading/],
    [onLib('is skipped'), shellTest('exit 0'), /exits 0 without finishing/],
    [onLib('fails afterwards'), shellTest(': > /tmp/proof-passed; [ "$(double -2)" = -4 ]'), /but then fails/],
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
  addBubblewrap(box).branch({ 'setup.sh': ':\n' }, { 'lib.sh': BAD, 'tests/helper.sh': ':\n' });
  const patched = (claim: string, patch: string) => ({ finding: onLib(claim), test: { ...SHOWS_BUG, patch } });
  const suggested = { quote: '${1#-}', suggestion: '$1' };
  const { proofs } = await proveCases(box, [
    patched('a fix', FIX),
    { finding: onLib('a suggestion', suggested), test: SHOWS_BUG },
    patched('edits a helper of the tests', edit('tests/helper.sh', ':', 'exit 0')),
    patched('exits early', edit('lib.sh', 'double() {', 'exit 0; double() {')),
  ]);
  expect(proofs).toMatchObject([
    { result: 'reproduced', patch: FIX, runs: ['head', 'head', 'base', 'patched', 'broken'].map((on) => ({ on })) },
    { result: 'reproduced', patch: expect.stringContaining('+  echo $(($1 * 2))') },
    because(/patch was refused.*touches tests\/helper.sh/),
    because(/with the patch it does not get as far/),
  ]);
});

test('a test that hangs, and a prover that --max-calls leaves no call for, cost only the proof', async ({ box }) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  const hanging = [{ ...TRUE_CASE, test: shellTest('sleep 100') }];
  const timed = await proveCases(box, hanging, '--timeout-minutes', '0.25', '--max-calls', '2');
  expect(timed.proofs).toMatchObject([{ ...because(/ran out of time/), runs: [{ exit: null }] }]);
  const capped = await proveCases(box, [TRUE_CASE], '--max-calls', '1');
  expect(capped.proofs).toMatchObject([because(/no test was written.*max-calls/)]);
  expect(capped.report.warnings).toEqual([expect.stringMatching(/codex was asked for tests of 1 finding/)]);
});

test('an interrupt while tests are being written still gives the findings', async ({ box }) => {
  addBubblewrap(box).branch({ 'lib.sh': GOOD }, { 'lib.sh': BAD });
  box.reviewers(['codex'], ({ brief }) => {
    if (!block(brief, 'SANDBOX')) return reply([{ ...TRUE_CASE.finding, severity: 'high' }]);
    run.kill('SIGINT');
    return never();
  });
  const run = box.spawn(['run', '--prove']);
  expect(JSON.parse((await run).stdout)).toMatchObject({ findings: [{ proof: because(/interrupted/) }] });
});

test('a test without the two files is judged by its exit code, unless it could not load the code', async ({ box }) => {
  const [right, wrong] = ['exports.double = (n) => n * 2;\n', 'exports.double = (n) => Math.abs(n) * 2;\n'];
  addBubblewrap(box).branch(
    { 'lib.cjs': right, 'old.cjs': '', 'old.txt': '' },
    { 'lib.cjs': wrong, 'old.cjs': null, 'old.txt': null },
  );
  const plain = (claim: string, code: string) => ({
    finding: { claim, file: 'lib.cjs', line: 1 },
    test: {
      path: 'check.cjs',
      content: `const { double } = require('./lib.cjs');\n${code}\n`,
      command: ['node', 'check.cjs'],
    },
  });
  const unrelated = plain('fails on something else', '');
  unrelated.test.content = "if (!require('fs').existsSync('old.txt')) throw new Error('it is gone');";
  const { proofs } = await proveCases(box, [
    plain('the sign is lost', "require('assert').equal(double(-2), -4);"),
    plain('a zero is refused', "require('assert').equal(double(0), 0);"),
    plain('imports a deleted file', "require('./old.cjs');"),
    unrelated,
  ]);
  expect(proofs).toMatchObject([
    { result: 'reproduced' },
    { result: 'not_reproduced' },
    because(/does not get as far/),
    because(/without loading/),
  ]);
});
