// The one definition of `fixed`: what a ruling has to show, when a fix is undone, and when another branch's fix is here.

import { basename, extname } from 'node:path';
import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import type { Ruling } from '../../schemas/reply.ts';
import type { Anchor, Finding, Fix } from '../../schemas/report.ts';
import { type Code, fileAnchor } from '../findings/anchor.ts';
import { normalizeCode } from '../findings/code-view.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import { idsOf, unmerge } from '../findings/merge.ts';
import { claimKey, offendingCode } from '../findings/to-finding.ts';
import { digest } from '../platform/digest.ts';
import type { KnownAccount } from './accounts.ts';
import { changedPaths, contentIdsIn, isEditedSince } from './contents.ts';
import { followAccount } from './follow.ts';

/** A known finding, with its accounts as they stand in the code under review. */
export type Carried = { known: KnownFinding; accounts: KnownAccount[]; finding: Finding };

/** A finding from before there were anchors has no scopes, so its last excerpt stands for what was confirmed. */
function isEdited(
  { confirmed: { scopes } }: KnownFinding,
  { state, anchor }: { state: string; anchor?: Anchor },
): boolean {
  return state === 'gone' || scopes.length === 0 ? state !== 'same' : !scopes.includes(anchor?.scope ?? '');
}

export const isEditedHere = ({ known, account, state }: KnownAccount) =>
  isEdited(known, { state, anchor: account.report.anchor });

const hasPlace = ({ account }: KnownAccount) => account.report.anchor?.kind !== 'change';

/**
 * Checks a ruling of `fixed` against what has changed since the finding was last confirmed. The code of every account has
 * to be edited, unless the ruling quotes or names another change. Returns undefined if it does not hold up.
 */
export function findFix(
  { reason, quote }: Ruling,
  { known, accounts, finding }: Carried,
  contents: Ledger['contents'],
  { locator, code }: ReviewedCode,
): Fix | undefined {
  if (!/\p{L}/u.test(reason) || known.confirmed.digest === code.digest) return undefined;
  const earlier = contents[known.confirmed.digest];
  const before = contentIdsIn(earlier);
  const changed = changedPaths(earlier, code);
  const fixIn = (edited: string[]): Fix => ({
    files: edited.map((path) => ({ path, before: before.get(path) })),
    result: hashOfFixed(finding, edited, code),
  });
  const placed = accounts.filter(hasPlace);
  if (placed.length === 0) return changed.length > 0 ? fixIn(changed) : undefined;
  // A ruling that gives the faulty line itself as the fix shows that the edit was beside the point.
  if (placed.some((one) => one.hasLine && quotesOnlyFault(quote, one))) return undefined;
  if (placed.every(isEditedHere))
    return { ...fixIn([]), ...(!placed.some(({ hasLine }) => hasLine) && { rewritten: true }) };

  const quoted = locator.findQuote(quote, finding.file);
  // The excerpt has the whole line, of which the quote may be only a part.
  const lines = quoted
    ? [offendingCode({ ...quoted, reports: [] }), ...quote.split('\n')].filter((line) => /\w/.test(line))
    : [];
  if (quoted && changed.includes(quoted.file) && isEditedSince(earlier, quoted.file, lines, code))
    return fixIn([quoted.file]);
  const words = new Set(reason.split(/[^\p{L}\p{N}_./-]+/u).map((word) => word.replace(/\.$/, '')));
  const named = changed.filter(
    (path) => path !== finding.file && (words.has(path) || (extname(path) && words.has(basename(path)))),
  );
  return named.length > 0 ? fixIn(named) : undefined;
}

const quotesOnlyFault = (quote: string, { account: { place, report } }: KnownAccount) =>
  normalizeCode(quote) === normalizeCode(offendingCode({ ...place, reports: [report] }));

/** Whether the files that were edited for a fix, or else an account's code or its line, are again as they were before it. */
export function isFixUndone({ known: { fix }, accounts }: Carried, code: Code): boolean {
  if (!fix) return false;
  const placed = accounts.filter(hasPlace);
  if (fix.files.length === 0) return placed.some((one) => !isEditedHere(one) || (fix.rewritten && one.hasLine));
  return !placed.some(isEditedHere) && fix.files.every(({ path, before }) => code.diffOf(path)?.contentId === before);
}

/**
 * The same finding as ruled fixed on another branch, such as that of a `fix` run, if this code has that fix. It does not
 * count if the finding was confirmed here with the fix in place, or has a claim that the ruling was not about.
 */
export function fixedElsewhere(
  open: KnownFinding,
  { known, contents }: Pick<Ledger, 'known' | 'contents'>,
  code: Code,
): KnownFinding | undefined {
  const { finding, confirmed, subject } = open;
  return known.find((other) => {
    const { fix } = other;
    if (!fix || other.subject === subject || !idsOf(other.finding).includes(finding.id)) return false;
    const whenConfirmed = contentIdsIn(contents[confirmed.digest]);
    const claims = new Set(other.finding.reports.map(({ claim }) => claimKey(claim)));
    const wasBeforeFix =
      fix.files.length > 0
        ? fix.files.every(({ path, before }) => whenConfirmed.get(path) === before)
        : unmerge(finding).every((account) => isEdited(open, followAccount(account, code)));
    const paths = fix.files.map(({ path }) => path);
    return (
      wasBeforeFix &&
      finding.reports.every(({ claim }) => claims.has(claimKey(claim))) &&
      fix.result === hashOfFixed(other.finding, paths, code)
    );
  });
}

function hashOfFixed(finding: Finding, paths: string[], code: Code): string {
  const scopes = unmerge(finding).map((account) => {
    const followed = followAccount(account, code);
    return followed.state === 'gone' || followed.anchor.kind === 'change' ? '' : followed.anchor.scope;
  });
  return digest([...scopes, ...paths.map((path) => (code.file(path) ? fileAnchor(path, code).scope : ''))]);
}
