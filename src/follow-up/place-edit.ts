// Finds where a finding, and its suggestion, are in a file that the user may have edited since the review.

import type { Finding, Suggestion } from '../../schemas/report.ts';
import { Code } from '../findings/anchor.ts';
import { unmerge } from '../findings/merge.ts';
import { linesOfEdit, occurrencesNear, occurrencesOf } from '../findings/suggestions/edit.ts';
import type { LocatedFinding } from '../findings/to-finding.ts';
import { followAccount } from '../known/follow.ts';
import { UsageError } from '../platform/errors.ts';

/** `line` is undefined if the account's line is no longer in its function. */
function follow(account: LocatedFinding | undefined, file: string, text: string) {
  const code = new Code((path) => (path === file ? text : undefined));
  const followed = account && followAccount(account, code);
  const line = followed?.state === 'gone' ? undefined : followed?.line;
  return { line, isSame: followed?.state === 'same', scopes: code.file(file)?.scopes };
}

export const currentLine = (finding: Finding, text: string) =>
  follow(
    unmerge(finding).find(({ report }) => !report.place && report.line === finding.line),
    finding.file,
    text,
  ).line ??
  finding.line ??
  1;

/** Returns the suggestion at its current line. It throws if that would be a guess, because a copy of the code is other code. */
export function placeEdit(finding: Finding, suggestion: Suggestion, text: string): Suggestion {
  const { before, after } = linesOfEdit(suggestion);
  const account = unmerge(finding).find(
    ({ report }) => report.suggestion?.line === suggestion.line && report.file === suggestion.file,
  );
  const { line, isSame, scopes } = follow(account, suggestion.file, text);
  const offset = (account?.place.line ?? 0) - suggestion.line;
  const found = line === undefined || !scopes ? [] : occurrencesNear(before, line, text, scopes);
  const { start = 0, lines: around = [] } = account?.place.excerpt ?? {};
  const withExcerpt = occurrencesOf(around, text).map((first) => first + suggestion.line - start);
  const isCertain = (one: number) => (found.length === 1 && !suggestion.repeated) || withExcerpt.join() === `${one}`;
  const now = found.find((one) => isSame && one + offset === line) ?? found.find(isCertain);
  const place = `${suggestion.file}:${suggestion.line}`;
  if (now === undefined)
    throw new UsageError(
      found.length > 0
        ? `the code around ${place} has changed, and it is not clear which copy of the quoted code is meant`
        : `the quoted code at ${place} has changed`,
    );
  // A suggestion that only adds lines leaves its quote in place.
  const covers = (first: number) => first <= now && now + before.length <= first + after.length;
  if (!isSame && after.length > before.length && occurrencesOf(after, text).some(covers))
    throw new UsageError('its suggestion is in place already');
  return { ...suggestion, line: now };
}
