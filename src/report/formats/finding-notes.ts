// The notes that the formats show under a finding. All of them may hold a reviewer's text.

import type { Proof } from '../../../schemas/proof.ts';
import type { Finding, ReviewerFinding, Suggestion } from '../../../schemas/report.ts';
import { normalizeCode } from '../../findings/code-view.ts';
import { linesOfEdit } from '../../findings/suggestions/edit.ts';
import { quoteForShell } from '../../platform/args.ts';
import { groupBy, unique, uniqueBy } from '../../platform/lists.ts';
import { listSome } from '../../platform/text.ts';
import { splitCode } from './split-code.ts';
import { placeOf, speaker } from './wording.ts';

/** A note without a label continues the one before it. `unwrapped` is for commands, which have to be copied whole. */
export type Note = { label: string; text: string; code?: boolean; unwrapped?: boolean };

const leadOf = ({ reports, claim }: Finding) => reports.find((report) => report.claim === claim) ?? reports[0];

export const evidenceOf = (finding: Finding) =>
  leadOf(finding)?.evidence || (finding.reports.find(({ evidence }) => evidence)?.evidence ?? '');

/** What there is to say under a finding: the evidence, who agrees, and where they differ. */
export function notesOn(finding: Finding): Note[] {
  const { file, line, reports, verification, related = [], suggestion, grouped_by, proof } = finding;
  const lead = leadOf(finding);
  const wording = (report: ReviewerFinding) => `${normalizeCode(report.claim.toLowerCase())} ${report.severity}`;
  const differing = [...groupBy(reports, wording).values()].filter(
    ([first]) => lead && wording(first) !== wording(lead),
  );
  const notes: (Note | undefined)[] = [
    { label: 'note', text: finding.dismissal?.note ?? '' },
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
    ...principlesOf(finding).map((text) => ({ label: 'principle', text })),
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
    ...adviceOn(finding).map(({ text, why }) => ({ label: `advice, not to apply (${why})`, text, code: true })),
    ...(proof?.test ? [] : reports.map(({ test = '' }) => ({ label: 'test (not run)', text: test, code: true }))),
  ];
  return [
    ...splitCode(evidenceOf(finding)).map((block, index) => ({ ...block, label: index === 0 ? 'evidence' : '' })),
    ...uniqueBy(
      notes.filter((note): note is Note => Boolean(note?.text)),
      ({ label, text }) => label + text,
    ),
    ...(proof ? proofNotes(proof) : []),
  ];
}

/** The evidence of the accounts that `notesOn` gives only the claims of. */
export const accountNotes = (finding: Finding): Note[] =>
  finding.reports
    .filter(({ evidence }) => evidence && evidence !== evidenceOf(finding))
    .flatMap((report) =>
      splitCode(report.evidence).map((block, index) => ({
        ...block,
        label: index === 0 ? `evidence from ${speaker(report)}` : '',
      })),
    );

/** What reviewers suggested that cannot be applied. It is left out if there is a suggestion that can. */
export const adviceOn = ({ suggestion, reports }: Finding) =>
  uniqueBy(suggestion ? [] : reports.flatMap(({ advice }) => advice ?? []), ({ text }) => text);

/** What the test printed when it failed on the change. */
export const failureOutput = ({ runs }: Proof) => runs.find(({ on, exit }) => on === 'head' && exit !== 0)?.output;

/** The result of a proof, in a sentence. It may hold a reviewer's text. */
export const describeProof = (proof: Proof) =>
  describeResult(proof) + (proof.from_earlier_round ? ' (as of an earlier round)' : '');

function describeResult({ result, reason, runs, patch }: Proof): string {
  if (result === 'inconclusive') return `inconclusive: ${reason ?? 'no cause was given'}`;
  if (result === 'not_reproduced') return 'not reproduced: the test passes on this change';
  const control = patch || runs.some(({ on }) => on === 'patched') ? 'with a fix applied' : 'without it';
  return `reproduced: the test fails on this change, and passes ${control}`;
}

export function proofNotes(proof: Proof): Note[] {
  const { test, command = [], by } = proof;
  const notes = [
    { label: 'proof', text: describeProof(proof) },
    { label: `test by ${by}, ${test?.path}`, text: test?.content.trimEnd() ?? '', code: true },
    {
      label: 'run',
      text:
        command.length > 0 ? `$ ${command.map(quoteForShell).join(' ')}\n${failureOutput(proof) ?? ''}`.trimEnd() : '',
      code: true,
    },
    { label: 'the fix with which it passes', text: proof.patch?.trimEnd() ?? '', code: true },
  ];
  return notes.filter(({ text }) => text);
}

function smallDiff(suggestion: Suggestion): string {
  const { before, after } = linesOfEdit(suggestion);
  return [...before.map((line) => `- ${line}`), ...after.map((line) => `+ ${line}`)].join('\n');
}

export const principlesOf = ({ reports }: Finding) =>
  reports.flatMap(({ citation: cited }) =>
    cited ? `${cited.text} (after ${cited.persona}${cited.unverified ? ', unverified' : ''}: ${cited.url})` : [],
  );
