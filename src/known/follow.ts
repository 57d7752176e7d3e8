// Follows an account from the code that it was made on to another version: where it is now, and whether its code was edited.

import type { Anchor, Place } from '../../schemas/report.ts';
import { anchorAt, type Code, changeAnchor, fileAnchor, hashOfLine, readsAs, scopeAnchor } from '../findings/anchor.ts';
import type { Scope } from '../findings/scopes.ts';
import type { LocatedFinding } from '../findings/to-finding.ts';
import { unique } from '../platform/lists.ts';

/** `line` is missing if the account's own line is no longer there, or if it never had one in the new file. */
export type Followed = { state: 'same' | 'edited'; file: string; line?: number; anchor: Anchor } | { state: 'gone' };

const GONE = { state: 'gone' } as const;

/** `elsewhere` names files that its code may have moved to, besides those that the change adds or renames. */
export function followAccount(
  { report: { anchor }, place }: LocatedFinding,
  code: Code,
  elsewhere: string[] = [],
): Followed {
  const { file } = place;
  if (anchor?.kind === 'change')
    return { state: anchor.scope === code.digest ? 'same' : 'edited', file, anchor: changeAnchor(code) };

  const renamed = code.files.find(({ status, oldPath }) => status === 'renamed' && oldPath === file)?.path;
  const home = code.file(file) ? file : renamed;
  // Only a function can leave a file that is still there. Other lines that turn up in another file are a copy.
  const others = () =>
    home !== undefined && anchor?.kind !== 'function' ? [] : unique([...elsewhere, ...newFilesIn(code)]);
  if (anchor?.kind === 'file') {
    const path = [home ?? file, ...others()].find((one) => fileAnchor(one, code).scope === anchor.scope);
    if (path !== undefined) return { state: 'same', file: path, anchor };
    return home === undefined ? GONE : { state: 'edited', file: home, anchor: fileAnchor(home, code) };
  }
  if (anchor?.kind === 'line') return byHashOfLine(anchor.scope, place, home ?? file, code);
  const atHome = home === undefined ? [] : [home];
  const found =
    anchor &&
    (byName(anchor, place, atHome, code) ??
      byHash(anchor, unique([...atHome, ...others()]), code) ??
      byName(anchor, place, others(), code));
  return found ?? byLine(place, anchor, home === undefined ? others() : atHome, code);
}

const newFilesIn = ({ files }: Code) =>
  files.filter(({ status }) => status === 'added' || status === 'renamed').map(({ path }) => path);

/** The very scope, or else the function of that name. That comes before a copy of its old code under another name. */
function byName(anchor: Anchor, place: Place, files: string[], code: Code): Followed | undefined {
  for (const file of files) {
    const scopes = code.file(file)?.scopes;
    const same = scopes?.byHash
      .get(anchor.scope)
      ?.find(({ name, copy }) => name === anchor.name && copy === anchor.copy);
    if (same) return files.length === 1 ? unchangedIn(same, anchor, file, code) : undefined;
    const named = anchor.name === undefined ? undefined : scopes?.byName.get(anchor.name);
    if (!named) continue;
    const found = linesLike(place, file, code).find(({ scope }) => named.includes(scope));
    return { state: 'edited', file, line: found?.line, anchor: scopeAnchor(found?.scope ?? named[0], found?.span) };
  }
  return undefined;
}

/** Code that has moved counts as the same only if there is one of it, now and before. */
function byHash(anchor: Anchor, files: string[], code: Code): Followed | undefined {
  const [found, ...more] = files.flatMap((file) =>
    (code.file(file)?.scopes.byHash.get(anchor.scope) ?? []).map((scope) => ({ scope, file })),
  );
  return found && more.length === 0 && !anchor.copy ? unchangedIn(found.scope, anchor, found.file, code) : undefined;
}

function unchangedIn(scope: Scope, { span }: Anchor, file: string, code: Code): Followed {
  const line = span && code.file(file)?.scopes.lineOf(scope, span[0]);
  return { state: 'same', file, line, anchor: scopeAnchor(scope, span) };
}

/** An account from before there were anchors has only the lines of its excerpt to show that its code is the same. */
function byLine(place: Place, anchor: Anchor | undefined, files: string[], code: Code): Followed {
  const { excerpt, line: oldLine } = place;
  const found = files.flatMap((file) => linesLike(place, file, code).map((one) => ({ ...one, file })));
  const hasSameExcerpt = ({ file, line }: (typeof found)[number]) =>
    excerpt?.lines.every((text, index) =>
      readsAs(text)(code.file(file)?.lines[line - 1 + index + excerpt.start - (oldLine ?? 0)]),
    );
  const unchanged = anchor ? [] : found.filter(hasSameExcerpt);
  const best = unchanged[0] ?? found[0];
  // If its function is gone and several others have that line, any choice would be a guess.
  if (!best || (anchor?.name && found.length > 1)) return GONE;
  const { file, line, scope, span } = best;
  return { state: unchanged.length === 1 ? 'same' : 'edited', file, line, anchor: scopeAnchor(scope, span) };
}

function byHashOfLine(hash: string, { line: oldLine }: Place, file: string, code: Code): Followed {
  const { lines = [], scopes } = code.file(file) ?? {};
  const [line] = lines
    .flatMap((text, index) => (hashOfLine(text) === hash ? index + 1 : []))
    .sort((a, b) => Math.abs(a - (oldLine ?? 0)) - Math.abs(b - (oldLine ?? 0)));
  const found = line && scopes?.at(line);
  if (found) return { state: 'same', file, line, anchor: scopeAnchor(found.scope, found.span) };
  const isDeleted = code
    .diffOf(file)
    ?.hunks.some((hunk) => hunk.lines.some((text) => text[0] === '-' && hashOfLine(text.slice(1)) === hash));
  const deleted = { file, line: oldLine, side: 'old', location: 'changed', in_diff: true, excerpt: null } as const;
  return isDeleted ? { state: 'same', file, anchor: anchorAt(deleted, code) } : GONE;
}

/** The lines of a file that read as the account's did, the nearest first. */
function linesLike({ excerpt, line: oldLine, side }: Place, file: string, code: Code) {
  const { lines = [], scopes } = code.file(file) ?? {};
  const text = excerpt?.lines[(oldLine ?? 0) - excerpt.start];
  if (!text?.trim() || side === 'old') return [];
  const isSame = readsAs(text);
  const distance = ({ line }: { line: number }) => Math.abs(line - (oldLine ?? 0));
  return lines
    .flatMap((other, index) => {
      const found = isSame(other) && scopes?.at(index + 1);
      return found ? { ...found, line: index + 1 } : [];
    })
    .sort((a, b) => distance(a) - distance(b));
}
