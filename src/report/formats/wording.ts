// The wording that the text, Markdown and SARIF formats share. Everything here may hold a reviewer's text.

import type { Finding, Report, ReviewerFinding, ReviewerRow } from '../../../schemas/report.ts';
import { SEVERITIES } from '../../../schemas/severity.ts';
import { normalizeCode } from '../../findings/code-view.ts';
import { groupBy, unique, uniqueBy } from '../../platform/lists.ts';
import { listSome, plural } from '../../platform/text.ts';
import { failedToAnswer } from '../verdict.ts';

export const VERDICT_TEXT: Record<Report['verdict'], string> = {
  nothing_to_review: 'Nothing to review',
  request_changes: 'Changes requested',
  inconclusive: 'Inconclusive',
  discuss: 'Worth discussing',
  approve: 'No objections',
};

export function countBySeverity({ findings }: Report): string {
  const count = (severity: string) => findings.filter((finding) => finding.severity === severity).length;
  return (
    SEVERITIES.flatMap((severity) => (count(severity) > 0 ? `${count(severity)} ${severity}` : [])).join(', ') ||
    'no findings'
  );
}

/** Why the review is incomplete. */
export function whyIncomplete({ complete, gaps, reviewers }: Report): string[] {
  const silent = reviewers.filter(failedToAnswer);
  return complete
    ? []
    : [...gaps, ...(silent.length > 0 ? [`no full answer from ${silent.map(({ name }) => name).join(', ')}`] : [])];
}

export function describeScope({ target, files, change, panel, tier }: Report): string {
  const size = change ? [`${plural(files.length, 'file')}, +${change.added} -${change.removed}`] : [];
  const since = change?.since ? [`since ${change.since.slice(0, 8)}`] : [];
  return [target, ...size, ...since, ...(tier ? [tier] : []), ...(panel === 'plain' ? [] : [`${panel} panel`])].join(
    ' · ',
  );
}

export const describeReviewer = ({ status, reason, findings, seconds, model }: ReviewerRow) =>
  status === 'ok'
    ? [plural(findings, 'finding'), `${seconds} s`, ...(model ? [model] : [])].join(', ')
    : `${status}: ${reason}`;

export const placeOf = ({ file, line }: Pick<Finding, 'file' | 'line'>) =>
  file ? file + (line === null ? '' : `:${line}`) : '';

const speaker = ({ reviewer, role }: Pick<ReviewerFinding, 'reviewer' | 'role'>) =>
  role === 'reviewer' ? reviewer : `${reviewer} as ${role}`;

export const labelsOf = ({ location, side, state, rounds = 1, promoted_from }: Finding): string[] =>
  [
    location === 'not_found' && 'no such code was found',
    location === 'unchanged' && 'unchanged code',
    side === 'old' && 'deleted code',
    state && (state === 'new' ? 'new' : `open for ${plural(rounds, 'round')}`),
    promoted_from && `promoted from ${promoted_from}`,
  ].filter((mark) => typeof mark === 'string');

export type Note = { label: string; text: string; code?: boolean };

/** What there is to say under a finding: the evidence, who agrees, and where they differ. */
export function notesOn({ claim, line, reports, verification }: Finding): Note[] {
  const lead = reports.find((report) => report.claim === claim) ?? reports[0];
  const wording = (report: ReviewerFinding) => `${normalizeCode(report.claim.toLowerCase())} ${report.severity}`;
  const differing = [...groupBy(reports, wording).values()].filter(
    ([first]) => lead && wording(first) !== wording(lead),
  );
  const notes: (Note | undefined)[] = [
    { label: 'evidence', text: lead?.evidence || (reports.find(({ evidence }) => evidence)?.evidence ?? '') },
    { label: 'raised by', text: unique(reports.map(speaker)).join(', ') },
    ...differing.map((alike) => {
      const [report] = alike;
      const where = report.line !== null && report.line !== line ? `, line ${report.line}` : '';
      return { label: `${unique(alike.map(speaker)).join(', ')} (${report.severity}${where})`, text: report.claim };
    }),
    ...reports.map(
      ({ citation: cited }) =>
        cited && {
          label: 'principle',
          text: `${cited.text} (after ${cited.persona}${cited.unverified ? ', unverified' : ''}: ${cited.url})`,
        },
    ),
    verification && {
      label: `${verification.result} by ${verification.by}${verification.independent ? '' : ' (same vendor)'}`,
      text: verification.reason || 'no reason given',
    },
    ...reports.map(({ note = '' }) => ({ label: 'note', text: note })),
    ...reports.map(({ test = '' }) => ({ label: 'test (not run)', text: test, code: true })),
  ];
  return uniqueBy(
    notes.filter((note): note is Note => Boolean(note?.text)),
    ({ label, text }) => label + text,
  );
}

/** The lists that follow the findings, by heading. */
export function appendices(report: Report): [heading: string, entries: string[]][] {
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
      set_aside.map(
        (one) => `${one.why}: ${one.claim} (${[one.severity, placeOf(one)].filter(Boolean).join(', ')}): ${one.reason}`,
      ),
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
    ['Warnings', warnings],
  ];
  return sections.filter(([, entries]) => entries.length > 0);
}
