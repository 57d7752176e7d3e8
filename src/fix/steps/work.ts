// The steps in which a model works: writing a plan, writing tests, and fixing what blocks.

import { fixingTask, planningTask, testWritingTask } from '../../plan/briefs/worker.ts';
import { clip, oneLine } from '../../platform/text.ts';
import { type Assignment, runWorker } from '../run-worker.ts';
import { assignedBlockers, FAILING_TESTS } from '../state-machine.ts';
import { Pause, type Step } from '../step.ts';

export const writePlan: Step = async (run, repository, context) => {
  const outcome = await runWorker({ as: 'worker', task: planningTask(run, run.findings) }, run, repository, context);
  const plan = outcome.summary.trim();
  if (!plan) throw new Pause('the worker gave no plan');
  return { ...outcome, changes: { ...outcome.changes, plan } };
};

export const writeTests: Step = (run, repository, context) =>
  runWorker({ as: 'worker', task: testWritingTask(run), subject: 'Add tests for the task' }, run, repository, context);

export const fixAs =
  (as: Assignment['as']): Step =>
  async (run, repository, context) => {
    const ids = assignedBlockers(run.ladder);
    const round = run.rounds + 1;
    const task = fixingTask(
      run,
      run.findings.filter(({ id }) => ids.includes(id)),
      run.ladder.blockers.includes(FAILING_TESTS) ? (run.lastTest?.output ?? '') : undefined,
      as === 'rescuer' ? run.history : undefined,
    );
    const subject = `${run.task && !run.ladder.reviewed ? 'Implement the task' : 'Fix review findings'} (round ${round})`;
    const outcome = await runWorker({ as, task, subject }, run, repository, context);
    const attempt = `Round ${round}, the ${as}, on ${ids.join(', ')}: ${clip(oneLine(outcome.summary), 2000)}`;
    return { ...outcome, changes: { ...outcome.changes, rounds: round, history: [...run.history, attempt] } };
  };
