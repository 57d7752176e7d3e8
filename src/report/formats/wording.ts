// The wording that the formats share. Everything here may hold a reviewer's text.

import type { Finding, Report, ReviewerFinding, ReviewerRow } from '../../../schemas/report.ts';
import { SEVERITIES, type Severity } from '../../../schemas/severity.ts';
import { quoteForShell } from '../../platform/args.ts';
import { groupBy, sum } from '../../platform/lists.ts';
import { formatCost, formatCount, listSome, plural } from '../../platform/text.ts';
import { totalUsage } from '../../reviewers/runner.ts';
import { failedToAnswer } from '../verdict.ts';

export const VERDICT_TEXT: Record<Report['verdict'], string> = {
  nothing_to_review: 'Nothing to review',
  request_changes: 'Changes requested',
  inconclusive: 'Inconclusive',
  discuss: 'Worth discussing',
  approve: 'No objections',
};

/** What follows the verdict: the findings by severity, and whether the review was partial. It holds nobody else's text. */
export function summariseFindings({ findings, change, coverage, left_out, left_out_severities = [] }: Report): string {
  const preexisting = findings.filter((one) => one.preexisting).length;
  const counts = [
    ...countBySeverity(findings.flatMap((one) => (one.preexisting ? [] : one.severity))),
    ...(preexisting > 0 ? [`${preexisting} from before this change`] : []),
    ...(left_out
      ? [
          `${plural(left_out, 'finding')} left out${left_out_severities.length > 0 ? ` (${countBySeverity(left_out_severities).join(', ')})` : ''}`,
        ]
      : []),
  ];
  const named = coverage.filter(({ kind }) => kind !== 'excluded').length;
  const partial =
    change?.paths && named < coverage.length
      ? ` (a partial review, of ${named} of ${plural(coverage.length, 'file')})`
      : '';
  return (counts.join(', ') || 'no findings') + partial;
}

const countBySeverity = (all: Severity[]) =>
  SEVERITIES.flatMap((severity) =>
    all.includes(severity) ? `${all.filter((one) => one === severity).length} ${severity}` : [],
  );

export const PREEXISTING_HEADING = 'From before this change';

/** The findings that the change introduces, and those that are listed apart. */
export const splitPreexisting = ({ findings }: Report) =>
  [findings.filter(({ preexisting }) => !preexisting), findings.filter(({ preexisting }) => preexisting)] as const;

/** Why the review is incomplete. */
export function whyIncomplete({ complete, gaps, reviewers }: Report): string[] {
  const silent = reviewers.filter(failedToAnswer);
  return complete
    ? []
    : [...gaps, ...(silent.length > 0 ? [`no full answer from ${silent.map(({ name }) => name).join(', ')}`] : [])];
}

export function describeScope({ target, files, change, panel }: Report): string {
  const size = change ? [`${plural(files.length, 'file')}, +${change.added} -${change.removed}`] : [];
  const since = change?.since ? [`since ${change.since.slice(0, 8)}`] : [];
  const only = change?.paths ? [`only ${listSome(change.paths)}`] : [];
  return [
    change?.compared ?? target,
    ...size,
    ...since,
    ...only,
    ...(panel === 'plain' ? [] : [`${panel} panel`]),
  ].join(' · ');
}

export function describeReviewer({ status, reason, findings, seconds, model, calls }: ReviewerRow): string {
  if (status !== 'ok') return `${status}: ${reason}`;
  if (calls === 0 && reason) return reason;
  return [plural(findings, 'finding'), `${seconds} s`, ...(model ? [model] : [])].join(', ');
}

