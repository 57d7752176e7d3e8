// Turns the judged reviews into a Markdown table, with a row for each reviewer and one for the panel.
import { atLeast } from '../../schemas/severity.ts';
import { type Case, type Judgement, numberFindings, type Report } from './review-model.ts';

export type Result = { known: Case; report: Report; judgement: Judgement; seconds: number };

const HEADINGS = ['Reviewer', 'Faults found', 'Repeats', 'Blockers on clean commits', 'Tokens', 'Time', 'Incomplete'];

export function formatScores(results: Result[]): string {
  const asked = results.flatMap(({ report }) => report.reviewers.filter(({ status }) => status !== 'skipped'));
  const names = [...new Set(asked.map(({ name }) => name))];
  const rows = [
    HEADINGS,
    HEADINGS.map(() => '---'),
    ...names.map((name) => row(results, name)),
    row(results, undefined),
  ];
  const clean = results.filter(({ known }) => known.faults.length === 0).length;
  const incomplete = results.filter(({ report }) => !report.complete).length;
  return [
    ...rows.map((cells) => `| ${cells.join(' | ')} |`),
    '',
    `Cases: ${results.length - clean} with known faults, ${clean} clean. Not fully reviewed: ${incomplete}.`,
  ].join('\n');
}

/** Without a reviewer, the row is for the whole panel. */
function row(results: Result[], reviewer: string | undefined): string[] {
  const scores = results.map((result) => scoreCase(result, reviewer));
  const total = (key: keyof (typeof scores)[number]) => sum(scores.map((score) => score[key]));
  // A custom command, for one, does not say how many tokens it used.
  const tokens = total('unmetered') > 0 ? `at least ${total('tokens')}` : `${total('tokens')}`;
  return [
    reviewer ?? '**Panel**',
    `${total('found')} of ${total('faults')}`,
    `${total('repeats')} of ${total('shown')}`,
    `${total('blockers')}`,
    total('tokens') === 0 ? 'not reported' : tokens,
    `${Math.round(total('seconds'))} s`,
    `${total('incomplete')}`,
  ];
}

function scoreCase({ known, report, judgement, seconds }: Result, reviewer: string | undefined) {
  const isPanel = reviewer === undefined;
  const counts = (name: string) => isPanel || name === reviewer;
  const asked = report.reviewers.filter(({ name, status }) => counts(name) && status !== 'skipped');
  const shown = numberFindings(report)
    .map((finding) => ({ ...finding, accounts: finding.accounts.filter((account) => counts(account.reviewer)) }))
    .filter(({ accounts }) => accounts.length > 0);
  const findingIds = new Set(shown.map(({ id }) => id));
  const accountIds = new Set(shown.flatMap(({ accounts }) => accounts.map(({ id }) => id)));
  const blockers = shown
    .filter(({ location, preexisting }) => location !== 'not_found' && !preexisting)
    .filter((finding) => (isPanel ? [finding] : finding.accounts).some(({ severity }) => atLeast(severity, 'high')));
  const groupSizes = judgement.repeats.map((group) => group.filter((id) => findingIds.has(id)).length);
  const isComplete = isPanel ? report.complete : asked.length > 0 && asked.every(({ status }) => status === 'ok');
  return {
    faults: known.faults.length,
    found: Object.values(judgement.faults).filter((ids) => ids.some((id) => accountIds.has(id))).length,
    shown: shown.length,
    repeats: sum(groupSizes.map((size) => Math.max(0, size - 1))),
    blockers: known.faults.length === 0 ? blockers.length : 0,
    tokens: sum(asked.map(({ usage }) => (usage ? usage.input_tokens + usage.output_tokens : 0))),
    unmetered: asked.filter(({ usage }) => !usage).length,
    seconds: isPanel ? seconds : sum(asked.map((each) => each.seconds)),
    incomplete: isComplete ? 0 : 1,
  };
}

const sum = (numbers: number[]) => numbers.reduce((a, b) => a + b, 0);
