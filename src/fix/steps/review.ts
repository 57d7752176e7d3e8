import { atLeast } from '../../../schemas/severity.ts';
import { blocking } from '../../findings/merge.ts';
import { branchSubject } from '../../history/ledger-file.ts';
import { tracked } from '../../history/tracked-review.ts';
import { withSource } from '../../job.ts';
import type { ReviewOptions } from '../../options.ts';
import type { Material } from '../../plan/briefs/compose.ts';
import { sum } from '../../platform/lists.ts';
import { placeOf } from '../../report/formats/wording.ts';
import { review } from '../../review.ts';
import { callerOf } from '../../reviewers/identity.ts';
import { castRoles } from '../choose-workers.ts';
import type { StepResult } from '../state-machine.ts';
import { type Context, Pause, reviewOptions, tokensOf } from '../step.ts';

const SECURITY_CHECKLIST = `The change is meant to carry out TASK. Check that it does, and go through this security checklist: input that reaches a query, a shell, a path or a page; missing authentication or authorisation; secrets in code or logs; unsafe deserialisation; requests to addresses that a user controls; weak cryptography or randomness; unbounded use of memory or time; new dependencies.`;

const ABOUT_A_PLAN = `The diff is not code, but a plan for TASK. Attack the plan: what it misses, what it would break in the tree, and what is unsafe.`;

const ABOUT_TESTS = `TEST CHANGES lists tests that an automatic fix deleted or may have weakened. Report any such edit that hides a fault.`;

const PLAN_FILE = 'IMPLEMENTATION-PLAN.md';

export function reviewBranch(context: Context): Promise<StepResult> {
  const { task, weakenings, branch, head } = context.loop;
  context.loop.reviewedHead = head;
  const instructions = [task && SECURITY_CHECKLIST, weakenings.length > 0 ? ABOUT_TESTS : ''];
  return judge(context, {}, branch, instructions, [{ name: 'TEST CHANGES', text: weakenings.join('\n') }]);
}

/** The plan goes through the same review, as a patch that adds one file. */
export function reviewPlan(context: Context): Promise<StepResult> {
  const lines = context.loop.plan.split('\n').map((line) => `+${line}\n`);
  const diff = `--- /dev/null\n+++ b/${PLAN_FILE}\n@@ -0,0 +1,${lines.length} @@\n${lines.join('')}`;
  return judge(
    context,
    { target: 'diff:-', diff, include: [PLAN_FILE] },
    `${context.loop.branch} plan`,
    [ABOUT_A_PLAN],
    [],
  );
}

/** Fresh reviewers see the change and the task, and nothing of what a worker said. */
async function judge(
  context: Context,
  target: ReviewOptions,
  name: string,
  instructions: string[],
  material: Material[],
): Promise<StepResult> {
  const { loop, env, repository, signal } = context;
  const options = { ...reviewOptions(context), ...target };
  const { barred } = await withSource(options, async (_, { settings }) =>
    castRoles(settings, env, callerOf(loop.options.self, env), loop.authors),
  );
  const report = await review(options, {
    instructions,
    material: [{ name: 'TASK', text: loop.task }, ...material].filter(({ text }) => text),
    authors: barred,
    recall: tracked({ full: true, subject: branchSubject(repository, name) }),
  });
  signal?.throwIfAborted();

  const lockedOut = report.reviewers.filter(({ cause }) => cause === 'quota' || cause === 'not_logged_in');
  if (lockedOut.length > 0 || report.gaps.length > 0) {
    const failures = report.reviewers
      .filter(({ status }) => status !== 'ok' && status !== 'skipped')
      .map((row) => `${row.name}: ${row.reason}`);
    throw new Pause(`the review is incomplete: ${[...report.gaps, ...failures].join('; ')}`);
  }
  const reverted = report.verdict === 'nothing_to_review';
  const uncited = report.set_aside.filter(
    ({ why, severity }) => why === 'uncited' && atLeast(severity, loop.rules.blocking),
  );
  loop.findings = reverted ? [] : report.findings;
  loop.notes.push(
    ...report.warnings,
    ...uncited.map((one) => `set aside as uncited: ${one.severity}: ${one.claim} (${placeOf(one)})`),
  );
  return {
    blockers: blocking(loop.findings, loop.rules.blocking).map(({ id }) => id),
    concerns: reverted ? ['reverted'] : uncited.length > 0 ? ['uncited'] : [],
    tokens: sum(report.reviewers.map(({ usage }) => tokensOf(usage))),
  };
}
