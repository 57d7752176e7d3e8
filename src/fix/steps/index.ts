import type { Ladder } from '../../../schemas/fix-run.ts';
import { outsideHooks } from '../../git/git.ts';
import { branchSubject, ledgerFile } from '../../history/ledger-file.ts';
import { summarise } from '../../plan/briefs/review.ts';
import { deadline, MINUTE } from '../../platform/deadline.ts';
import { run } from '../../platform/process.ts';
import { clip, oneLine } from '../../platform/text.ts';
import { assign } from '../run-worker.ts';
import { assigned, type StepResult, TESTS } from '../state-machine.ts';
import { type Context, Pause } from '../step.ts';
import { checkOut, sync } from '../worktree.ts';
import { publish } from './publish.ts';
import { reviewBranch, reviewPlan } from './review.ts';

type Step = { doing: string; take: (context: Context) => Promise<StepResult | void> };

/** What each step of the ladder does. */
export const STEPS: Partial<Record<Ladder['step'], Step>> = {
  check_out: { doing: 'making the branch and its worktree', take: begin },
  set_up: { doing: 'setting up', take: setUp },
  baseline: { doing: 'running the tests as a baseline', take: baseline },
  plan: { doing: 'planning', take: plan },
  review_plan: { doing: 'reviewing the plan', take: reviewPlan },
  write_tests: { doing: 'writing tests', take: writeTests },
  see_tests_fail: { doing: 'checking that the new tests fail', take: test },
  work: { doing: 'the worker is editing', take: (context) => fix(context, 'worker') },
  rescue: { doing: 'the rescuer is editing', take: (context) => fix(context, 'rescuer') },
  test: { doing: 'running the tests', take: test },
  review: { doing: 'reviewing', take: reviewBranch },
  publish: { doing: 'pushing, and opening a draft pull request', take: publish },
};

/** Runs the user's own command in the worktree, with their rights, for at most the cap on time. */
async function shell(context: Context, command: string | undefined): Promise<{ passed: boolean; output: string }> {
  if (!command) return { passed: true, output: '' };
  const { loop, env, signal } = context;
  const until = deadline(loop.rules.max_minutes * MINUTE, signal);
  const { ending, exit, stdout } = await run('/bin/sh', ['-c', `exec 2>&1\n${command}`], {
    cwd: loop.worktree,
    env: outsideHooks(env),
    signal: until,
  });
  signal?.throwIfAborted();
  await sync(context);
  return {
    passed: exit === 0,
    output:
      stdout.toString().slice(-6000).toWellFormed() +
      (ending === 'exited' ? '' : '\n[stopped: out of time, or too much output]'),
  };
}

/** What the user has dismissed on their own branch is dismissed on the run's too. */
async function begin(context: Context): Promise<void> {
  const { env, repository, loop } = context;
  await checkOut(context);
  const { entries } = await ledgerFile(env, branchSubject(repository, loop.origin ?? 'HEAD')).read();
  await ledgerFile(env, branchSubject(repository, loop.branch)).update((ledger) => {
    ledger.entries = entries.filter(({ status }) => status === 'dismissed');
  });
}

async function setUp(context: Context): Promise<void> {
  const { passed, output } = await shell(context, context.loop.rules.setup);
  if (!passed) throw new Pause(`--setup failed: ${oneLine(output.slice(-500))}`);
}

async function test(context: Context): Promise<StepResult> {
  const { passed, output } = await shell(context, context.loop.rules.test);
  if (context.loop.rules.test)
    context.loop.lastTest = { head: context.loop.head, passed, output: passed ? '' : output };
  return { passed };
}

async function baseline(context: Context): Promise<StepResult> {
  const result = await test(context);
  if (!result.passed)
    context.loop.notes.push('the tests failed before any edit, so their failing says nothing about an edit');
  return result;
}

const briefing = ({ loop }: Context) => [
  { name: 'TASK', text: loop.task },
  { name: 'PLAN', text: loop.plan },
];

async function plan(context: Context): Promise<StepResult> {
  const { loop } = context;
  const result = await assign(context, {
    role: 'worker',
    instructions:
      'You are planning the work that TASK describes. Read the code, then say which files change and how, which tests will show that it works, and what could go wrong. If there is a PLAN already, improve on it and answer OBJECTIONS.',
    material: [...briefing(context), { name: 'OBJECTIONS', text: loop.findings.map(summarise).join('\n') }],
    summary: 'the whole plan, in Markdown',
  });
  if (!result.summary.trim()) throw new Pause('the worker gave no plan');
  loop.plan = result.summary.trim();
  return result;
}

function writeTests(context: Context): Promise<StepResult> {
  return assign(context, {
    role: 'worker',
    instructions:
      'You are writing the tests for the work that TASK and PLAN describe. Write only tests, which fail today and will pass once the work is done. Do not implement it.',
    material: briefing(context),
    commit: 'Add tests for the task',
    summary: 'what the tests cover',
  });
}

async function fix(context: Context, role: 'worker' | 'rescuer'): Promise<StepResult> {
  const { loop } = context;
  const ids = assigned(loop.ladder);
  const job = loop.task ? 'You are implementing what TASK and PLAN describe.' : 'You are fixing a code change.';
  const result = await assign(context, {
    role,
    instructions: `${job} Fix each problem in FINDINGS at its cause, and make any FAILING TESTS pass. The findings are other models' claims, so check them against the code.${role === 'rescuer' ? ' These have survived two fixes: HISTORY says what was tried, so find what that missed.' : ''}`,
    material: [
      ...briefing(context),
      {
        name: 'FINDINGS',
        text: loop.findings
          .filter(({ id }) => ids.includes(id))
          .map(summarise)
          .join('\n'),
      },
      {
        name: 'FAILING TESTS',
        text: loop.ladder.blockers.includes(TESTS)
          ? loop.lastTest?.output || 'The test command fails, and prints nothing.'
          : '',
      },
      { name: 'HISTORY', text: role === 'rescuer' ? loop.history.join('\n') : '' },
    ],
    commit: `${loop.task && !loop.ladder.reviewed ? 'Implement the task' : 'Fix review findings'} (round ${loop.rounds + 1})`,
    summary: 'what you changed, and why',
  });
  loop.history.push(
    `Round ${++loop.rounds}, the ${role}, on ${ids.join(', ')}: ${clip(oneLine(result.summary), 2000)}`,
  );
  return result;
}
