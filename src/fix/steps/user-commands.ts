// The steps that run the user's `--setup` and `--test` commands in the run's worktree, with the user's rights. With
// `--sandbox`, the tests run in the sandbox instead.

import type { FixRun } from '../../../schemas/fix-run.ts';
import { withoutHookVariables } from '../../git/git.ts';
import type { Context } from '../../platform/context.ts';
import { deadline, MINUTE } from '../../platform/deadline.ts';
import { runProcess } from '../../platform/process.ts';
import { oneLine } from '../../platform/text.ts';
import { runSandboxed } from '../sandboxed.ts';
import { Pause, type Step } from '../step.ts';

const OUTPUT_TAIL = 6000;

export const runSetup: Step = async (run, _repository, context) => {
  if (!run.rules.setup) return {};
  const { passed, output } = await runCommand(run.rules.setup, run, context);
  if (!passed) throw new Pause(`--setup failed: ${oneLine(output.slice(-500))}`);
  return {};
};

export const runTests: Step = async (run, repository, context) => {
  const { test, sandbox } = run.rules;
  if (!test) return { passed: true };
  const { passed, output } = await (sandbox
    ? runSandboxed(test, run, repository, context)
    : runCommand(test, run, context));
  return { passed, changes: { lastTest: { head: run.head, passed, output: passed ? '' : output } } };
};

export const runBaseline: Step = async (run, repository, context) => {
  const outcome = await runTests(run, repository, context);
  const note = 'the tests failed before any edit, so their failing says nothing about an edit';
  return outcome.passed ? outcome : { ...outcome, notes: [note] };
};

async function runCommand(command: string, run: FixRun, { env, log, signal }: Context) {
  const { ending, exit, stdout } = await runProcess('/bin/sh', ['-c', `exec 2>&1\n${command}`], {
    cwd: run.worktree,
    env: withoutHookVariables(env),
    signal: deadline(run.rules.max_minutes * MINUTE, signal),
    privateArgs: true,
    log,
  });
  signal?.throwIfAborted();
  const tail = stdout.toString().slice(-OUTPUT_TAIL).toWellFormed();
  return {
    passed: exit === 0,
    output: ending === 'exited' ? tail : `${tail}\n[stopped: out of time, or too much output]`,
  };
}
