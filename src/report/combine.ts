import { addAbortSignal } from 'node:stream';
import { at, listAt, textAt } from '../../backends/json.ts';
import { TIERS } from '../../schemas/choices.ts';
import { type Report, type ReviewerRow, reportSchema, type SeatRow } from '../../schemas/report.ts';
import { claimsOf, mergeClaims, seatOf } from '../findings/merge.ts';
import { uncheckedClaim, vendorOfName } from '../findings/merge-external.ts';
import { UsageError } from '../platform/errors.ts';
import { groupBy, sum, unique, uniqueBy } from '../platform/lists.ts';
import { MB, readText } from '../platform/read-text.ts';
import { inFile, parseJson, validate } from '../platform/validate.ts';
import { OK } from '../reviewers/failure.ts';
import { totalUsage } from '../reviewers/seat.ts';
import { joinCoverage } from './coverage.ts';
import { conclude, outcomeOf } from './verdict.ts';

const REPORT_LIMIT = 100 * MB;

/** A report from `run`, or one reviewer's bare findings as a report on an unknown change. `-` is stdin. */
export async function readReport(file: string, signal: AbortSignal): Promise<Report> {
  const value = parseJson(
    await readText(file === '-' ? addAbortSignal(signal, process.stdin) : file, REPORT_LIMIT, file),
    file,
  );
  const [reviewer, version] = [textAt(value, 'reviewer'), at(value, 'version')];
  if (reviewer !== undefined && Array.isArray(at(value, 'findings')))
    return fromFindings(reviewer, listAt(value, 'findings'), file);
  if (typeof version === 'number' && version > 1)
    throw new UsageError(`${file} is a report of version ${version}; upgrade adversarial-review`);
  if (at(value, 'verdict') === undefined) {
    throw new UsageError(
      `${file} is neither a JSON report from \`adversarial-review run\` nor {"reviewer": NAME, "findings": [...]}`,
    );
  }
  return validate(reportSchema, value, inFile(file));
}

function fromFindings(name: string, items: unknown[], file: string): Report {
  const claims = items.map((item, index) => uncheckedClaim(item, name, `${file}: findings.${index}`));
  const counts = { ...OK, seconds: 0, findings: claims.length };
  return conclude({
    target: 'merge',
    self: null,
    files: [],
    warnings: [],
    reviewers: [
      {
        name,
        ...counts,
        vendor: vendorOfName(name),
        version: null,
        model: null,
        usage: null,
        checked: [],
      },
    ],
    findings: mergeClaims(claims),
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
        ...counts,
        required: false,
      },
    ],
    coverage: [],
    snapshot_altered: [],
  });
}

/** Reports on one change, as one. Coverage and verdict are worked out afresh. */
export function combine(named: { file: string; report: Report }[]): Report {
  const [lead, ...others] = named.toSorted((a, b) => Number(!a.report.change) - Number(!b.report.change));
  if (!lead) throw new UsageError('name the reports to merge');
  const subject = ({ change }: Report) =>
    change && `${change.base?.slice(0, 12)}..${change.head?.slice(0, 12) ?? 'uncommitted'} (diff ${change.digest})`;
  const stray = others.find(({ report }) => report.change && subject(report) !== subject(lead.report));
  if (stray) {
    throw new UsageError(
      `${lead.file} and ${stray.file} are on different commits: ${subject(lead.report)} and ${subject(stray.report)}; review the same change in each`,
    );
  }

  const reports = uniqueBy(
    named.map(({ report }) => report),
    (report) => JSON.stringify(report),
  );
  const all = <T>(pick: (report: Report) => T[]) => uniqueBy(reports.flatMap(pick), (item) => JSON.stringify(item));
  // A seat that failed in one run and answered in another has answered.
  const seats = [
    ...groupBy(
      reports.flatMap((report) => report.seats),
      seatOf,
    ).values(),
  ].map((tries) => tries.find(({ status }) => status === 'ok') ?? tries[0]);
  const filled = (seat: SeatRow) =>
    seats.some(({ role, part, status }) => role === seat.role && part === seat.part && status === 'ok');
  const findings = mergeClaims(reports.flatMap((report) => report.findings.flatMap(claimsOf)));
  // What one run set aside and another let stand, stands.
  const standing = new Set(findings.map(({ id }) => id));
  return conclude({
    ...lead.report,
    files: all(({ files }) => files),
    warnings: all(({ warnings }) => warnings),
    reviewers: [
      ...groupBy(
        reports.flatMap(({ reviewers }) => reviewers),
        ({ name }) => name,
      ).values(),
    ].map((rows) => joinRows(rows, seats)),
    findings,
    set_aside: uniqueBy(
      all(({ set_aside }) => set_aside).filter(({ id }) => !standing.has(id)),
      ({ id }) => id,
    ),
    tier: TIERS.findLast((tier) => reports.some((report) => report.tier === tier)) ?? null,
    tier_reasons: all(({ tier_reasons }) => tier_reasons),
    classification: unique(reports.flatMap(({ classification }) => classification ?? [])).join('; ') || null,
    review_focus: all(({ review_focus }) => review_focus),
    framing_notes: all(({ framing_notes }) => framing_notes),
    seats: seats.map((seat) => ({ ...seat, required: seat.required && (seat.status === 'ok' || !filled(seat)) })),
    coverage: joinCoverage(reports.flatMap(({ coverage }) => coverage)),
    snapshot_altered: all(({ snapshot_altered }) => snapshot_altered),
  });
}

function joinRows(rows: [ReviewerRow, ...ReviewerRow[]], seats: SeatRow[]): ReviewerRow {
  const excused = rows.find(({ cause }) => cause !== 'no_seat') ?? rows[0];
  const outcome = outcomeOf(seats.filter(({ reviewer }) => reviewer === excused.name)) ?? excused;
  const { status, cause, reason } = outcome;
  return {
    ...(rows.find((row) => row.status === status) ?? excused),
    status,
    cause,
    reason,
    seconds: Math.max(...rows.map(({ seconds }) => seconds)),
    findings: sum(rows.map(({ findings }) => findings)),
    usage: totalUsage(rows.map(({ usage }) => usage)),
    checked: unique(rows.flatMap(({ checked }) => checked)),
  };
}
