// Runs a `fix` or `build` run's commands in the sandbox: the user's tests with `--sandbox`, and the tests of proofs.

import type { FixRun } from '../../schemas/fix-run.ts';
import type { Finding } from '../../schemas/report.ts';
import { readUserConfig } from '../config/config-file.ts';
import { isReproduced } from '../findings/to-finding.ts';
import type { Repository } from '../git/repository.ts';
import type { Context } from '../platform/context.ts';
import { MINUTE } from '../platform/deadline.ts';
import { ENDINGS } from '../sandbox/launch.ts';
import { openRepositorySandbox } from '../sandbox/sandbox.ts';

const PROOF_TIMEOUT_MS = 2 * MINUTE;

/** Throws a `UsageError` that names the fix if there is no working sandbox here. */
export const openFixSandbox = async (repository: Repository, context: Context) =>
  openRepositorySandbox(repository, { ...(await readUserConfig(context))?.config.sandbox }, context);

/** `--setup` installs dependencies in the run's worktree. Without it, those of the user's checkout are used. */
const onBranch = ({ head, rules, worktree }: FixRun) => ({
  commit: head,
  dependenciesFrom: rules.setup ? worktree : undefined,
});

export async function runSandboxed(command: string, run: FixRun, repository: Repository, context: Context) {
  const sandbox = await openFixSandbox(repository, context);
  const timeoutMs = run.rules.max_minutes * MINUTE;
  const { ending, exit, output } = await sandbox.run({ ...onBranch(run), argv: ['/bin/sh', '-c', command], timeoutMs });
  return { passed: exit === 0, output: ending === 'exited' ? output : `${output}\n[the command ${ENDINGS[ending]}]` };
}

/** Those of the reproduced findings whose test does not pass on the run's branch, each with what the test printed now. */
export async function withFailingProofs(
  findings: Finding[],
  run: FixRun,
  repository: Repository,
  context: Context,
): Promise<Finding[]> {
  if (!findings.some(isReproduced)) return [];
  const sandbox = await openFixSandbox(repository, context);
  const failing: Finding[] = [];
  for (const finding of findings.filter(isReproduced)) {
    const { proof } = finding;
    if (!proof?.test || !proof.command) continue;
    // The test's file replaces any that the branch has at its path, so an edit to the test cannot make it pass.
    const where = { ...onBranch(run), files: [proof.test], timeoutMs: PROOF_TIMEOUT_MS };
    const { exit, output } = await sandbox.run({ ...where, argv: proof.command });
    if (exit === 0) continue;
    const runs = [{ on: 'head' as const, exit, output }, ...proof.runs.filter(({ on }) => on !== 'head')];
    failing.push({ ...finding, proof: { ...proof, runs } });
  }
  return failing;
}
