// `--dry-run`: plans a review as a real run does, and describes each call instead of making it.

import { secondLookBrief } from './plan/briefs/second-look.ts';
import type { EarlierRounds } from './plan/plan.ts';
import { quoteForShell } from './platform/args.ts';
import type { Context } from './platform/context.ts';
import { sum } from './platform/lists.ts';
import { formatCount, plural, printable } from './platform/text.ts';
import { coverageOf, truncationWarnings } from './report/coverage.ts';
import { speaker } from './report/formats/wording.ts';
import { describeWarnings } from './report/warnings.ts';
import type { ReviewRequest } from './request.ts';
import { prepareAndPlan } from './review.ts';
import { buildCall } from './reviewers/call.ts';
import { launchFor, seatFolder } from './reviewers/launch.ts';

export type DryRun = Awaited<ReturnType<typeof dryRun>>;

/** No CLI is started, not even for a probe, so the command lines lack the flags that depend on one. */
export async function dryRun(request: ReviewRequest, earlier: EarlierRounds, context: Context) {
  const { change, triage, settings, authors } = request;
  const { plan, warnings } = await prepareAndPlan(request, earlier, undefined, context);
  const secondLooks = plan.secondLooks.map((seat) => ({ ...seat, ...secondLookBrief(seat, [], plan.briefBytes) }));
  const seats = [...plan.seats, ...secondLooks].map((seat, index) => {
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
  const coverage = coverageOf(plan, [...plan.seats, ...plan.answered]);
  return {
    dry_run: true,
    calls: seats.length,
    estimated_input_tokens: estimateTokens(seats),
    max_calls: settings.max_calls ?? null,
    checks: plan.checks,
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
      reason:
        skipped?.reason ??
        (plan.answered.some(({ reviewer }) => reviewer.name === name) ? 'it has reviewed this change before' : ''),
    })),
    seats,
    coverage,
  };
}

// A rough rule for code and English. Each vendor's tokeniser counts differently.
const BYTES_PER_TOKEN = 4;

const estimateTokens = (seats: { brief: string }[]) =>
  Math.ceil(sum(seats.map(({ brief }) => Buffer.byteLength(brief))) / BYTES_PER_TOKEN);

const CHECK_TEXT = { group: 'joining findings that are one fault', verify: '--verify', prove: '--prove' };

export function dryRunText({ reviewers, seats, warnings, panel, checks, max_calls }: DryRun): string {
  const size = (some: DryRun['seats']) =>
    `${plural(some.length, 'call')}, about ${formatCount(estimateTokens(some))} tokens`;
  const heading = [
    `Dry run: ${size(seats)}${panel === 'plain' ? '' : `, for the ${panel} panel`}. Nothing was sent.`,
    ...reviewers.map(({ name, asked, reason }) => {
      const own = seats.filter(({ reviewer }) => reviewer === name);
      return `  ${name}: ${asked ? `would be asked: ${size(own)}` : `not asked: ${reason || 'there is nothing for it to review'}`}`;
    }),
    `  The files that reviewers open add tokens. Calls may be added for ${['retries', ...checks.map((check) => CHECK_TEXT[check])].join(', and for ')}.`,
    ...(max_calls !== null && seats.length > max_calls ? [`  That is more than --max-calls ${max_calls} allows.`] : []),
    ...warnings.map((warning) => `  warning: ${warning}`),
  ];
  const calls = seats.map(({ reviewer, role, part, command, env, brief }) => {
    const variables = Object.entries(env).map(([name, value = '']) => `${name}=${quoteForShell(value)}`);
    const line = [...variables, ...command.map(quoteForShell)].join(' ');
    return `\n=== ${speaker({ reviewer, role })}${seats.some((one) => one.part > 1) ? `, part ${part}` : ''}\n$ ${line}\n\n${brief}`;
  });
  return printable(`${heading.join('\n')}\n${calls.join('')}`);
}
