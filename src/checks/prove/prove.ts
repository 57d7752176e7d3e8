// `--prove`: has a reviewer write a test for each finding, and runs it in the sandbox. A finding gains a `proof`, and is
// never removed: a test shows that behaviour differs, not that the difference is a fault.

import pLimit from 'p-limit';
import type { Proof } from '../../../schemas/proof.ts';
import type { Finding } from '../../../schemas/report.ts';
import { atLeast, bySeverity } from '../../../schemas/severity.ts';
import type { Warning } from '../../../schemas/warning.ts';
import { byRank } from '../../findings/merge.ts';
import { withProof } from '../../findings/to-finding.ts';
import { proverBrief } from '../../plan/briefs/prove.ts';
import { messageOf, UsageError } from '../../platform/errors.ts';
import { ask, type Question } from '../../reviewers/ask.ts';
import type { Reviewer } from '../../reviewers/select.ts';
import { describeSandbox } from '../../sandbox/describe.ts';
import type { Check, CheckInput, Proving } from '../check.ts';
import { fastestReviewer, fitting } from '../seating.ts';
import { type ProverAnswer, readTests, type WrittenTest } from './read-tests.ts';
import { type TestSetup, tryTest } from './try-test.ts';
import { headTree, kindByName } from './versions.ts';

const MAX_FINDINGS = 10;
const BATCH_SIZE = 5;
const TESTS_AT_ONCE = 2;

export const prove: Check = async ({ findings, setAside }, { proving, results, ...input }) => {
  const eligible = findings
    .filter(({ severity, carried, proof }) => atLeast(severity, 'medium') && !(carried && proof))
    .sort((a, b) => bySeverity(a.severity, b.severity));
  const chosen = eligible.slice(0, MAX_FINDINGS);
  const reviewer =
    fastestReviewer(results) ?? (results.find(({ status }) => status === 'ok') ?? results[0])?.seat.reviewer;
  if (!proving || !reviewer || chosen.length === 0) return { findings, setAside, warnings: [] };

  const { proofs, warnings } = await proveFindings(chosen, reviewer, { ...input, proving });
  if (eligible.length > chosen.length)
    warnings.push({ code: 'too_many_to_prove', count: eligible.length - chosen.length, limit: MAX_FINDINGS });
  return { findings: findings.map((one) => withProof(one, proofs.get(one.id))).sort(byRank), setAside, warnings };
};

type ProveInput = Pick<CheckInput, 'workspace' | 'runner'> & {
  plan: Pick<CheckInput['plan'], 'schedule' | 'briefBytes'>;
  proving: Proving;
};

/** Returns a proof for each finding, by its id. An interrupt or a failure makes the unfinished ones inconclusive. */
export async function proveFindings(findings: Finding[], reviewer: Reviewer, input: ProveInput): Promise<ProofResults> {
  const outcome: ProofResults = { proofs: new Map(), warnings: [] };
  const fresh = findings.map(({ proof: _earlier, ...finding }): Finding => finding);
  const stopped = await writeAndRun(fresh, reviewer, input, outcome).catch((error: unknown) =>
    input.proving.signal?.aborted ? 'the review was interrupted' : messageOf(error),
  );
  const { proofs, warnings } = outcome;
  if (stopped !== undefined) {
    for (const { id } of findings) if (!proofs.has(id)) proofs.set(id, withoutTest(reviewer, stopped));
    warnings.push({ code: 'proving_stopped', reason: stopped });
  }
  const lockfiles = input.workspace.files.filter((file) => kindByName(file) === 'lockfile').map(({ path }) => path);
  if (lockfiles.length > 0) warnings.push({ code: 'dependencies_stale', paths: lockfiles });
  return outcome;
}

/** It is filled in as the work goes on, so that what was finished survives an interrupt. */
type ProofResults = { proofs: Map<string, Proof>; warnings: Warning[] };

async function writeAndRun(
  findings: Finding[],
  reviewer: Reviewer,
  { proving, plan, workspace, runner }: ProveInput,
  { proofs, warnings }: ProofResults,
): Promise<undefined> {
  const timeLeft = () => runner.timeFor(reviewer, plan.schedule.runTest);
  const timeForRun = () => {
    if (timeLeft() <= 0) throw new UsageError('the time limit was reached; raise --timeout-minutes');
    return timeLeft();
  };
  const { sandbox, change } = proving;
  const head = await headTree(change, sandbox.trees);
  const headPaths = new Set(await sandbox.trees.list(head));
  const { files, snapshot } = workspace;
  const setup: TestSetup = { sandbox, head, headPaths, base: change.base, files, snapshot, timeForRun };
  const context = { files, sandbox: await describeSandbox(sandbox, head, timeForRun()), briefBytes: plan.briefBytes };
  const limit = pLimit(TESTS_AT_ONCE);

  async function runTest(finding: Finding, written: WrittenTest): Promise<Proof> {
    const { id, claim } = finding;
    proving.onEvent?.({ type: 'proof', id, claim, result: 'running' });
    const proof = await tryTest(finding, written, setup);
    proving.onEvent?.({ type: 'proof', id, claim, result: proof.result });
    return { ...proof, by: reviewer.name };
  }

  /** A finding that is asked about again keeps its first proof unless it gets a new test. */
  async function attempt(some: Finding[], doing: string): Promise<void> {
    const question: Question<Finding, ProverAnswer> = {
      label: (batch) => `${doing}, batch ${batch}`,
      pick: () => reviewer,
      fits: fitting(BATCH_SIZE, plan.briefBytes / 4),
      brief: (batch) => proverBrief(batch, context),
      read: readTests,
      warn: (unanswered) => (unanswered.reason ? { code: 'no_tests_written', ...unanswered } : undefined),
    };
    const asked = await ask(question, some, runner, plan.schedule.writeTests);
    warnings.push(...asked.warnings);
    await allFinished(
      some.map(async (finding) => {
        const { id, proof } = finding;
        const answer = asked.answers.get(finding)?.value;
        if (answer && 'written' in answer) {
          proofs.set(id, await limit(() => runTest(finding, answer.written)));
        } else if (answer) {
          const declined = withoutTest(reviewer, `it cannot be tested here: ${answer.untestable || 'no reason given'}`);
          proofs.set(id, { ...declined, ...proof, reason: declined.reason });
        } else if (!proof) {
          const reason = asked.failures.get(finding) || 'the reply has none for it';
          proofs.set(id, withoutTest(reviewer, `no test was written: ${reason}`));
        }
      }),
    );
  }

  await attempt(findings, 'writing tests');
  const undecided = findings
    .map((finding) => ({ ...finding, proof: proofs.get(finding.id) }))
    .filter(({ proof }) => proof?.result === 'inconclusive' && proof.test);
  if (timeLeft() > 0) await attempt(undecided, 'correcting tests');
}

const withoutTest = ({ name }: Reviewer, reason: string): Proof => ({
  result: 'inconclusive',
  reason,
  by: name,
  runs: [],
});

/** Like `Promise.all`, but nothing is still running when it throws. */
async function allFinished(tasks: Promise<void>[]): Promise<void> {
  await Promise.allSettled(tasks);
  await Promise.all(tasks);
}
