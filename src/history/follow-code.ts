// Follows a tracked finding's code from one round to the next: where it is now, and whether it has changed in a way that
// could have fixed the finding.

import { basename, extname } from 'node:path';
import type { LedgerEntry } from '../../schemas/ledger.ts';
import type { Ruling } from '../../schemas/reply.ts';
import type { Finding, Place } from '../../schemas/report.ts';
import { hasUnloadedDiff } from '../change/change.ts';
import { SAME_FUNCTION_LINES } from '../findings/cluster.ts';
import { normalizeCode } from '../findings/code-view.ts';
import type { Locator, ReviewedCode } from '../findings/locate.ts';
import { isPreexisting, offendingCode } from '../findings/to-finding.ts';
import { digest } from '../platform/digest.ts';
import { unique } from '../platform/lists.ts';
import type { RoundFindings } from './reconcile.ts';

export const excerptHash = ({ excerpt }: Pick<Place, 'excerpt'>) =>
  digest((excerpt?.lines ?? []).map(normalizeCode), 8);

/** Returns the entry at the place where its code is now. A dismissal holds only while that code is there. */
export function followCode(given: LedgerEntry, now: ReviewedCode): LedgerEntry {
  // Entries of earlier releases have no `confirmed_code`.
  const entry = { confirmed_code: excerptHash(given.finding), ...given };
  const { status } = entry;
  const finding = withoutLineReferences(entry.finding);
  if (!finding.file || finding.location === 'not_found') return { ...entry, finding };
  const found = findCurrentPlace(finding, now);
  const wasDismissed = status === 'dismissed' || status === 'lapsed';
  const place = found && wasDismissed && isInOtherCode(finding, found, now.locator) ? undefined : found;
  const moved = { ...finding, ...(place ?? { in_diff: false }) };
  return {
    ...entry,
    status: wasDismissed ? (place ? 'dismissed' : 'lapsed') : status,
    finding: { ...moved, preexisting: isPreexisting(moved) || undefined },
  };
}

/** A line such as `return db.query(sql)` can occur twice. It is a copy if none of the lines that were around it is nearby. */
function isInOtherCode({ excerpt, line, side }: Finding, place: Place, locator: Locator): boolean {
  const around = excerpt?.lines.filter((text, index) => excerpt.start + index !== line && /\p{L}/u.test(text)) ?? [];
  const isNear = (quote: string) => {
    const found = locator.findLine({ file: place.file, line: place.line, quote });
    if (!found || (found.side === 'old' && side === 'new')) return false;
    return Math.abs((found.line ?? 0) - (place.line ?? 0)) <= SAME_FUNCTION_LINES;
  };
  return around.length > 0 && !around.some(isNear);
}

/** A suggestion and the related places are about the lines of the round that made them. */
function withoutLineReferences({ related: _related, suggestion: _suggestion, ...finding }: Finding): Finding {
  return { ...finding, reports: finding.reports.map(({ related: _places, suggestion: _edit, ...report }) => report) };
}

export function findCurrentPlace(finding: Finding, { locator, files }: ReviewedCode): Place | undefined {
  const { file, line, side, excerpt } = finding;
  const quote = offendingCode(finding);
  if (!excerpt || !quote) return locator.hasFile(file) ? locator.locate({ file, line, quote: '' }).place : undefined;
  // A deleted line is only in the diff. If that was not loaded, nothing shows that the line has moved or is back.
  if (side === 'old' && files.some((one) => one.path === file && hasUnloadedDiff(one)))
    return { file, line, side, excerpt, location: finding.location, in_diff: false };
  // A file that the branch added and then renamed is no rename against the base, so its code is looked for.
  const paths = locator.hasFile(file)
    ? [file]
    : files.filter(({ status }) => status === 'added' || status === 'renamed').map(({ path }) => path);
  return paths
    .map((path) => locator.findLine({ file: path, line, quote }))
    .find((place) => place && (place.side === 'new' || side === 'old'));
}

/** Whether a finding's code, and the lines around it, are as they were when it was last confirmed. */
export const hasSameCode = ({ finding, confirmed_code }: LedgerEntry, now: RoundFindings) =>
  finding.excerpt !== null && findCurrentPlace(finding, now) !== undefined && excerptHash(finding) === confirmed_code;

type FixedFiles = NonNullable<LedgerEntry['fixed_files']>;

/**
 * Checks a ruling of `fixed` against what has changed since the finding was last confirmed. Returns an empty list if the
 * code around the finding has changed, and otherwise the changed files that can account for the fix. Returns undefined
 * if there are none, or if the ruling gives no reason.
 */
export function findFix({ reason, quote }: Ruling, entry: LedgerEntry, now: RoundFindings): FixedFiles | undefined {
  if (!/\p{L}/u.test(reason)) return undefined;
  const { finding, confirmed_in = 0, confirmed_code } = entry;
  const before = new Map(now.contents[confirmed_in]);
  const changed = changedPaths(before, new Map(now.contents[now.round]));
  const asFixedFiles = (paths: string[]) =>
    paths.length > 0 ? paths.map((path) => ({ path, before: before.get(path) })) : undefined;

  if (!finding.file || finding.location === 'not_found') return asFixedFiles(changed);
  if (!findCurrentPlace(finding, now) || (finding.excerpt && excerptHash(finding) !== confirmed_code)) return [];
  if (!finding.excerpt && changed.includes(finding.file)) return asFixedFiles([finding.file]);

  const isOffendingCode = normalizeCode(quote) === normalizeCode(offendingCode(finding));
  const quoted = isOffendingCode ? undefined : now.locator.findQuote(quote, finding.file);
  if (quoted?.location === 'changed' && changed.includes(quoted.file)) return asFixedFiles([quoted.file]);
  const words = new Set(reason.split(/[^\p{L}\p{N}_./-]+/u).map((word) => word.replace(/\.$/, '')));
  return asFixedFiles(
    changed.filter(
      (path) => path !== finding.file && (words.has(path) || (extname(path) && words.has(basename(path)))),
    ),
  );
}

/** Whether a fixed finding's code is as it was before the fix, and so are the files that were edited to fix it. */
export function isFixUndone(entry: LedgerEntry, now: RoundFindings): boolean {
  const { finding, fixed_in_place = false, fixed_files = [] } = entry;
  if (fixed_files.length === 0) return fixed_in_place && hasSameCode(entry, now);
  const current = new Map(now.contents[now.round]);
  return (
    (finding.excerpt === null || hasSameCode(entry, now)) &&
    fixed_files.every(({ path, before }) => current.get(path) === before)
  );
}

function changedPaths(old: Map<string, string>, current: Map<string, string>): string[] {
  return unique([...old.keys(), ...current.keys()]).filter((path) => old.get(path) !== current.get(path));
}
