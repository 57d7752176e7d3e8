// Renders the top of the page: the verdict, what went unreviewed, how each reviewer did, and the report's notes.

import type { Report, ReviewerRow } from '../../../../schemas/report.ts';
import { groupBy } from '../../../platform/lists.ts';
import { failedToAnswer } from '../../verdict.ts';
import {
  appendices,
  describeReviewer,
  describeScope,
  describeSpending,
  formatCost,
  formatCount,
  summariseFindings,
  VERDICT_TEXT,
  whyIncomplete,
} from '../wording.ts';
import { isGap } from './coverage.ts';
import type { Links } from './links.ts';
import { type Content, element, joined } from './markup.ts';
import { inlineProse } from './prose.ts';
import { bullets, disclosure, icon, muted, type Tone } from './widgets.ts';

const VERDICT_TONES: Record<Report['verdict'], Tone> = {
  nothing_to_review: 'neutral',
  request_changes: 'bad',
  inconclusive: 'warning',
  discuss: 'warning',
  approve: 'good',
};

export function summary(report: Report, links: Links): Content {
  const { verdict, reviewers } = report;
  // The files that were not reviewed and the findings that were set aside have sections of their own.
  const notes = appendices({ ...report, coverage: [], set_aside: [] }, 'public');
  const spending = describeSpending(report);
  return element(
    'header',
    { class: VERDICT_TONES[verdict] },
    element('p', { class: 'product' }, 'adversarial-review'),
    element(
      'h1',
      {},
      element('span', { class: 'verdict' }, VERDICT_TEXT[verdict]),
      ' ',
      muted(summariseFindings(report)),
    ),
    element('p', { class: 'scope' }, joined([describeScope(report), ...identifiers(report)], ' · ')),
    unreviewed(report, links),
    reviewers.length > 0 &&
      element('ul', { class: 'reviewers', 'aria-label': 'Reviewers' }, reviewers.map(reviewerCard)),
    spending && element('p', { class: 'spending muted' }, spending),
    notes.length > 0 &&
      element(
        'dl',
        { class: 'notes' },
        notes.map(([heading, entries]) => noteGroup(heading, entries)),
      ),
  );
}

const OPEN_NOTES = 5;

function noteGroup(heading: string, entries: string[]): Content {
  const lines = entries.map((entry) => element('p', {}, inlineProse(entry)));
  const rest = lines.slice(OPEN_NOTES);
  return [
    element('dt', {}, heading),
    element('dd', {}, lines.slice(0, OPEN_NOTES), rest.length > 0 && disclosure(`${rest.length} more`, rest)),
  ];
}

function identifiers({ change, run_id }: Report): Content[] {
  const { base, head, pull_request: pullRequest } = change ?? {};
  return [
    pullRequest && `${pullRequest.repo}#${pullRequest.number}`,
    base && head && element('span', { class: 'path' }, `${base.slice(0, 8)}..${head.slice(0, 8)}`),
    run_id && ['run ', element('span', { class: 'path' }, run_id)],
  ];
}

const NAMED_FILES = 10;

function unreviewed(report: Report, links: Links): Content {
  const reasons = whyIncomplete(report);
  // The reasons already tell of the files that needed a reader.
  const omitted = report.coverage.filter((entry) => entry.omitted && !(reasons.length > 0 && isGap(entry)));
  const files = [...groupBy(omitted, (entry) => entry.omitted)].map(([why, entries]) => [
    'Not reviewed: ',
    joined(
      entries.slice(0, NAMED_FILES).map(({ file }) => links.to(file, file, 'path')),
      ', ',
    ),
    entries.length > NAMED_FILES && ` and ${entries.length - NAMED_FILES} more`,
    ` (${why})`,
  ]);
  const isIncomplete = !report.complete || omitted.some(isGap);
  if (!isIncomplete && files.length === 0) return undefined;
  return element(
    'div',
    { class: `callout ${isIncomplete ? 'warning' : 'neutral'}` },
    element('h2', {}, isIncomplete ? 'Incomplete review' : 'Left out of the review'),
    bullets([...reasons, ...files]),
    report.coverage.some(isGap) && element('a', { href: '#coverage' }, 'See who read what'),
  );
}

function reviewerCard(row: ReviewerRow): Content {
  const { name, status, seconds, usage } = row;
  const mark =
    status === 'ok'
      ? icon('✓', 'answered', 'good')
      : failedToAnswer(row)
        ? icon('✕', 'did not answer', 'bad')
        : icon('–', 'not asked', 'neutral');
  const spent = [
    status !== 'ok' && seconds > 0 && `${seconds} s`,
    usage && `${formatCount(usage.input_tokens + usage.output_tokens)} tokens`,
    usage?.cost_usd !== undefined && formatCost(usage.cost_usd),
  ];
  return element(
    'li',
    { class: 'box' },
    mark,
    element('b', {}, name),
    element('span', { class: 'outcome' }, inlineProse(describeReviewer(row))),
    spent.some(Boolean) && muted(joined(spent, ', ')),
  );
}
