// Runs the test of a proof, and says how it went. An exit code cannot tell a failed assertion from a failed import, or a
// pass from a skip, so the test also creates one file before its deciding check and another after it.
// A test that leaves those files out can be judged only by its exit code and its output.

import { basename } from 'node:path';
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

export const reportsItsSteps = ({ test }: ProofTest) => test.content.includes(basename(STARTED_FILE));

// How compilers, interpreters and test runners say that code could not be loaded. A match only ever counts against a test.
const CANNOT_LOAD =
  /\b(Syntax|Indentation|Import|Name|Reference|Load|NoClassDefFound|ModuleNotFound)Error\b|MODULE_NOT_FOUND|cannot (find|open|load|resolve)|failed to (load|resolve)|is not a function|has no attribute|no such file|: not found|command not found|syntax error|undefined reference|:\d+: (fatal )?error\b|could not compile|(build|setup) failed|error collecting|no tests?\b/i;

/** The test's file replaces any that the commit has at its path, so an edit to the test cannot make it pass. */
export async function runProofTest(
  sandbox: Sandbox,
  { test, command }: ProofTest,
  where: Pick<SandboxRun, 'commit' | 'timeoutMs' | 'dependenciesFrom'>,
): Promise<TestRun> {
  const lookFor = [STARTED_FILE, PASSED_FILE];
  const { ending, exit, output, found } = await sandbox.run({ ...where, argv: command, files: [test], lookFor });
  const [started, passed] = reportsItsSteps({ test, command })
    ? [found.includes(STARTED_FILE), found.includes(PASSED_FILE)]
    : [exit === 0 || !CANNOT_LOAD.test(output), exit === 0];
  const result = (outcome: TestRun['outcome'], summary: string) => ({ outcome, summary, started, exit, output });

  if (ending !== 'exited') return result('unclear', ENDINGS[ending]);
  if (!started) return result('unclear', 'does not get as far as its check');
  // Shells exit with these codes when a program cannot be found or run.
  if (exit === 126 || exit === 127) return result('unclear', 'needs a program that cannot be run');
  if (exit === 0) return passed ? result('passed', 'passes') : result('unclear', 'exits 0 without finishing its check');
  return passed ? result('unclear', 'passes its check but then fails') : result('failed', 'fails');
}
