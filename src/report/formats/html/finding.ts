// Renders one finding as a card.

import type { Finding, Suggestion } from '../../../../schemas/report.ts';
import { linesOfEdit } from '../../../findings/suggestions/edit.ts';
import { unique } from '../../../platform/lists.ts';
import { adviceOn, evidenceOf, principlesOf } from '../finding-notes.ts';
import { labelsOf, placeOf, speaker } from '../wording.ts';
import { otherAccounts } from './accounts.ts';
import { proofPart, untriedTests, verifierPart } from './checks.ts';
import { sharedStart } from './code/edited-ranges.ts';
import { listing, type PageTools, plainRows } from './code/listing.ts';
import { numberRows } from './code/rows.ts';
import { filterKey, reviewerFilterValue } from './filter-bar.ts';
import { isPlainId } from './links.ts';
import { type Content, element, joined } from './markup.ts';
import { inlineProse, prose } from './prose.ts';
import { badge, disclosure, labelled, muted, severityBadge } from './widgets.ts';

/** The page's script filters and ticks findings by these attributes. */
export function findingCard(finding: Finding, tools: PageTools): Content {
  const { id, severity, claim, reviewers } = finding;
  const attributes = {
    class: `finding ${severity}`,
    id: tools.links.idOf(finding),
    tabindex: -1,
    'data-severity': filterKey(finding),
    'data-suggestion': finding.suggestion !== undefined,
    'data-reviewers': reviewers.map(reviewerFilterValue).join('\n'),
  };
  const tick =
    tools.hasCommands &&
    isPlainId(id) &&
    element('input', { class: 'tick needs-script', type: 'checkbox', value: id, 'aria-label': `Tick finding ${id}` });
  return element(
    'article',
    attributes,
    element('div', { class: 'title' }, severityBadge(severity), element('h4', {}, inlineProse(claim)), tick),
    tools.folded.has(finding) ? disclosure('Details', findingDetails(finding, tools)) : findingDetails(finding, tools),
  );
}

/** Everything about a finding but its severity and its claim. */
export function findingDetails(finding: Finding, tools: PageTools): Content {
  const { related = [], suggestion, reports } = finding;
  const principles = principlesOf(finding);
  const notes = [finding.dismissal ?? { note: '' }, ...reports].flatMap(({ note }) => note || []);
  return [
    byline(finding, tools),
    prose(evidenceOf(finding), tools),
    related.length > 0 && element('p', {}, muted('Also at '), joined(related.map(tools.links.toPlace), ', ')),
    unique(principles).map((text) => element('p', {}, muted('Principle: '), text)),
    unique(notes).map((text) => element('p', {}, muted('Note: '), text)),
    otherAccounts(finding, tools),
    suggestion && suggestionPart(suggestion, tools),
    adviceOn(finding).map(({ text, why }) =>
      labelled(['Advice ', muted(`not to apply (${why})`)], listing('', plainRows(text), tools)),
    ),
    verifierPart(finding, tools),
    finding.proof && proofPart(finding.proof, tools),
    !finding.proof?.test && untriedTests(finding, tools),
  ];
}

function byline(finding: Finding, { links }: PageTools): Content {
  const { id, reports, reviewers, grouped_by } = finding;
  const names = unique(reports.length > 0 ? reports.map(speaker) : reviewers).map((name) => element('b', {}, name));
  return element(
    'p',
    { class: 'byline' },
    joined(
      [
        element('span', {}, 'Raised by ', joined(names, ', '), grouped_by && ` (grouped by ${grouped_by})`),
        finding.file && element('span', { class: 'path' }, placeOf(finding)),
        ...labelsOf(finding).map((label) => badge(label)),
        links.to(finding, `#${id}`, 'permalink'),
      ],
      ' ',
    ),
  );
}

function suggestionPart(suggestion: Suggestion, tools: PageTools): Content {
  const { file, line } = suggestion;
  const { before, after } = linesOfEdit(suggestion);
  // Lines that the suggestion repeats at its start and its end are shown as context.
  const start = sharedStart(before, after).length;
  const end = sharedStart(before.slice(start).reverse(), after.slice(start).reverse()).length;
  const lines = [
    ...before.slice(0, start).map((text) => ` ${text}`),
    ...before.slice(start, before.length - end).map((text) => `-${text}`),
    ...after.slice(start, after.length - end).map((text) => `+${text}`),
    ...after.slice(after.length - end).map((text) => ` ${text}`),
  ];
  return labelled(
    ['Suggestion ', muted(`for ${placeOf(suggestion)} (not tested)`)],
    listing(file, numberRows({ oldStart: line, newStart: line, lines }), tools),
  );
}
