// Works out which file each section of a patch is about, and what happened to it. Tools put all sorts of prefixes before
// a path: `a/` and `b/`, git's mnemonic ones, none, or the two folders that were compared.

import type { Omission } from '../../schemas/report.ts';
import { UsageError } from '../platform/errors.ts';
import { clip } from '../platform/text.ts';
import type { FileEntry } from './change.ts';
import { unquoteName } from './parse-diff.ts';
import { type PatchSection, splitPatch } from './split-patch.ts';

export type PatchedFile = Pick<FileEntry, 'path' | 'oldPath' | 'status' | 'oldMode' | 'newMode' | 'unread'> & {
  binary: boolean;
  hunks: string;
};

type Names = { before: string; after: string };

/** Returns the files in the patch's order. A series of commits can have the same path several times. */
export function readPatch(text: string): PatchedFile[] {
  const { sections, strayLines } = splitPatch(text);
  const named = sections.map((section) => ({ section, names: namesIn(section.header) }));
  // The header of an added or deleted file does not show the folders that were compared, but those of the others do.
  const prefixes = named
    .filter(({ section }) => statusOf(section) === 'modified')
    .map(({ names }) => differingPrefixes(names))
    .find(({ before, after }) => before !== after);

  const files = named.map(({ section, names }) => toPatchedFile(section, names, prefixes));
  const notes = strayLines.map((line) => ({ ...line, path: pathNamedBy(line.text, prefixes) }));
  if (files.length === 0 && notes.every(({ path }) => !path) && text.trim()) {
    throw new UsageError('that is not a patch; make one with `git diff --no-color`, `git format-patch` or `diff -u`');
  }
  // The lines that follow a note, such as a submodule's log, are indented.
  const unexplained = notes.find(
    ({ path, text: line }, index) => !path && !(/^\s/.test(line) && notes.slice(0, index).some((note) => note.path)),
  );
  const withoutContent = (path: string, unread: Omission, binary = false): PatchedFile => ({
    path,
    oldPath: path,
    status: 'modified',
    binary,
    hunks: '',
    unread: binary ? undefined : unread,
  });
  return [
    ...files,
    ...notes.flatMap(({ path, text: line }) =>
      path
        ? withoutContent(path, line.startsWith('Submodule ') ? 'submodule' : 'not_in_patch', line.startsWith('Binary '))
        : [],
    ),
    ...(unexplained
      ? [withoutContent(`line ${unexplained.number}: ${clip(unexplained.text, 80)}`, 'not_understood')]
      : []),
  ];
}

const valueAfter = (header: string[], start: RegExp) =>
  header.flatMap((line) => (start.test(line) ? line.replace(start, '') : [])).at(0);

