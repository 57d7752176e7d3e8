// Renders how one reviewer did: its status, its time and its cost.

import type { ReviewerRow } from '../../../../schemas/report.ts';
import { formatCost, formatCount } from '../../../platform/text.ts';
import { failedToAnswer } from '../../verdict.ts';
import { describeReviewer } from '../wording.ts';
import { type Content, element, joined } from './markup.ts';
import { inlineProse } from './prose.ts';
import { disclosure, icon, muted } from './widgets.ts';

export function reviewerCard(row: ReviewerRow): Content {
  const { name, status, seconds, usage } = row;
  const spent = [
    status !== 'ok' && seconds > 0 && `${seconds} s`,
    usage && `${formatCount(usage.input_tokens + usage.output_tokens)} tokens`,
    usage?.cost_usd !== undefined && formatCost(usage.cost_usd),
  ];
  return element(
    'li',
    { class: 'box' },
    statusIcon(row),
    element('b', {}, name),
    element('div', { class: 'outcome' }, outcome(row)),
    spent.some(Boolean) && muted(joined(spent, ', ')),
  );
}

function statusIcon(row: ReviewerRow): Content {
  if (row.status === 'ok') return icon('✓', 'answered', 'good');
  return failedToAnswer(row) ? icon('✕', 'did not answer', 'bad') : icon('–', 'not asked', 'neutral');
}

// A reason that says how to mend a failure can fill many lines of a card.
const SHORT_REASON = 60;

function outcome(row: ReviewerRow): Content {
  const { status, cause, reason } = row;
  if (status === 'ok' || reason.length <= SHORT_REASON) return inlineProse(describeReviewer(row));
  return disclosure(joined([status, cause !== status && cause?.replaceAll('_', ' ')], ': '), inlineProse(reason));
}
