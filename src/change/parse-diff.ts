// Parses the text of a unified diff into one entry for each file.

import type { StructuredPatch } from 'diff';
// The whole library takes several times as long to load as its parser.
import { parsePatch } from 'diff/lib/patch/parse.js';
import { messageOf, UsageError } from '../platform/errors.ts';
import { groupBy, sum } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import type { FileDiff } from './change.ts';

/** One entry for each file section, in order. Text that holds no patch gives none. */
export function parseDiff(text: string): FileDiff[] {
  try {
    return parsePatch(text)
      .filter((patch) => patch.isGit || patch.hunks.length > 0)
      .map(toFileDiff);
  } catch (error) {
    throw new UsageError(
      `the patch is damaged or cut off (${clip(messageOf(error), 160)}); make it again with git diff`,
    );
  }
}

/** Makes one entry of the sections for one path. A series of commits has several, as has a file that became a link. */
export const joinSections = (files: FileDiff[]): FileDiff[] =>
  [...groupBy(files, ({ path }) => path).values()].map((sections) => {
    const [first, ...later] = sections;
    if (later.length === 0) return first;
    return {
      ...first,
      status: later.at(-1)?.status === 'deleted' ? 'deleted' : first.status === 'deleted' ? 'modified' : first.status,
      binary: sections.every(({ binary }) => binary),
      modes: sections.flatMap(({ modes }) => modes),
      hunks: sections.flatMap(({ hunks }) => hunks),
      added: sum(sections.map(({ added }) => added)),
      removed: sum(sections.map(({ removed }) => removed)),
    };
  });

function toFileDiff(patch: StructuredPatch): FileDiff {
  const { hunks, oldMode, newMode } = patch;
  if (hunks.some(({ oldStart, newStart }) => Number.isNaN(oldStart + newStart)))
    throw new Error('a hunk header has no line numbers');
  const [before, after] = withoutPrefixes(patch);
  const path = after ?? before;
  if (!path) throw new Error('a section names no file');
  const count = (marker: string) => sum(hunks.map(({ lines }) => lines.filter((line) => line[0] === marker).length));
  const moved = patch.isRename ? 'renamed' : patch.isCopy && 'copied';
  return {
    path,
    oldPath: (moved && before) || path,
    status: moved || (patch.isCreate || !before ? 'added' : patch.isDelete || !after ? 'deleted' : 'modified'),
    modes: [...(oldMode ? [`old mode ${oldMode}`] : []), ...(newMode ? [`new mode ${newMode}`] : [])],
    binary: Boolean(patch.isBinary) && hunks.length === 0,
    hunks,
    added: count('+'),
    removed: count('-'),
  };
}

/** Both names, less `a/` and `b/` or the two folders that `diff -r` compared. A missing side is undefined. */
function withoutPrefixes(patch: StructuredPatch): (string | undefined)[] {
  // `diff -N` dates a missing file to the epoch, in local time.
  const present = (name?: string, date = '') =>
    name === '/dev/null' || /^(1970-01-01|1969-12-31) /.test(date) ? undefined : name;
  const names = [patch.oldFileName, patch.newFileName].flatMap((name) => present(name) ?? []);
  const [first, second] = names.map((name) => /^(?!\.\.?\/)([^/]+)\/(.+)/s.exec(name));
  const paired = first && second && first[1] !== second[1] && first[2] === second[2];
  const lettered = names.every((name) => /^[abciwo]\//.test(name)) && first?.[1] !== second?.[1];
  const strip = (name?: string) =>
    (paired || lettered ? name?.slice(name.indexOf('/') + 1) : name)?.replace(/^\.\//, '');
  return [strip(present(patch.oldFileName, patch.oldHeader)), strip(present(patch.newFileName, patch.newHeader))];
}
