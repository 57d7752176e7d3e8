// The work of the `merge` command: combines several reports on one change, and works out coverage and verdict again.

import { backends } from '../../backends/index.ts';
import { TIERS } from '../../schemas/choices.ts';
import type { Report, ReviewerRow, SeatRow } from '../../schemas/report.ts';
import { idsOf, mergeAgain } from '../findings/merge.ts';
import { digest } from '../platform/digest.ts';
import { UsageError } from '../platform/errors.ts';
import { byText, groupBy, sum, unique, uniqueBy } from '../platform/lists.ts';
import { failed } from '../reviewers/failure.ts';
import { vendorOfReviewer } from '../reviewers/identity.ts';
import { totalUsage } from '../reviewers/runner.ts';
import { joinCoverage, omissionOf } from './coverage.ts';
import { hasNothingToReview } from './gaps.ts';
import { joinSeats } from './join-seats.ts';
import { combinedOutcome } from './rows.ts';
import { conclude } from './verdict.ts';

type ReportFile = { file: string; report: Report };

/** The result does not depend on the order of the files. A name in `expected` that no report has is a gap. */
export function combineReports(files: ReportFile[], expected: string[] = []): Report {
  const given = inFixedOrder(files);
  const first = requireSameChange(given);
  const reports = given.map(({ report }) => report);
  const all = <T>(pick: (report: Report) => T[]) => reports.flatMap(pick);
  const distinct = <T>(pick: (report: Report) => T[]) => uniqueBy(all(pick), (item) => JSON.stringify(item));

  const seats = joinSeats(reports);
  const rowsByName = groupBy(
    all(({ reviewers }) => reviewers),
    ({ name }) => name,
  );
  // One run's silence about a finding does not outweigh another's ruling.
  const closed = new Set(
    all(({ set_aside }) => set_aside.filter(({ why }) => why === 'fixed' || why === 'refuted')).flatMap(idsOf),
  );
  const findings = mergeAgain(
    all((report) => report.findings.filter(({ id, carried }) => !(carried && closed.has(id)))),
  );
  // A finding that one run set aside and another did not still counts.
  const standing = new Set(findings.map(({ id }) => id));
  const setAside = all(({ set_aside }) => set_aside).filter(({ id }) => !standing.has(id));
  const isPartial = reports.every(({ change }) => !change || change.paths);
  return conclude({
    ...first,
    run_id: reports.length === 1 ? first.run_id : undefined,
    posted: undefined,
    basis: joinBases(reports),
    unread_records: reports.find(({ unread_records }) => unread_records)?.unread_records,
    left_out: sum(reports.map(({ left_out = 0 }) => left_out)) || undefined,
    left_out_severities: reports.some(({ left_out }) => left_out)
      ? all(({ left_out_severities = [] }) => left_out_severities)
      : undefined,
    change: first.change && {
      ...first.change,
      paths: isPartial ? distinct(({ change }) => change?.paths ?? []) : undefined,
    },
    guidelines: distinct(({ guidelines = [] }) => guidelines),
    focus: distinct(({ focus = [] }) => focus),
    files: distinct(({ files }) => files),
    warnings: distinct(({ warnings }) => warnings),
    reviewers: [
      ...[...rowsByName].map(([name, rows]) => ({
        ...joinReviewerRows(rows, seats),
        ...(expected.includes(name) && lacksShard(name, reports) && failed('no_report', MISSING_SHARD)),
      })),
      ...unique(expected)
        .filter((name) => !rowsByName.has(name) && !reports.every(hasNothingToReview))
        .map(missingReviewerRow),
    ],
    findings,
    set_aside: uniqueBy(setAside, ({ id }) => id),
    tier: TIERS.findLast((tier) => reports.some((report) => report.tier === tier)) ?? null,
    tier_reasons: distinct(({ tier_reasons }) => tier_reasons),
    classification: unique(reports.flatMap(({ classification }) => classification ?? [])).join('; ') || null,
    review_focus: distinct(({ review_focus }) => review_focus),
    framing_notes: distinct(({ framing_notes }) => framing_notes),
    seats,
    ...(reports.some(({ second_looks }) => second_looks) && {
      second_looks: all(({ second_looks = [] }) => second_looks),
    }),
    coverage: joinCoverage(all(({ coverage }) => coverage)),
    snapshot_altered: distinct(({ snapshot_altered }) => snapshot_altered),
  });
}

