// Reads a file that `merge` or `show` was given: a report that `run` wrote, or one reviewer's bare findings.

import { type Report, reportSchema } from '../../schemas/report.ts';
import { mergeLocated } from '../findings/merge.ts';
import { readExternalFinding } from '../findings/merge-external.ts';
import { readReply } from '../findings/read-reply.ts';
import { UsageError } from '../platform/errors.ts';
import { at, isRecord, listAt, textAt } from '../platform/json.ts';
import { MB } from '../platform/read-text.ts';
import { inFile, parseJson, validate } from '../platform/validate.ts';
import { OK } from '../reviewers/failure.ts';
import { vendorOfReviewer } from '../reviewers/identity.ts';
import { conclude, recheckVerdict } from './verdict.ts';

export const REPORT_LIMIT = 100 * MB;

export function parseReport(text: string, file: string): Report {
  const value = parseJson(text, file);
  const reviewer = textAt(value, 'reviewer');
  const version = at(value, 'version');
  if (reviewer !== undefined && Array.isArray(at(value, 'findings'))) {
    return reportFromFindings(reviewer, value, file);
  }
  if (typeof version === 'number' && version > 1) {
    throw new UsageError(`${file} is a report of version ${version}; upgrade adversarial-review`);
  }
  if (at(value, 'verdict') === undefined) {
    throw new UsageError(
      `${file} is neither a JSON report from \`adversarial-review run\` nor {"reviewer": NAME, "findings": [...]}`,
    );
  }
  return recheckVerdict(validate(reportSchema, value, inFile(file)));
}

/** The rest of the file is held to the rules of a reply. The findings are read apart, so one stands in for them here. */
function mayHideMore(given: unknown): boolean {
  const findings = listAt(given, 'findings')
    .slice(0, 1)
    .map(() => ({ severity: 'low', claim: 'any' }));
  const rest = readReply(
    JSON.stringify({ ...(isRecord(given) && given), vendor: undefined, model: undefined, findings }),
  );
  return rest.error !== undefined || rest.findings.length > findings.length;
}

/** A report with one reviewer, on an unknown change. */
function reportFromFindings(name: string, given: unknown, file: string): Report {
  const values = listAt(given, 'findings');
  const findings = values.map((value, index) => readExternalFinding(value, name, `${file}: findings.${index}`));
  const answered = { ...OK, seconds: 0, findings: findings.length };
  const unknown = { version: null, model: null, usage: null, checked: [] };
  return conclude({
    target: 'merge',
    self: null,
    files: [],
    warnings: [],
    reviewers: [{ name, ...answered, vendor: vendorOfReviewer(name), ...unknown }],
    findings: mergeLocated(findings),
    set_aside: [],
    change: null,
    panel: 'plain',
    tier: null,
    tier_reasons: [],
    classification: null,
    review_focus: [],
    framing_notes: [],
    seats: [
      {
        reviewer: name,
        role: 'reviewer',
        part: 1,
        ...answered,
        required: false,
        ...(mayHideMore(given) && { unread_reply: true }),
      },
    ],
    coverage: [],
    snapshot_altered: [],
  });
}
