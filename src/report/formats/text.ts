// Renders a report for a terminal.

import wrapAnsi from 'wrap-ansi';
import type { Finding, Report, ReviewerRow } from '../../../schemas/report.ts';
import type { Severity } from '../../../schemas/severity.ts';
import type { Screen, Style } from '../../platform/terminal.ts';
import { printable, printableLine } from '../../platform/text.ts';
import { type Note, notesOn } from './finding-notes.ts';
import { foldedAmong } from './folded.ts';
import {
  appendices,
  describeReviewer,
  describeScope,
  describeSpending,
  labelsOf,
  nextCommands,
  PREEXISTING_HEADING,
  placeOf,
  splitPreexisting,
  summariseFindings,
  VERDICT_TEXT,
  whyIncomplete,
} from './wording.ts';

const SEVERITY: Record<Severity, Style> = {
  critical: ['bold', 'magenta'],
  high: ['bold', 'red'],
  medium: ['bold', 'yellow'],
  low: ['bold', 'cyan'],
};

const VERDICT: Record<Report['verdict'], Style> = {
  nothing_to_review: 'bold',
  request_changes: ['bold', 'red'],
  inconclusive: ['bold', 'yellow'],
  discuss: ['bold', 'yellow'],
  approve: ['bold', 'green'],
};

