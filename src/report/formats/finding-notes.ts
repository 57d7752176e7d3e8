// The notes that every format shows under a finding. All of them may hold a reviewer's text.
import type { Finding, ReviewerFinding, Suggestion } from '../../../schemas/report.ts';
import { normalizeCode } from '../../findings/code-view.ts';
import { groupBy, unique, uniqueBy } from '../../platform/lists.ts';
import { listSome } from '../../platform/text.ts';
import { placeOf, speaker } from './wording.ts';

export type Note = { label: string; text: string; code?: boolean };

/** What there is to say under a finding: the evidence, who agrees, and where they differ. */
export function notesOn({
  claim,
  file,
  line,
  reports,
  verification,
  related = [],
  suggestion,
  grouped_by,
}: Finding): Note[] {
  const lead = reports.find((report) => report.claim === claim) ?? reports[0];
  const wording = (report: ReviewerFinding) => `${normalizeCode(report.claim.toLowerCase())} ${report.severity}`;
  const differing = [...groupBy(reports, wording).values()].filter(
    ([first]) => lead && wording(first) !== wording(lead),
  );
  const notes: (Note | undefined)[] = [
    { label: 'evidence', text: lead?.evidence || (reports.find(({ evidence }) => evidence)?.evidence ?? '') },
    { label: 'also at', text: listSome(related.map(placeOf), 10) },
    {
      label: 'raised by',
      text: unique(reports.map(speaker)).join(', ') + (grouped_by ? ` (grouped by ${grouped_by})` : ''),
    },
    ...differing.map((alike) => {
      const [report] = alike;
      const elsewhere = report.line !== null && report.line !== line ? `, line ${report.line}` : '';
      const where = report.file && report.file !== file ? `, ${placeOf(report)}` : elsewhere;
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
    suggestion && {
      label: `suggestion for ${placeOf(suggestion)} (not tested)`,
      text: smallDiff(suggestion),
      code: true,
    },
    ...reports.map(({ test = '' }) => ({ label: 'test (not run)', text: test, code: true })),
  ];
  return uniqueBy(
    notes.filter((note): note is Note => Boolean(note?.text)),
    ({ label, text }) => label + text,
  );
}

function smallDiff({ before, after }: Suggestion): string {
  const marked = (marker: string, code: string) => code.split(/\r?\n/).map((line) => `${marker} ${line}`);
  return [...marked('-', before), ...marked('+', after)].join('\n');
}
