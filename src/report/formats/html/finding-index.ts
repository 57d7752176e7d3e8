// Renders the list of all findings, most important first. Each entry links to the finding's place in the diff.

import { posix } from 'node:path';
import type { Finding, Report } from '../../../../schemas/report.ts';
import { PREEXISTING_HEADING, placeOf, splitPreexisting } from '../wording.ts';
import type { Links } from './links.ts';
import { type Content, element } from './markup.ts';
import { inlineProse } from './prose.ts';
import { badge, disclosure, section, severityBadge } from './widgets.ts';

// A longer list would push the diff far down the page, so the rest of it starts closed.
const OPEN_ENTRIES = 20;

export function findingIndex(report: Report, links: Links): Content {
  const [introduced, preexisting] = splitPreexisting(report);
  const list = (findings: Finding[]) =>
    findings.length > 0 &&
    element(
      'ol',
      { class: 'box index' },
      findings.map((finding) => element('li', {}, links.to(finding, entry(finding)))),
    );
  const rest = introduced.slice(OPEN_ENTRIES);
  return section(
    'findings',
    'Findings',
    list(introduced.slice(0, OPEN_ENTRIES)),
    rest.length > 0 && disclosure('More findings', list(rest)),
    preexisting.length > 0 && disclosure(PREEXISTING_HEADING, list(preexisting), preexisting.length <= OPEN_ENTRIES),
  );
}

function entry({ severity, claim, file, line, reviewers, location, proof, verification }: Finding): Content {
  const marks = [
    proof?.result === 'reproduced' && 'reproduced',
    location === 'not_found' && 'not found',
    verification?.result,
  ];
  return [
    severityBadge(severity),
    element(
      'span',
      {},
      inlineProse(claim),
      marks.map((mark) => mark && [' ', badge(mark)]),
    ),
    element(
      'span',
      { class: 'where' },
      element('span', { class: 'path' }, placeOf({ file: posix.basename(file), line })),
      ' ',
      element('span', {}, reviewers.join(', ')),
    ),
  ];
}