/** Reviews with different settings do not add up to one that a later review could rely on. */
function joinBases(reports: Report[]): Report['basis'] {
  const bases = reports.flatMap(({ basis }) => basis ?? []);
  const [first] = bases;
  if (!first || bases.length < reports.length) return undefined;
  const isAlike = bases.every(({ settings, diff }) => settings === first.settings && diff === first.diff);
  return {
    ...first,
    read_by: isAlike ? unique(bases.flatMap(({ read_by }) => read_by)) : [],
    read_records: bases.every(({ read_records }) => read_records) || undefined,
    contents: bases.find(({ contents }) => contents)?.contents,
  };
}

/** Drops copies, and sorts by reviewer as a run would list them, then by part, then by content. */
function inFixedOrder(files: ReportFile[]): ReportFile[] {
  const keyed = files.map((file) => {
    const { reviewers, seats } = file.report;
    const backend = backends.findIndex(({ name }) => name === reviewers[0]?.name);
    return {
      file,
      backend,
      name: reviewers[0]?.name ?? '',
      part: seats[0]?.part ?? 0,
      json: JSON.stringify(file.report),
    };
  });
  return uniqueBy(keyed, ({ json }) => digest([json], 32))
    .sort((a, b) => a.backend - b.backend || byText(a.name, b.name) || a.part - b.part || byText(a.json, b.json))
    .map(({ file }) => file);
}

const MISSING_SHARD = 'one of its shards never arrived; check the job that runs it';

function lacksShard(reviewer: string, reports: Report[]): boolean {
  const own = reports.filter(({ reviewers }) => reviewers.some(({ name }) => name === reviewer));
  return joinCoverage(own.flatMap(({ coverage }) => coverage)).some((entry) => omissionOf(entry) === 'other_shard');
}

const missingReviewerRow = (name: string): ReviewerRow => ({
  name,
  ...failed('no_report', 'its report never arrived; check the job that runs it'),
  seconds: 0,
  findings: 0,
  vendor: vendorOfReviewer(name),
  version: null,
  model: null,
  usage: null,
  checked: [],
});

/** Returns the first report that names its change. Files of bare findings name none, and fit any. */
function requireSameChange(given: ReportFile[]): Report {
  const first = given.find(({ report }) => report.change) ?? given[0];
  if (!first) throw new UsageError('name the reports to merge');
  // Commits identify a change. Only uncommitted work needs the digest, which differs between releases.
  const describe = ({ report: { change } }: ReportFile) =>
    change && `${change.base?.slice(0, 12)}..${change.head?.slice(0, 12) ?? `uncommitted (diff ${change.digest})`}`;
  const other = given.find((one) => one.report.change && describe(one) !== describe(first));
  if (!other) return first.report;
  throw new UsageError(
    `${first.file} and ${other.file} are on different commits: ${describe(first)} and ${describe(other)}; review the same change in each`,
  );
}

function joinReviewerRows(rows: [ReviewerRow, ...ReviewerRow[]], seats: SeatRow[]): ReviewerRow {
  const fallback = rows.find(({ cause }) => cause !== 'no_seat' && cause !== 'no_report') ?? rows[0];
  const { status, cause, reason } =
    fallback.cause === 'no_report'
      ? fallback
      : (combinedOutcome(seats.filter(({ reviewer }) => reviewer === fallback.name)) ?? fallback);
  return {
    ...(rows.find((row) => row.status === status) ?? fallback),
    status,
    cause,
    reason,
    seconds: Math.max(...rows.map(({ seconds }) => seconds)),
    findings: sum(rows.map(({ findings }) => findings)),
    usage: totalUsage(rows.map(({ usage }) => usage)),
    calls: rows.some(({ calls }) => calls !== undefined) ? sum(rows.map(({ calls = 0 }) => calls)) : undefined,
    checked: unique(rows.flatMap(({ checked }) => checked)),
  };
}
