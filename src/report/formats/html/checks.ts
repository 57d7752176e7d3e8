// Renders what is known of whether a finding is true: the verifier's ruling, the proof, and tests that were not run.

import type { Proof, ProofRun } from '../../../../schemas/proof.ts';
import type { Finding } from '../../../../schemas/report.ts';
import { quoteForShell } from '../../../platform/args.ts';
import { unique } from '../../../platform/lists.ts';
import { describeProof } from '../finding-notes.ts';
import { listing, type PageTools, plainRows, splitLines } from './code/listing.ts';
import { type Row, rowOfDiffLine } from './code/rows.ts';
import { type Content, element } from './markup.ts';
import { prose } from './prose.ts';
import { badge, disclosure, labelled, muted, type Tone } from './widgets.ts';

const RULING_TONES: Record<NonNullable<Finding['verification']>['result'], Tone> = {
  confirmed: 'bad',
  refuted: 'good',
  disputed: 'warning',
  uncertain: 'neutral',
};

export function verifierPart({ verification, file }: Finding, tools: PageTools): Content {
  if (!verification) return undefined;
  const { result, by, independent, reason, quote } = verification;
  return labelled(
    ['Verifier ', badge(result, RULING_TONES[result]), muted(` by ${by}${independent ? '' : ' (same vendor)'}`)],
    prose(reason || 'no reason given', tools),
    quote && listing(file, plainRows(quote), tools),
  );
}

const RUN_TEXT: Record<ProofRun['on'], string> = {
  head: 'On this change',
  base: 'Without this change',
  patched: 'With a fix applied',
  control: 'Its control, on this change',
  broken: "With the finding's file broken on purpose",
};

export function proofPart(proof: Proof, tools: PageTools): Content {
  const { test, command = [], runs, by, patch } = proof;
  return labelled(
    ['Proof ', muted(`by ${by}`)],
    element('p', {}, describeProof(proof)),
    test &&
      disclosure(
        ['Test ', element('span', { class: 'path' }, test.path)],
        listing(test.path, plainRows(test.content), tools),
        proof.result === 'reproduced',
      ),
    command.length > 0 &&
      element('p', {}, muted('Run with '), element('code', {}, command.map(quoteForShell).join(' '))),
    patch && disclosure('The fix with which it passes', listing('', patchRows(patch), tools)),
    runs.map((run) => proofRun(run, tools)),
  );
}

/** A patch may span files, so its rows have no numbers, and its headers are shown as remarks. */
const patchRows = (patch: string): Row[] =>
  splitLines(patch.trimEnd()).map((line) =>
    /^(?!--- |\+\+\+ )([ +-]|$)/.test(line) ? rowOfDiffLine(line) : { kind: 'remark', text: line },
  );

function proofRun({ on, exit, output }: ProofRun, tools: PageTools): Content {
  const ending =
    exit === null
      ? badge('did not finish', 'warning')
      : exit === 0
        ? badge('passed', 'good')
        : badge(`exit ${exit}`, 'bad');
  const heading = [RUN_TEXT[on], ' ', ending];
  const printed = output.trim() ? listing('', plainRows(output), tools) : muted('It printed nothing.');
  return disclosure(heading, printed, on === 'head' && exit !== 0);
}

export const untriedTests = ({ reports, file }: Finding, tools: PageTools): Content =>
  unique(reports.flatMap(({ test }) => test || [])).map((test) =>
    labelled(['Test ', muted('(not run)')], listing(file, plainRows(test), tools)),
  );