/** The calls, tokens and cost that the CLIs reported. It is empty for a report that has none of these. */
export function describeSpending({ reviewers }: Pick<Report, 'reviewers'>): string {
  const calls = reviewers.some((row) => row.calls !== undefined)
    ? [plural(sum(reviewers.map((row) => row.calls ?? 0)), 'call')]
    : [];
  const usage = totalUsage(reviewers.map((row) => row.usage));
  const unreported = (what: string, isReported: (row: ReviewerRow) => unknown) => {
    const names = reviewers.filter((row) => row.calls && !isReported(row)).map(({ name }) => name);
    return names.length > 0 ? ` (no ${what} from ${listSome(names)})` : '';
  };
  if (!usage) return calls.join() + unreported('tokens or cost', () => false);
  const tokens = `${formatCount(usage.input_tokens)} tokens in, ${formatCount(usage.output_tokens)} out${unreported('count', (row) => row.usage)}`;
  const cost = usage.cost_usd
    ? formatCost(usage.cost_usd) + unreported('cost', (row) => row.usage?.cost_usd)
    : 'no cost reported';
  return [...calls, tokens, cost].join(' · ');
}

export const placeOf = ({ file, line }: Pick<Finding, 'file' | 'line'>) =>
  file ? file + (line === null ? '' : `:${line}`) : '';

export const speaker = ({ reviewer, role }: Pick<ReviewerFinding, 'reviewer' | 'role'>) =>
  role === 'reviewer' ? reviewer : role === 'second look' ? `${reviewer} on a second look` : `${reviewer} as ${role}`;

export const labelsOf = ({ location, side, state, rounds = 1, promoted_from, preexisting, proof }: Finding): string[] =>
  [
    proof?.result === 'reproduced' && 'reproduced',
    location === 'not_found' && 'no such code was found',
    location === 'unchanged' && (preexisting ? 'there before this change' : 'unchanged code'),
    side === 'old' && 'deleted code',
    state && (state === 'new' ? 'new' : `open for ${plural(rounds, 'round')}`),
    promoted_from && `promoted from ${promoted_from}`,
  ].filter((mark) => typeof mark === 'string');

/** The lists that follow the findings, by heading. A dismissal's reason is the user's private note, so it is not published. */
export function appendices(report: Report, audience: 'user' | 'public'): [heading: string, entries: string[]][] {
  const { classification, review_focus, framing_notes, set_aside, coverage, warnings } = report;
  const omitted = groupBy(
    coverage.filter((entry) => entry.omitted),
    (entry) => entry.omitted,
  );
  const sections: [string, string[]][] = [
    ['Framing', framing_notes.map((note) => `${speaker(note)}: ${note.text}`)],
    ['Review focus', [...(classification ? [`classified as: ${classification}`] : []), ...review_focus]],
    [
      'Set aside',
      set_aside.map((one) => {
        const reason = one.why === 'dismissed' && audience === 'public' ? '' : `: ${one.reason}`;
        return `${one.why}: ${one.claim} (${[one.severity, placeOf(one), audience === 'user' && one.id].filter(Boolean).join(', ')})${reason}`;
      }),
    ],
    [
      'Not reviewed',
      [...omitted].map(
        ([why, entries]) =>
          `${listSome(
            entries.map(({ file }) => file),
            10,
          )} (${why})`,
      ),
    ],
    ['Guidelines', report.guidelines ?? []],
    ['Warnings', warnings],
  ];
  return sections.filter(([, entries]) => entries.length > 0);
}

/** The one or two commands that someone who has read a saved review is likeliest to want. */
export function nextCommands({ run_id, verdict, findings: [first], reviewers, change }: Report): string[] {
  if (!run_id || verdict === 'nothing_to_review') return [];
  const show = `show ${quoteForShell(run_id)}`;
  const failed = reviewers.find((row) => failedToAnswer(row) && row.calls);
  const pull = change?.pull_request;
  const commands = [
    first &&
      `findings triage${pull ? ` --target pr:${pull.number} --repo ${quoteForShell(pull.host ? `${pull.host}/${pull.repo}` : pull.repo)}` : ''}`,
    failed && `${show} --log ${quoteForShell(failed.name)}`,
    first && `findings show ${quoteForShell(first.id)}`,
    reviewers.some(({ status }) => status === 'ok') ? `${show} --open` : 'detect --format text',
  ];
  return commands.flatMap((command) => (command ? `adversarial-review ${command}` : [])).slice(0, 2);
}
