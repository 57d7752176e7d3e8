// Scripts a reviewer that raises some findings, and then writes the tests for them.

import { expect } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import type { TestBox } from '../support/box.ts';
import { block } from '../support/fixtures.ts';
import { replyText } from '../support/in-memory.ts';

export type ScriptedTest = { path: string; content: string; command: string[]; control?: string[]; patch?: string };

/** A string is a reason why the finding is untestable. `second` is the answer when the first is sent back. */
export type Case = {
  finding: { claim: string } & Record<string, unknown>;
  test?: ScriptedTest | string;
  second?: ScriptedTest;
};

export function proverReply(cases: Case[], brief: string): string {
  const asked = block(brief, 'SANDBOX') && block(brief, 'FINDINGS');
  if (!asked) return replyText(cases.map(({ finding }) => ({ severity: 'high', evidence: 'x', ...finding })));
  const answers = asked.split('\n').map((line) => {
    const { id, claim } = JSON.parse(line) as { id: string; claim: string };
    const { test, second } = cases.find(({ finding }) => finding.claim === claim) ?? {};
    return { id, answer: block(brief, 'ATTEMPTS') ? second : test };
  });
  const tests = answers.flatMap(({ id, answer }) => (typeof answer === 'object' ? { id, ...answer } : []));
  const untestable = answers.flatMap(({ id, answer }) => (typeof answer === 'string' ? { id, reason: answer } : []));
  return JSON.stringify({ tests, untestable });
}

export const scriptProver = (box: TestBox, cases: Case[]) =>
  box.reviewers(['codex'], ({ brief }) => ({ text: proverReply(cases, brief) }));

export const proofsOf = ({ findings }: Report, cases: Case[]) =>
  cases.map(({ finding }) => findings.find(({ claim }) => claim === finding.claim)?.proof);

export const because = (reason: RegExp) => ({ result: 'inconclusive', reason: expect.stringMatching(reason) });

/** Runs `--prove`, and returns the report and the proof of each case, in their order. */
export async function proveCases(box: TestBox, cases: Case[], ...flags: string[]) {
  const report = await scriptProver(box, cases).run('--prove', ...flags);
  const proofs = proofsOf(report, cases);
  return { report, proofs, results: proofs.map((proof) => proof?.result) };
}

// A project in shell, whose tests take no time to start. The change breaks `double` for negative numbers.
export const GOOD = 'double() {\n  echo $(($1 * 2))\n}\n';
export const BAD = 'double() {\n  echo $((${1#-} * 2))\n}\n';
export const FIX = '--- a/lib.sh\n+++ b/lib.sh\n@@ -9,9 +9,9 @@\n-  echo $((${1#-} * 2))\n+  echo $(($1 * 2))\n';

export const edit = (path: string, from: string, to: string) =>
  `--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${from}\n+${to}\n`;

export const onLib = (claim: string, more: object = {}) => ({ claim, file: 'lib.sh', line: 2, ...more });

export const shellTest = (check: string, load = '. ./lib.sh; [ "$(double 1)" = 2 ]'): ScriptedTest => ({
  path: 'tests/check.sh',
  content: `set -e\n${load}\n[ "$1" != control ] || exit 0\n${check}\n`,
  command: ['sh', 'tests/check.sh'],
  control: ['sh', 'tests/check.sh', 'control'],
});

export const SHOWS_BUG = shellTest('[ "$(double -2)" = -4 ] || { echo "got $(double -2)"; exit 1; }');
export const TRUE_CASE: Case = { finding: onLib('the sign is lost'), test: SHOWS_BUG };
