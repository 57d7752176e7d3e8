// Runs one finding's test on several versions of the code, and decides from the exit codes alone what that shows.

import type { Proof, ProofRun } from '../../../schemas/proof.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { UsageError } from '../../platform/errors.ts';
import { listSome } from '../../platform/text.ts';
import { ENDINGS, type SandboxResult } from '../../sandbox/launch.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { WrittenTest } from './read-tests.ts';
import { filesToBreak, patchedTree, suggestionPatch } from './versions.ts';

/** What the tests of one review run on. */
export type TestSetup = {
  sandbox: Sandbox;
  head: string;
  headPaths: ReadonlySet<string>;
  base: string | null;
  files: ChangedFile[];
  snapshot: Snapshot;
  /** The time limit of a run that starts now. It throws a `UsageError` if no time is left. */
  timeForRun: () => number;
};

type Decision = Pick<Proof, 'result' | 'reason' | 'patch'>;
type RunOn = (on: ProofRun['on'], commit: string) => Promise<SandboxResult>;

const inconclusive = (reason: string): Decision => ({ result: 'inconclusive', reason });

export async function tryTest(finding: Finding, written: WrittenTest, setup: TestSetup): Promise<Omit<Proof, 'by'>> {
  const { test, command, control } = written;
  const runs: ProofRun[] = [];
  const runOn: RunOn = async (on, commit) => {
    const argv = (on === 'control' && control) || command;
    const run = await setup.sandbox.run({ commit, argv, files: [test], timeoutMs: setup.timeForRun() });
    runs.push({ on, exit: run.exit, output: run.output });
    return run;
  };
  const decision = await decide(finding, written, runOn, setup).catch((error: unknown) => inconclusive(causeOf(error)));
  return { ...decision, test, command, ...(control && { control }), runs };
}

async function decide(finding: Finding, written: WrittenTest, runOn: RunOn, setup: TestSetup): Promise<Decision> {
  const { head, base, headPaths, files, snapshot, sandbox } = setup;
  const { path } = written.test;
  if (headPaths.has(path)) return inconclusive(`the test would replace ${path}, and has to be a new file`);

  /** A pass counts only if the test then fails when the finding's file cannot be loaded. Returns why it does not. */
  async function doubtAbout(passedOn: string): Promise<string | undefined> {
    const paths = filesToBreak(finding, files, headPaths, new Set(await sandbox.trees.list(passedOn)));
    const named = listSome(paths) || finding.file || 'the changed code';
    const run =
      paths.length > 0 ? await runOn('broken', await sandbox.trees.wrap(passedOn, paths, GARBAGE)) : undefined;
    if (!run || run.exit === 0) return `passes without loading ${named}`;
    return run.exit === null ? `${describe(run)} when ${named} is broken on purpose` : undefined;
  }

  const first = await runOn('head', head);
  if (first.exit === 0) {
    const doubt = await doubtAbout(head);
    return doubt ? inconclusive(`the test ${doubt}`) : { result: 'not_reproduced' };
  }
  if (!fails(first)) return inconclusive(`the test ${describe(first)} on this change`);
  const control = written.control && (await runOn('control', head));
  if (control && control.exit !== 0)
    return inconclusive(`its control ${describe(control)} too, so the test may fail for another reason`);
  const again = await runOn('head', head);
  if (!fails(again)) return inconclusive(`the test fails on this change once, and then ${describe(again)}`);

  const doubtOn = async (on: ProofRun['on'], commit: string) => {
    const run = await runOn(on, commit);
    return run.exit === 0 ? doubtAbout(commit) : describe(run);
  };
  const onBase = base === null ? 'cannot run' : await doubtOn('base', base);
  if (!onBase) return { result: 'reproduced' };
  const causes = [base === null ? 'there is no base' : `on the base it ${onBase}`];
  for (const [name, patch] of Object.entries({
    patch: written.patch,
    suggestion: suggestionPatch(finding, snapshot),
  })) {
    if (!patch) continue;
    const doubt = await patchedTree(head, patch, finding, files, sandbox.trees).then(
      (tree) => doubtOn('patched', tree).then((why) => why && `with the ${name} it ${why}`),
      (error: unknown) => `the ${name} was refused, because ${causeOf(error)}`,
    );
    if (!doubt) return { result: 'reproduced', patch };
    causes.push(doubt);
  }
  return inconclusive(`the test fails on this change, but ${causes.join('; ')}`);
}

// No language can load a file that has this line at both ends. The text stays, so a test that only searches it still passes.
const GARBAGE = '\n)]} "This file was broken on purpose.\n';

/** Shells exit with 126 and 127 when a program cannot be run or found. */
const fails = ({ exit }: SandboxResult) => exit !== null && ![0, 126, 127].includes(exit);

/** The end of a sentence that starts with "the test". */
function describe(run: SandboxResult): string {
  if (run.ending !== 'exited') return ENDINGS[run.ending];
  return run.exit === 0 ? 'passes' : fails(run) ? 'fails' : 'needs a program that cannot be run';
}

/** Any error but a `UsageError` is an interrupt or a bug, and is thrown again. */
function causeOf(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  throw error;
}
