// The steps in which a model works: writing a plan, writing tests, and fixing what blocks.

import type { FixRun } from '../../../schemas/fix-run.ts';
import type { Finding } from '../../../schemas/report.ts';
import { isReproduced } from '../../findings/to-finding.ts';
import { fixingTask, planningTask, testWritingTask } from '../../plan/briefs/worker.ts';
import { maskSecrets } from '../../platform/secrets.ts';
import { clip, oneLine, printableLine } from '../../platform/text.ts';
import { placeOf } from '../../report/formats/wording.ts';
import { type RunFindings, readRunFindings } from '../run-findings.ts';
import { type Assignment, runWorker } from '../run-worker.ts';
import { assignedBlockers, FAILING_TESTS } from '../state-machine.ts';
import { Pause, type Step } from '../step.ts';

export const writePlan: Step = async (run, repository, context) => {
  const { open } = await readRunFindings(run, context);
  const outcome = await runWorker({ as: 'worker', task: planningTask(run, open) }, run, repository, context);
  const plan = outcome.summary.trim();
  if (!plan) throw new Pause('the worker gave no plan');
  return { ...outcome, changes: { ...outcome.changes, plan } };
};

export const writeTests: Step = (run, repository, context) =>
  runWorker({ as: 'worker', task: testWritingTask(run), message: 'Add tests for the task' }, run, repository, context);

export const fixAs =
  (as: Assignment['as']): Step =>
  async (run, repository, context) =>
    fixWith((job) => runWorker(job, run, repository, context), as, run, await readRunFindings(run, context));

type Work = (assignment: Assignment) => ReturnType<typeof runWorker>;

export async function fixWith(work: Work, as: Assignment['as'], run: FixRun, { open }: RunFindings) {
  const ids = assignedBlockers(run.ladder);
  const round = run.rounds + 1;
  const findings = open.filter(({ id }) => ids.includes(id));
  const task = fixingTask(
    run,
    findings,
    run.ladder.blockers.includes(FAILING_TESTS) ? (run.lastTest?.output ?? '') : undefined,
    as === 'rescuer' ? run.history : undefined,
  );
  const subject = `${run.task && !run.ladder.reviewed ? 'Implement the task' : 'Fix review findings'} (round ${round})`;
  const message = [subject, findings.map(describeForCommit).join('\n')].filter(Boolean).join('\n\n');
  const tests = run.rules.keep_tests ? findings.filter(isReproduced).flatMap(({ proof }) => proof?.test ?? []) : [];
  const outcome = await work({ as, task, message, tests });
  const attempt = `Round ${round}, the ${as}, on ${ids.join(', ')}: ${clip(oneLine(outcome.summary), 2000)}`;
  return { ...outcome, changes: { ...outcome.changes, rounds: round, history: [...run.history, attempt] } };
}

/** A forge acts on a commit message's mentions, "closes #1" and "[skip ci]", so a reviewer's words lose those marks. */
function describeForCommit(finding: Finding): string {
  const text = maskSecrets(printableLine([placeOf(finding), finding.claim].filter(Boolean).join(': ')));
  const inert = text
    .replace(/[@#!](?=\w)|:(?=\/\/)|\bGH-/gi, '$& ')
    .replaceAll('[', '(')
    .replaceAll(']', ')');
  return `- ${finding.id} (${finding.severity}) ${clip(inert, 300)}`;
}
