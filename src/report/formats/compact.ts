// Shortens a report for an agent, which pays for every byte that it reads.

import type { CompactReport } from '../../../schemas/compact-report.ts';
import type { Finding, Report } from '../../../schemas/report.ts';
import { clip, listSome, plural } from '../../platform/text.ts';
import { evidenceOf, failureOutput } from './finding-notes.ts';

// These keep a clean review under 2 kB, however many files its warnings name.
const WARNING_LENGTH = 200;
const WARNINGS_BYTES = 700;

export function toCompact(report: Report): CompactReport {
  const {
    run_id = null,
    verdict,
    complete,
    gaps,
    warnings,
    change,
    reviewers,
    findings,
    left_out,
    posted,
    note,
  } = report;
  const dismissed = report.set_aside.filter(({ why }) => why === 'dismissed').length;
  return {
    run_id,
    verdict,
    complete,
    ...(change?.paths && { partial: clip(listSome(change.paths), 100) }),
    gaps,
    warnings: firstWarnings(warnings),
    reviewers: reviewers.map(({ name, status, reason }) => ({ name, status, ...(status !== 'ok' && { reason }) })),
    findings: findings.map(compactFinding),
    ...(dismissed > 0 && { dismissed }),
    ...(left_out && { left_out }),
    ...(posted && { posted }),
    note,
  };
}

function firstWarnings(warnings: string[]): string[] {
  let room = WARNINGS_BYTES;
  const shown = warnings
    .map((warning) => clip(warning, WARNING_LENGTH))
    .filter((warning, index) => (room -= Buffer.byteLength(JSON.stringify(warning))) >= 0 || index === 0);
  const others = warnings.length - shown.length;
  return others > 0 ? [...shown, `${plural(others, 'more warning')}; see the full report`] : shown;
}

function compactFinding(finding: Finding): CompactReport['findings'][number] {
  const { id, severity, file, line, location, side, claim, suggestion, reviewers, preexisting, proof } = finding;
  return {
    id,
    severity,
    file,
    line,
    ...(location !== 'changed' && { location }),
    ...(side === 'old' && { side }),
    ...(preexisting && { preexisting }),
    claim,
    evidence: evidenceOf(finding),
    ...(suggestion && { suggestion }),
    reviewers,
    ...(finding.dismissal && { dismissal: finding.dismissal }),
    ...(proof && {
      proof: {
        result: proof.result,
        reason: proof.reason,
        from_earlier_round: proof.from_earlier_round,
        test: proof.test,
        command: proof.command,
        output: failureOutput(proof),
      },
    }),
  };
}
