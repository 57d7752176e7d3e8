// The rules of `--prove` that need no test to be run. The versions of the code are real git trees, and the runs are scripted.
import { expect } from 'vitest';
import type { Change } from '../../src/change/change.ts';
import { createScratchRepository, shareObjects } from '../../src/git/scratch.ts';
import { createTempFolder } from '../../src/platform/temp-folder.ts';
import type { SandboxResult } from '../../src/sandbox/launch.ts';
import type { Sandbox } from '../../src/sandbox/sandbox.ts';
import { createTrees } from '../../src/sandbox/trees.ts';
import type { TestBox } from '../support/box.ts';
import { inRepository } from '../support/fix.ts';
import { block, test } from '../support/fixtures.ts';
import { diffOf, planOf, reviewInMemory, workspaceOf } from '../support/in-memory.ts';
import {
  BAD,
  because,
  type Case,
  edit,
  GOOD,
  onLib,
  proofsOf,
  proverReply,
  SHOWS_BUG,
  TRUE_CASE,
} from './prove-support.ts';

const BASE = { 'setup.sh': ':\n' };
const HEAD = { ...BASE, 'lib.sh': BAD };

const exited = (exit: number, output = ''): SandboxResult => ({ ending: 'exited', exit, output });
const DESCRIPTION = exited(0, 'program: sh');
const PASSES = exited(0);
const FAILS = exited(1);
const CANNOT_LOAD = exited(1, 'a hint for the seat');

/** `others` is what a test does on any version but the base and the head. The command `wrong` loads nowhere. */
function proveScripted(box: TestBox, cases: Case[], { onBase = PASSES, others = CANNOT_LOAD } = {}) {
  const [base, head] = [box.commit({ ...BASE, 'lib.sh': GOOD }), box.commit(HEAD)];
  return inRepository(box, async (repository, context) => {
    const scratch = await createScratchRepository(context);
    await shareObjects(repository, scratch);
    const sandbox: Sandbox = {
      name: 'scripted',
      trees: createTrees(scratch, await createTempFolder(context), context),
      async run({ commit, argv: [program, , control] }) {
        if (program === '/bin/sh') return DESCRIPTION;
        if (control) return PASSES;
        return program === 'wrong' ? CANNOT_LOAD : ({ [base]: onBase, [head]: FAILS }[commit] ?? others);
      },
    };
    const proving = { sandbox, change: { tree: head, base } as Change, signal: undefined, onEvent: undefined };
    const workspace = workspaceOf(HEAD, diffOf(BASE, HEAD));
    const briefs: string[] = [];
    const script = ({ brief }: { brief: string }) => (briefs.push(brief), proverReply(cases, brief));
    const { report } = await reviewInMemory(workspace, planOf(workspace, { prove: true }), script, { proving });
    return { report, briefs, proofs: proofsOf(report, cases) };
  });
}

test('an old fault is not reproduced without a patch that edits only that code and fixes it', async ({ box }) => {
  const patched = (claim: string, patch: string) => ({ finding: onLib(claim), test: { ...SHOWS_BUG, patch } });
  const cases = [
    TRUE_CASE,
    patched('writes the test', `--- /dev/null\n+++ b/${SHOWS_BUG.path}\n@@ -0,0 +1 @@\n+exit 0\n`),
    patched('edits other code', edit('setup.sh', ':', 'exit 0')),
    patched('fixes nothing', edit('lib.sh', 'double() {', 'double()  {')),
    patched('leaves the copy', edit('../x', 'a', 'b')),
  ];
  expect((await proveScripted(box, cases, { onBase: CANNOT_LOAD, others: FAILS })).proofs).toMatchObject([
    because(/fails on this change, but on the base it fails$/),
    because(/patch was refused.*touches tests\/check.sh/),
    because(/patch was refused.*touches setup.sh/),
    because(/with the patch it fails/),
    because(/patch was refused.*does not apply/),
  ]);
});

test('an inconclusive test goes back once, with its output', async ({ box }) => {
  const wrong = { ...SHOWS_BUG, command: ['wrong'] };
  const { proofs, briefs } = await proveScripted(box, [
    { ...TRUE_CASE, test: wrong, second: SHOWS_BUG },
    { finding: onLib('it stays wrong'), test: wrong, second: wrong },
  ]);
  expect([proofs.map((proof) => proof?.result), briefs.length]).toEqual([['reproduced', 'inconclusive'], 3]);
  expect(block(briefs[2], 'ATTEMPTS')).toContain('"output":"a hint for the seat');
});

test('only the ten most severe findings are tested, and a malformed test is asked for again', async ({ box }) => {
  const cases: Case[] = Array.from({ length: 11 }, (_, index) => ({
    finding: onLib(`fault ${index}`, { severity: index === 0 ? 'medium' : 'high' }),
    test: index === 1 ? { ...SHOWS_BUG, command: [] } : 'no',
  }));
  const { report, proofs, briefs } = await proveScripted(box, cases);
  expect(proofs.slice(0, 3)).toMatchObject([undefined, because(/no test was written/), because(/cannot be tested/)]);
  expect(report.warnings).toEqual([expect.stringMatching(/only the 10 most severe.*leaves out 1/)]);
  expect(briefs.at(-1)).toContain('a "command" that is a list of strings');
});
