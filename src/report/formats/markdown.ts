// Renders a report as Markdown, in which a reviewer's text cannot become a link, a mention or HTML.

import type { Finding, Report } from '../../../schemas/report.ts';
import { printable, printableLine } from '../../platform/text.ts';
import { notesOn } from './finding-notes.ts';
import {
  appendices,
  describeReviewer,
  describeScope,
  labelsOf,
  PREEXISTING_HEADING,
  placeOf,
  splitPreexisting,
  summariseFindings,
  VERDICT_TEXT,
  whyIncomplete,
} from './wording.ts';

export function toMarkdown(report: Report): string {
  const [introduced, preexisting] = splitPreexisting(report);
  return `${paragraphs([
    summaryMarkdown(report),
    ...introduced.map(findingMarkdown),
    preexisting.length > 0 && `## ${PREEXISTING_HEADING}`,
    ...preexisting.map(findingMarkdown),
    appendixMarkdown(report),
  ])}\n`;
}

export function summaryMarkdown(report: Report): string {
  const incomplete = whyIncomplete(report);
  const rows = report.reviewers.map(
    (row) => `| ${escapeMarkdown(row.name)} | ${escapeMarkdown(describeReviewer(row))} |`,
  );
  return paragraphs([
    incomplete.length > 0 && `> **Incomplete review:** ${escapeMarkdown(incomplete.join('; '))}.`,
    `## ${VERDICT_TEXT[report.verdict]}: ${summariseFindings(report)}`,
    `Reviewed: ${escapeMarkdown(describeScope(report))}`,
    rows.length > 0 && ['| Reviewer | Result |', '|---|---|', ...rows].join('\n'),
  ]);
}

export function findingMarkdown(finding: Finding): string {
  const { severity, claim, excerpt, id } = finding;
  const notes = notesOn(finding);
  return paragraphs([
    `### ${severity}: ${escapeMarkdown(claim)}`,
    `At ${escapeMarkdown(placeOf(finding)) || 'the change as a whole'} (${escapeMarkdown([...labelsOf(finding), id].join(', '))})`,
    excerpt &&
      fenced(
        excerpt.lines
          .map(
            (text, index) => `${excerpt.start + index === finding.line ? '>' : ' '} ${excerpt.start + index}  ${text}`,
          )
          .join('\n'),
      ),
    notes
      .flatMap(({ label, text, code }) => (code ? [] : `- **${escapeMarkdown(label)}:** ${escapeMarkdown(text)}`))
      .join('\n'),
    ...notes.map(({ label, text, code }) => code && `**${escapeMarkdown(label)}:**\n\n${fenced(text)}`),
  ]);
}

export const appendixMarkdown = (report: Report) =>
  paragraphs([
    ...appendices(report, 'public').map(
      ([heading, entries]) => `### ${heading}\n\n${entries.map((entry) => `- ${escapeMarkdown(entry)}`).join('\n')}`,
    ),
    `_${escapeMarkdown(report.note)}_`,
  ]);

const paragraphs = (blocks: (string | false | null | undefined)[]) => blocks.filter(Boolean).join('\n\n');

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Text that renders as itself. GitHub finds mentions and links after unescaping, so a zero-width space breaks those. */
export const escapeMarkdown = (text: string) =>
  printableLine(text)
    .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '')
    .replace(/[\\`*_[\]|~#$]|^[-+]/g, '\\$&')
    .replace(/@|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, '$&\u200B');

/** The fence is longer than any run of backticks inside it. */
export function fenced(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${printable(code)}\n${fence}`;
}
