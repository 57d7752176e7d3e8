// Runs one finding's test on the change and on its controls, and decides what that shows. Only two patterns of runs decide
// anything, and every other is inconclusive.

import type { Proof, ProofRun } from '../../../schemas/proof.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { UsageError } from '../../platform/errors.ts';
import { listSome } from '../../platform/text.ts';
import { reportsItsSteps, runProofTest, type TestRun } from '../../sandbox/proof-test.ts';
import type { Sandbox } from '../../sandbox/sandbox.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';
import type { WrittenTest } from './read-tests.ts';
import { brokenTree, filesToBreak, patchedTree, suggestionPatch } from './versions.ts';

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
type RunOn = (on: ProofRun['on'], commit: string) => Promise<TestRun>;

const inconclusive = (reason: string): Decision => ({ result: 'inconclusive', reason });

export async function tryTest(finding: Finding, written: WrittenTest, setup: TestSetup): Promise<Omit<Proof, 'by'>> {
  const runs: ProofRun[] = [];
  const runOn: RunOn = async (on, commit) => {
    const run = await runProofTest(setup.sandbox, written, { commit, timeoutMs: setup.timeForRun() });
    runs.push({ on, exit: run.exit, output: run.output });
    return run;
  };
  const decision = await decide(finding, written, runOn, setup).catch((error: unknown) => inconclusive(causeOf(error)));
  return { ...decision, test: written.test, command: written.command, runs };
}

async function decide(finding: Finding, written: WrittenTest, runOn: RunOn, setup: TestSetup): Promise<Decision> {
  const { head, headPaths, files, sandbox } = setup;
  const { path } = written.test;
  if (headPaths.has(path)) return inconclusive(`the test would replace ${path}, and has to be a new file`);

  const first = await runOn('head', head);
  if (first.outcome === 'unclear') return inconclusive(`the test ${first.summary} on this change`);
  const decision: Decision =
    first.outcome === 'passed' ? { result: 'not_reproduced' } : await confirmFailure(finding, written, runOn, setup);
  const hasSteps = reportsItsSteps(written);
  if (decision.result === 'inconclusive' || (decision.result === 'not_reproduced' && !hasSteps)) return decision;

  // If the test starts even when the code cannot be loaded, then a syntax error or a missing file would look like the
  // fault, and an installed copy of the project would look like the change.
  const broken = filesToBreak(finding, files, headPaths);
  const { started, exit, summary, output } = await runOn('broken', await brokenTree(head, broken, sandbox.trees));
  const named = listSome(broken) || 'the changed code';
  // Without the steps, the only sign is a failure that breaking the file does not alter. Times and ids differ anyway.
  const wording = (text: string) => text.replace(/[\da-f]*\d[\da-f.]*/g, '0').trim();
  const ignoresFile = hasSteps
    ? started
    : wording(output) !== '' && wording(output) === wording(first.output) && exit === first.exit;
  if (ignoresFile) return inconclusive(`the test reaches its check without loading ${named}`);
  return exit === null ? inconclusive(`the test ${summary} when ${named} is broken on purpose`) : decision;
}

/** A failure counts if it happens again, and if the test passes on the base or with a fix. */
async function confirmFailure(finding: Finding, written: WrittenTest, runOn: RunOn, setup: TestSetup) {
  const { head, base, files, snapshot, sandbox } = setup;
  const again = await runOn('head', head);
  if (again.outcome !== 'failed') return inconclusive(`the test fails on this change once, and then ${again.summary}`);

  const onBase = base === null ? undefined : await runOn('base', base);
  if (onBase?.outcome === 'passed') return { result: 'reproduced' } satisfies Decision;

  const causes = [onBase ? `on the base it ${onBase.summary}` : 'there is no base'];
  const fixes = { patch: written.patch, suggestion: suggestionPatch(finding, snapshot) };
  for (const [name, patch] of Object.entries(fixes)) {
    if (!patch) continue;
    const tree = await patchedTree(head, patch, finding, files, sandbox.trees).catch((error: unknown) => {
      causes.push(`the ${name} was refused, because ${causeOf(error)}`);
    });
    const run = tree ? await runOn('patched', tree) : undefined;
    if (run?.outcome === 'passed') return { result: 'reproduced', patch } satisfies Decision;
    if (run) causes.push(`with the ${name} it ${run.summary}`);
  }
  return inconclusive(`the test fails on this change, but passes nowhere else: ${causes.join('; ')}`);
}

/** Any error but a `UsageError` is an interrupt or a bug, and is thrown again. */
function causeOf(error: unknown): string {
  if (error instanceof UsageError) return error.message;
  throw error;
}