/** For a person at a terminal. Findings are laid out as a compiler lays out its diagnostics. */
export function toText(report: Report, screen: Screen): string {
  const { paint } = screen;
  const bullets = (entries: string[]) => entries.map((entry) => wrapAfter('  - ', printableLine(entry), screen));
  const incomplete = whyIncomplete(report);
  const nameWidth = Math.max(0, ...report.reviewers.map(({ name }) => name.length));
  const [introduced, preexisting] = splitPreexisting(report);
  const folded = foldedAmong(report.findings);
  const show = (finding: Finding) => (folded.has(finding) ? headline : diagnostic)(finding, screen);
  const howToUnfold = report.run_id ? '`findings show ID` prints one' : '--format markdown prints them';
  const next = nextCommands(report);
  const blocks = [
    incomplete.length > 0 ? [paint(['bold', 'yellow'], 'Incomplete review'), ...bullets(incomplete)] : [],
    [
      wrapAfter(
        '',
        `${paint(VERDICT[report.verdict], VERDICT_TEXT[report.verdict])}: ${summariseFindings(report)}`,
        screen,
      ),
      wrapAfter('', paint('dim', printableLine(describeScope(report))), screen),
    ],
    report.reviewers.map((row) => reviewerLine(row, nameWidth, screen)),
    ...introduced.map(show),
    preexisting.length > 0 ? [paint('bold', PREEXISTING_HEADING)] : [],
    ...preexisting.map(show),
    folded.size > 0 ? [wrapAfter('', paint('dim', `Low findings are shortened; ${howToUnfold} whole.`), screen)] : [],
    ...appendices(report, 'user').map(([heading, entries]) => [paint('bold', heading), ...bullets(entries)]),
    [report.run_id && `Saved as ${report.run_id}`, describeSpending(report)].flatMap((line) =>
      line ? wrapAfter('', paint('dim', printableLine(line)), screen) : [],
    ),
    next.length > 0 ? [paint('bold', 'Next'), ...next.map((command) => `  ${printableLine(command)}`)] : [],
  ];
  return `${blocks
    .filter(({ length }) => length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}

/** Wraps the text after a prefix, and indents its further lines to match. */
function wrapAfter(prefix: string, text: string, { width }: Screen, indent = prefix.length): string {
  return (
    prefix + wrapAnsi(text, Math.max(10, width - indent), { hard: true }).replaceAll('\n', `\n${' '.repeat(indent)}`)
  );
}

function reviewerLine(row: ReviewerRow, nameWidth: number, screen: Screen): string {
  const { paint } = screen;
  const mark =
    row.status === 'ok' ? paint('green', '✓') : row.status === 'skipped' ? paint('dim', '-') : paint('red', '✗');
  return wrapAfter(
    `  ${mark} ${printableLine(row.name).padEnd(nameWidth)}  `,
    printableLine(describeReviewer(row)),
    screen,
    nameWidth + 6,
  );
}

/** One finding by itself, with further notes under its own. */
export const findingText = (finding: Finding, more: Note[], screen: Screen) =>
  `${diagnostic(finding, screen).join('\n')}\n${notesText(more, screen, marginOf(finding))}`;

export const notesText = (notes: Note[], screen: Screen, margin = '') =>
  notes.flatMap((note) => noteLines(note, margin, screen).map((line) => `${line}\n`)).join('');

const marginOf = ({ excerpt }: Finding) =>
  ' '.repeat(Math.max(2, `${(excerpt?.start ?? 0) + (excerpt?.lines.length ?? 0)}`.length));

const diagnostic = (finding: Finding, screen: Screen) => [
  ...headline(finding, screen),
  ...codeFrame(finding, marginOf(finding), screen),
  ...notesOn(finding).flatMap((note) => noteLines(note, marginOf(finding), screen)),
];

function headline(finding: Finding, screen: Screen): string[] {
  const { paint } = screen;
  const { severity, claim, id } = finding;
  const margin = marginOf(finding);
  const place = printableLine(placeOf(finding));
  const labels = `(${printableLine([...labelsOf(finding), id].join(', '))})`;
  // The place is never wrapped, so that it stays clickable.
  const gap = margin.length + place.length + labels.length + 5 <= screen.width ? ' ' : `\n${margin}    `;
  return [
    wrapAfter(
      `${paint(SEVERITY[severity], severity)}: `,
      paint('bold', printableLine(claim)),
      screen,
      severity.length + 2,
    ),
    `${margin}${paint('blue', '-->')} ${place || 'the change as a whole'}${gap}${wrapAfter('', paint('dim', labels), screen, margin.length + 4)}`,
  ];
}

function codeFrame({ excerpt, line, severity }: Finding, margin: string, { paint, width }: Screen): string[] {
  if (!excerpt) return [];
  const lines = excerpt.lines.map((text) => printable(text).replaceAll('\t', '    ').replaceAll('\n', ' ').trimEnd());
  const shared = Math.min(...lines.filter(Boolean).map((text) => text.search(/\S/)));
  const bar = (label = '') => paint('blue', `${label.padStart(margin.length)} |`);
  const room = width - margin.length - 3;
  const rows = lines.flatMap((whole, index) => {
    const [start = '', ...cut] = wrapAnsi(whole.slice(shared), room - 1, {
      hard: true,
      wordWrap: false,
      trim: false,
    }).split('\n');
    const text = start + (cut.length > 0 ? '…' : '');
    const number = excerpt.start + index;
    if (number !== line) return [`${bar(`${number}`)} ${paint('dim', text)}`.trimEnd()];
    const carets =
      ' '.repeat(Math.max(0, text.search(/\S/))) +
      paint(SEVERITY[severity], '^'.repeat(Math.max(1, text.trim().length)));
    return [`${bar(`${number}`)} ${text}`, `${bar()} ${carets}`];
  });
  return [bar(), ...rows, bar()];
}

function noteLines({ label, text, code, unwrapped }: Note, margin: string, screen: Screen): string[] {
  const { paint, width } = screen;
  const prose = code ? '' : printableLine(text);
  const indent = margin.length + 3;
  const heading = label
    ? [
        wrapAfter(
          `${margin} ${paint('blue', '=')} `,
          `${paint('bold', printableLine(label))}: ${prose}`,
          screen,
          indent,
        ),
      ]
    : [];
  if (!code) return label ? heading : [wrapAfter(' '.repeat(indent), prose, screen)];
  const listing = wrapAnsi(printable(text).replaceAll('\t', '    '), unwrapped ? Infinity : width - margin.length - 5, {
    hard: true,
    trim: false,
  });
  return [...heading, ...listing.split('\n').map((row) => `${margin}     ${row}`.trimEnd())];
}
