// `--dry-run`: plans a review as a real run does, and describes each call instead of making it.

import { quoteForShell } from '../backends/args.ts';
import type { EarlierRounds } from './plan/plan.ts';
import type { Context } from './platform/context.ts';
import { printable } from './platform/text.ts';
import { coverageOf, truncationWarnings } from './report/coverage.ts';
import { describeWarnings } from './report/warnings.ts';
import type { ReviewRequest } from './request.ts';
import { prepareAndPlan } from './review.ts';
import { buildCall } from './reviewers/call.ts';
import { launchFor, seatFolder } from './reviewers/launch.ts';
import { SKIPPING_RUNNER } from './reviewers/skipping-runner.ts';

export type DryRun = Awaited<ReturnType<typeof dryRun>>;

/** No CLI is started, not even for a probe, so the command lines lack the flags that depend on one. */
export async function dryRun(request: ReviewRequest, earlier: EarlierRounds, context: Context) {
  const { change, triage, settings, authors } = request;
  const { plan, warnings } = await prepareAndPlan(request, earlier, SKIPPING_RUNNER, context);
  const seats = plan.seats.map((seat, index) => {
    const { reviewer, role, part, access } = seat;
    const launch = launchFor(reviewer, access, change.scratch, settings, context.env);
    const {
      args,
      env = {},
      brief,
    } = buildCall(seat, { ...launch, folder: seatFolder(change.scratch, index + 1), probed: {} });
    const { round, manager, pool } = role.drawn ?? {};
    const command = [reviewer.executable, ...args];
    return { reviewer: reviewer.name, role: role.name, part, round, manager, pool, command, env, brief };
  });
  const coverage = coverageOf(plan, plan.seats);
  return {
    dry_run: true,
    target: change.target,
    self: authors.caller,
    panel: plan.panel,
    tier: triage.tier,
    tier_reasons: triage.reasons,
    guidelines: plan.guidelines,
    focus: plan.focus,
    warnings: describeWarnings([...warnings, ...plan.warnings, ...truncationWarnings(coverage)]),
    reviewers: plan.reviewers.map(({ name, vendor, model = null, skipped }) => ({
      name,
      vendor,
      model,
      asked: seats.some(({ reviewer }) => reviewer === name),
      reason: skipped?.reason ?? '',
    })),
    seats,
    coverage,
  };
}

export function dryRunText({ reviewers, seats, warnings, tier, panel }: DryRun): string {
  const heading = [
    `Dry run: ${panel} panel, ${tier} tier. Nothing was sent.`,
    ...reviewers.map(
      ({ name, asked, reason }) => `  ${name}: ${asked ? 'would be asked' : `not asked: ${reason || 'no seat'}`}`,
    ),
    ...warnings.map((warning) => `  warning: ${warning}`),
  ];
  const calls = seats.map(({ reviewer, role, part, command, env, brief }) => {
    const variables = Object.entries(env).map(([name, value = '']) => `${name}=${quoteForShell(value)}`);
    const line = [...variables, ...command.map(quoteForShell)].join(' ');
    return `\n=== ${reviewer} as ${role}, part ${part}\n$ ${line}\n\n${brief}`;
  });
  return printable(`${heading.join('\n')}\n${calls.join('')}`);
}
