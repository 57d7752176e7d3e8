// Renders a report as Markdown, in which a reviewer's text cannot become a link, a mention or HTML.

import type { Finding, Report } from '../../../schemas/report.ts';
import { printable, printableLine } from '../../platform/text.ts';
import { type Note, notesOn } from './finding-notes.ts';
import {
  appendices,
  describeReviewer,
  describeScope,
  describeSpending,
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
    escapeMarkdown(describeSpending(report)),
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

  return paragraphs([
    `### ${severity}: ${withInlineCode(claim)}`,
    `At ${escapeMarkdown(placeOf(finding)) || 'the change as a whole'} (${escapeMarkdown([...labelsOf(finding), id].join(', '))})`,
    excerpt &&
      fenced(
        excerpt.lines
          .map(
            (text, index) => `${excerpt.start + index === finding.line ? '>' : ' '} ${excerpt.start + index}  ${text}`,
          )
          .join('\n'),
      ),
    notesOn(finding).map(noteMarkdown).join('').trim(),
  ]);
}

/** Short notes make one list. A fence stands at the margin, where no rule about lists can end it early. */
function noteMarkdown({ label, text, code }: Note): string {
  const heading = label && `**${escapeMarkdown(label)}:**`;
  if (code) return `\n${paragraphs([heading, fenced(text)])}\n\n`;
  return label ? `- ${heading} ${withInlineCode(text)}\n` : `${withInlineCode(text)}\n\n`;
}

/** Keeps a reviewer's `code spans`. They hold no backtick, and every other backtick is escaped, so none can end early. */
function withInlineCode(text: string): string {
  const pieces = printableLine(text).split(/((?<!`)`[^`]+`(?!`))/);
  return pieces
    .map((piece, index) => (index % 2 === 1 ? withoutMentions(piece) : piece.replace(/\S(.*\S)?/, escapeMarkdown)))
    .join('');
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

/** Text that renders as itself. */
export const escapeMarkdown = (text: string) =>
  withoutMentions(
    printableLine(text)
      .replace(/[&<>]/g, (character) => ENTITIES[character] ?? '')
      .replace(/[\\`*_[\]|~#$]|^[-+=]/g, '\\$&'),
  );

/** GitHub finds mentions and links after unescaping, and bots read the raw text. A zero-width space breaks both. */
const withoutMentions = (text: string) => text.replace(/@|#(?=\d)|:(?=\/\/)|www(?=\.)/gi, '$&\u200B');

/** The fence is longer than any run of backticks inside it. */
export function fenced(code: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = '`'.repeat(longest + 1);
  return `${fence}text\n${printable(code)}\n${fence}`;
}
