// Renders the controls that filter the findings. browser/filter.ts makes them work.

import type { Finding, Report } from '../../../../schemas/report.ts';
import { SEVERITIES } from '../../../../schemas/severity.ts';
import { unique } from '../../../platform/lists.ts';
import { type Content, element } from './markup.ts';
import { button } from './widgets.ts';

/** How the filter and a finding name a reviewer. It is never empty and has no line end, whatever the name holds. */
export const reviewerFilterValue = (name: string) => JSON.stringify(name);

/** As in the page's heading, a finding from before the change is not counted under its severity. */
export const filterKey = ({ severity, preexisting }: Finding) => (preexisting ? 'earlier' : severity);

export function filterBar({ findings }: Report, hasCommands: boolean): Content {
  const severities = [...SEVERITIES, 'earlier'].map((value) => {
    const count = findings.filter((finding) => filterKey(finding) === value).length;
    const attributes = {
      type: 'button',
      class: value === 'earlier' ? 'neutral' : value,
      value,
      'aria-pressed': 'false',
    };
    return (
      count > 0 &&
      element('button', attributes, `${value === 'earlier' ? 'from before' : value} `, element('b', {}, count))
    );
  });
  const reviewers = unique(findings.flatMap((finding) => finding.reviewers))
    .sort()
    .map((name) => element('option', { value: reviewerFilterValue(name) }, name));
  const key = (name: string) => element('kbd', {}, name);
  return element(
    'div',
    { class: 'filters needs-script', role: 'search', 'aria-label': 'Findings' },
    element('div', { id: 'severities', role: 'group', 'aria-label': 'Severity' }, severities),
    element(
      'select',
      { id: 'reviewer', autocomplete: 'off', 'aria-label': 'Reviewer' },
      element('option', { value: '' }, 'Any reviewer'),
      reviewers,
    ),
    element('input', {
      id: 'search',
      type: 'search',
      autocomplete: 'off',
      placeholder: 'Filter by text',
      'aria-label': 'Filter by text',
    }),
    element('span', { id: 'shown', role: 'status' }),
    button('clear-filters', 'Show all'),
    hasCommands && button('tick-shown', 'Tick shown'),
    element(
      'span',
      { class: 'keys muted' },
      key('j'),
      key('k'),
      ' move ',
      hasCommands && [key('x'), ' tick ', key('c'), ' commands '],
      key('/'),
      ' filter',
    ),
  );
}