function toPatchedFile(section: PatchSection, names: Names, shared: Names | undefined): PatchedFile {
  const { header, hunks } = section;
  const status = statusOf(section);
  const moved = status === 'renamed' || status === 'copied';
  const applies =
    shared &&
    (status === 'added' || names.before.startsWith(shared.before)) &&
    (status === 'deleted' || names.after.startsWith(shared.after));
  const prefixes = applies ? shared : differingPrefixes(names);
  const [before, after] = (['before', 'after'] as const).map((side) => {
    const given =
      moved && !applies && valueAfter(header, side === 'before' ? /^(rename|copy) from / : /^(rename|copy) to /);
    return (given ? unquoteName(given) : names[side].slice(prefixes[side].length)).replace(/^\.\//, '');
  });
  const path = status === 'deleted' ? before : after;
  if (!path)
    throw new UsageError('the patch is damaged or cut off (a section names no file); make it again with git diff');

  const sharedMode = valueAfter(header, /^index \w+\.\.\w+ /);
  const oldMode = valueAfter(header, /^(old|deleted file) mode /) ?? sharedMode;
  const newMode = valueAfter(header, /^new (file )?mode /) ?? sharedMode;
  const binary = header.some((line) => /^(Binary file|GIT binary|Cannot display)/.test(line));
  // With no hunk, only a git header can say all that happened, and only if the content stayed the same or is empty.
  const blobs = valueAfter(header, /^index /)?.split(/\.\.| /, 2) ?? [];
  const hasNoContent =
    header[0]?.startsWith('diff --git ') && header.length > 1 && blobs.every((id) => /^(0+$|e69de29|473a0f4)/.test(id));
  const unread = hunks || binary || hasNoContent || status === 'deleted' ? undefined : 'not_in_patch';
  return { path, oldPath: (moved && before) || path, status, oldMode, newMode, binary, hunks, unread };
}

// `diff -N` dates a missing file to the epoch in local time, and Subversion calls it nonexistent.
const MISSING =
  /^\/dev\/null(\s|$)|\t((1970-01-01|1969-12-31) |\w{3} (Jan +1|Dec 31) .* 19(70|69)|\((nonexistent|revision 0)\))/;

function statusOf({ header }: PatchSection): FileEntry['status'] {
  const has = (start: RegExp) => valueAfter(header, start) !== undefined;
  if (has(/^rename from /)) return 'renamed';
  if (has(/^copy from /)) return 'copied';
  if (has(/^new file mode /) || MISSING.test(valueAfter(header, /^--- /) ?? '')) return 'added';
  return has(/^deleted file mode /) || MISSING.test(valueAfter(header, /^\+\+\+ /) ?? '') ? 'deleted' : 'modified';
}

/** Both names with their prefixes. `/dev/null` is replaced by the name that the file would have on that side. */
function namesIn(header: string[]): Names {
  const [before, after] = [/^--- /, /^\+\+\+ /].map((start) => {
    const name = valueAfter(header, start)?.replace(/\t.*| +\d{4}-\d\d-\d\d \d\d:.*/, '');
    return name === undefined || name === '/dev/null' ? undefined : unquoteName(name);
  });
  if (before && after) return { before, after };
  const gitLine = valueAfter(header, /^diff --git /);
  if (gitLine) return splitNames(gitLine, ' ', unquoteName(valueAfter(header, /^(rename|copy) from /) ?? ''));
  const name = before ?? after ?? valueAfter(header, /^(Index: |diff (-r \w+ )+)/) ?? '';
  const path = /^[ab]\/(.*)/s.exec(name)?.[1];
  return path && !header[0]?.startsWith('Index: ')
    ? { before: `a/${path}`, after: `b/${path}` }
    : { before: name, after: name };
}

/** Splits two names that may themselves hold the separator, where the first ends in `oldPath` or else like the second. */
function splitNames(line: string, separator: string, oldPath = ''): Names {
  const words = line.split(separator, 200);
  const candidates = words.slice(1).map((_, index) => ({
    before: unquoteName(words.slice(0, index + 1).join(separator)),
    after: unquoteName(words.slice(index + 1).join(separator)),
  }));
  const sharedLength = (names: Names) =>
    oldPath ? Number(names.before.endsWith(oldPath)) : names.after.length - sharedStart(names, 'after');
  return candidates.sort((a, b) => sharedLength(b) - sharedLength(a))[0] ?? { before: line, after: line };
}

/** Where the folders and name that both paths end in start, in one of them. Its length if they share none. */
function sharedStart(names: Names, side: keyof Names): number {
  const [before, after] = [names.before.split('/'), names.after.split('/')];
  const shared: string[] = [];
  while (before.length > 0 && before.at(-1) === after.pop()) shared.unshift(before.pop() ?? '');
  return names[side].length - shared.join('/').length;
}

/** What the two names do not share. If even the file's own name differs, as with `a.py.orig`, only git's letters count. */
function differingPrefixes(names: Names): Names {
  const sharesName = sharedStart(names, 'after') < names.after.length;
  const lettered =
    /^[abciwo12]\//.test(names.before) && /^[abciwo12]\//.test(names.after) && names.before[0] !== names.after[0];
  const prefixOf = (side: keyof Names) =>
    names[side].slice(0, sharesName ? sharedStart(names, side) : lettered ? 2 : 0);
  return { before: prefixOf('before'), after: prefixOf('after') };
}

/** The path in a tool's one-line note about a file whose content it does not show. */
function pathNamedBy(line: string, prefixes: Names | undefined): string | undefined {
  const [, folder, name] = /^Only in (.+?)\/?: (.+)/.exec(line) ?? [];
  if (folder) {
    const path = `${folder}/${name}`;
    return path.slice(
      [prefixes?.after, prefixes?.before].find((prefix) => prefix && path.startsWith(prefix))?.length ?? 0,
    );
  }
  const pair =
    /^(?:Binary files|Files|Symbolic links) (.+ and .+) differ$/.exec(line)?.[1] ??
    /^Common subdirectories: (.+ and .+)$/.exec(line)?.[1] ??
    /^File (.+) is a .* while file (.+) is a /.exec(line)?.slice(1).join(' and ');
  if (pair) {
    const names = splitNames(pair, ' and ');
    return names.after === '/dev/null' ? names.before : names.after.slice(differingPrefixes(names).after.length);
  }
  return /^(?:Submodule (?=.+ (?:\w+\.\.|contains ))|\* Unmerged path |Property changes on: |Binary file )(.+?)(?: \w+\.\.+\w+.*| contains .*| has changed)?$/.exec(
    line,
  )?.[1];
}
