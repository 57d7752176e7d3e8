// Renders a report as SARIF 2.1.0, for code scanning.

import type { Fix, Log, Notification, Result } from 'sarif';
import manifest from '../../../package.json' with { type: 'json' };
import type { Finding, Report, Suggestion } from '../../../schemas/report.ts';
import { hashOfLine } from '../../findings/anchor.ts';
import { isBlocking } from '../../findings/blocking.ts';
import { offendingCode } from '../../findings/to-finding.ts';
import { digest } from '../../platform/digest.ts';
import { staysInTree } from '../../platform/files.ts';
import { toJson } from '../../platform/terminal.ts';
import { printable } from '../../platform/text.ts';
import { notesOn } from './finding-notes.ts';
import { labelsOf, placeOf, whyIncomplete } from './wording.ts';

const LEVELS = { critical: 'error', high: 'error', medium: 'warning', low: 'note' } as const;

// All findings share one rule. GitHub recognises an alert only under the same rule, and a finding's severity can change.
const RULE = {
  id: 'adversarial-review/finding',
  shortDescription: { text: 'Review finding' },
  fullDescription: { text: 'A reviewing model reported a problem in this change.' },
};

// GitHub rejects a run with more.
const MAX_RESULTS = 25_000;

export const toSarif = (report: Report) => toJson(sarifLog(report));

function sarifLog(report: Report): Log {
  const { findings, verdict, complete, gaps, warnings, seats } = report;
  const keys = alertKeys(findings);
  // GitHub rejects an unsuccessful run. That is wanted only if nobody answered, when it would close every open alert.
  const executionSuccessful = gaps.length === 0 || seats.some(({ status }) => status === 'ok');
  const notify = (level: Notification['level']) => (text: string) => ({ level, message: message(text) });
  const overflow =
    findings.length > MAX_RESULTS ? [`only the first ${MAX_RESULTS} of ${findings.length} findings are listed`] : [];
  const notifications = [
    ...whyIncomplete(report)
      .map((text) => `Incomplete review: ${text}`)
      .map(notify('error')),
    ...[...warnings, ...overflow].map(notify('warning')),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: {
          driver: {
            name: manifest.name,
            semanticVersion: manifest.version,
            rules: [{ ...RULE, help: message(report.note) }],
          },
        },
        invocations: [{ executionSuccessful, toolExecutionNotifications: notifications }],
        results: findings
          .slice(0, MAX_RESULTS)
          .map((finding, index) => result(finding, keys[index] ?? finding.id, report.files[0] ?? '.')),
        properties: { verdict, complete },
      },
    ],
  };
}

/**
 * The keys by which a forge knows each finding again in the next run. They rest on its line of code, because its id
 * changes with the reviewer's wording. Findings on lines that read the same are numbered.
 */
export function alertKeys(findings: Finding[]): string[] {
  const counts = new Map<string, number>();
  return findings.map((finding) => {
    const code = offendingCode(finding);
    const hash = digest([finding.file, code.trim() ? hashOfLine(code) : finding.id]);
    const count = (counts.get(hash) ?? 0) + 1;
    counts.set(hash, count);
    return `${hash}:${count}`;
  });
}

/** GitHub needs a place in the repository for every result, so one without any goes at the top of `fallback`. */
function result(finding: Finding, key: string, fallback: string): Result {
  const { id, severity, claim, file, line, location, side, reviewers, related = [], suggestion } = finding;
  const placed = staysInTree(file);
  const labels = labelsOf(finding);
  const lines = [
    `${severity}: ${claim}`,
    ...(labels.length > 0 ? [`${placeOf(finding)}: ${labels.join(', ')}`] : []),
    ...notesOn(finding).map(({ label, text }) => (label ? `${label}: ${text}` : text)),
  ];
  return {
    ruleId: RULE.id,
    level: isBlocking(finding, 'low') ? LEVELS[severity] : 'note',
    message: message(lines.join('\n')),
    locations: [placed ? locationOf(file, line) : locationOf(fallback, 1)],
    ...(related.length > 0 && {
      relatedLocations: related.map((place, index) => ({ id: index + 1, ...locationOf(place.file, place.line) })),
    }),
    ...(suggestion && { fixes: [fixOf(suggestion)] }),
    // GitHub reads only the first of these.
    partialFingerprints: { primaryLocationLineHash: key, 'adversarialReview/v1': id },
    properties: { severity, location, side, reviewers },
  };
}

const artifactAt = (file: string) => ({
  uri: file.toWellFormed().split('/').map(encodeURIComponent).join('/'),
  uriBaseId: '%SRCROOT%',
});

const locationOf = (file: string, line: number | null) => ({
  physicalLocation: { artifactLocation: artifactAt(file), region: { startLine: Math.max(1, line ?? 1) } },
});

/** A region without columns is its whole lines, less the last line end. A deletion takes that with it. */
function fixOf({ file, line, before, after }: Suggestion): Fix {
  const next = line + before.split('\n').length;
  const deletedRegion = {
    startLine: line,
    ...(after === '' ? { startColumn: 1, endLine: next, endColumn: 1 } : { endLine: next - 1 }),
  };
  return {
    description: { text: "The reviewer's suggestion, which was not tested." },
    artifactChanges: [
      { artifactLocation: artifactAt(file), replacements: [{ deletedRegion, insertedContent: { text: after } }] },
    ],
  };
}

/** In a SARIF message, square brackets make a link and braces a placeholder. */
const message = (text: string) => ({
  text: printable(text)
    .replace(/[\\[\]]/g, '\\$&')
    .replace(/[{}]/g, '$&$&'),
});
