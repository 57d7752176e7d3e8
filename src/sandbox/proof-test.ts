// Runs the test of a proof, and says how it went. An exit code cannot tell a failed assertion from a failed import, or a
// pass from a skip, so the test also creates one file before its deciding check and another after it.

import { PASSED_FILE, type Proof, STARTED_FILE } from '../../schemas/proof.ts';
import { ENDINGS, type SandboxResult } from './launch.ts';
import type { Sandbox, SandboxRun } from './sandbox.ts';

export type ProofTest = Required<Pick<Proof, 'test' | 'command'>>;

export type TestRun = Pick<SandboxResult, 'exit' | 'output'> & {
  /** `failed` means that the deciding check failed, and `unclear` is every other way of not passing. */
  outcome: 'passed' | 'failed' | 'unclear';
  /** Whether it got as far as its deciding check. */
  started: boolean;
  /** What happened, as the end of a sentence that starts with "the test". */
  summary: string;
};

/** The test's file replaces any that the commit has at its path, so an edit to the test cannot make it pass. */
export async function runProofTest(
  sandbox: Sandbox,
  { test, command }: ProofTest,
  where: Pick<SandboxRun, 'commit' | 'timeoutMs' | 'dependenciesFrom'>,
): Promise<TestRun> {
  const lookFor = [STARTED_FILE, PASSED_FILE];
  const { ending, exit, output, found } = await sandbox.run({ ...where, argv: command, files: [test], lookFor });
  const [started, passed] = [found.includes(STARTED_FILE), found.includes(PASSED_FILE)];
  const result = (outcome: TestRun['outcome'], summary: string) => ({ outcome, summary, started, exit, output });

  if (ending !== 'exited') return result('unclear', ENDINGS[ending]);
  if (!started) return result('unclear', 'does not get as far as its check');
  // Shells exit with these codes when a program cannot be found or run.
  if (exit === 126 || exit === 127) return result('unclear', 'needs a program that cannot be run');
  if (exit === 0) return passed ? result('passed', 'passes') : result('unclear', 'exits 0 without finishing its check');
  return passed ? result('unclear', 'passes its check but then fails') : result('failed', 'fails');
}
