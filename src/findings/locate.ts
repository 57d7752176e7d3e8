// Finds where in the code a finding is. Reviewers misquote code, miscount lines and misspell paths, so whichever of the
// three identifies a place is used. A finding is `not_found` only if none of them matches anything.

import type { Place } from '../../schemas/report.ts';
import { type Hunk, hasUnloadedDiff, linesOnSide } from '../change/change.ts';
import { clip } from '../platform/text.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { Code } from './anchor.ts';
import { CodeIndex, type CodeRange, type FileViews } from './code-index.ts';
import { quoteForms, spellingsOf, tidyPath, wholeQuoteForms } from './spellings.ts';

export type Pointer = { file: string; line: number | null; quote: string };

export type Locator = {
  /** The best place for a finding, and whether its quote was found there. */
  locate(pointer: Pointer): { place: Place; quoteFound: boolean };
  /** Where the whole of a quote is, in `file` if it is there and otherwise in any file. Code that was removed comes last. */
  findQuote(quote: string, file?: string): Place | undefined;
  /** The whole text of a file in the snapshot. */
  read(path: string): string | undefined;
};

/** What is needed to look for a finding in the code of a review. */
export type ReviewedCode = { locator: Locator; code: Code };

export const openCode = (
  workspace: Pick<Workspace, 'snapshot' | 'files' | 'newCommits'>,
  changeDigest: string,
): ReviewedCode => ({
  locator: createLocator(workspace),
  code: new Code((path) => workspace.snapshot.read(path), workspace.files, changeDigest),
});

const CONTEXT_LINES = 2;

// Shorter code than this, such as `return x`, is too common to tell which file is meant, or to prove anything.
const DISTINCTIVE_LENGTH = 8;

const distinctiveForms = (quote: string) => wholeQuoteForms(quote).filter(({ length }) => length >= DISTINCTIVE_LENGTH);

export const unplaced = ({ file, line }: Pick<Pointer, 'file' | 'line'>, location: Place['location']): Place => ({
  file,
  line,
  location,
  side: 'new',
  in_diff: false,
  excerpt: null,
});

function createLocator({ snapshot, files, newCommits }: Pick<Workspace, 'snapshot' | 'files' | 'newCommits'>): Locator {
  const index = new CodeIndex(snapshot, files);
  // A line that one round added and the next deleted is only in the diff of the new commits.
  const newIndex = newCommits && new CodeIndex(snapshot, newCommits.files);
  const findAny = (paths: string[], codes: string[], line: number | null): Place | undefined => {
    const place = findCode(index, paths, codes, line);
    const inNewCommits = !place && newIndex && findCode(newIndex, paths, codes, line);
    return inNewCommits ? { ...inNewCommits, in_diff: false } : place;
  };
  const findAnywhere = (quote: string, line: number | null, accept = (_path: string) => true) => {
    const codes = distinctiveForms(quote);
    return findAny(
      codes.flatMap((code) => index.filesHolding(code).filter(accept).slice(0, 5)),
      codes,
      line,
    );
  };

  return {
    locate(pointer) {
      const { file, line, quote } = pointer;
      const paths = file
        ? ([filesMeantBy(file, index), ...(newIndex ? [filesMeantBy(file, newIndex)] : [])].find(
            ({ length }) => length > 0,
          ) ?? [])
        : [];
      const atLine = paths.map((path) => placeAtLine(index, path, line)).find(Boolean);
      // If the line given is in the diff, a quote that is not in that file is more likely a misquote than a wrong path.
      const byQuote =
        findAny(paths, quoteForms(quote), line) ??
        (atLine?.in_diff
          ? undefined
          : findAnywhere(quote, line, (path) => paths.length === 0 || index.isChanged(path)));
      const place = byQuote ?? atLine ?? (paths.length === 0 ? lineResembling(index, files, pointer) : undefined);
      return { place: place ?? placeOfFile(index, paths, pointer), quoteFound: byQuote !== undefined };
    },
    findQuote(quote, file = '') {
      const codes = distinctiveForms(quote);
      const paths = [
        ...(file ? filesMeantBy(file, index) : []),
        ...codes.flatMap((code) => index.filesHolding(code).slice(0, 5)),
      ];
      const places = paths.flatMap((path) => findAny([path], codes, null) ?? []);
      return places.find(({ side }) => side === 'new') ?? places[0];
    },
    read: (path) => snapshot.read(path),
  };
}

/** The file at this path if there is one. Otherwise the files of that name whose folders match best, changed ones first. */
function filesMeantBy(given: string, index: CodeIndex): string[] {
  const spellings = spellingsOf(given);
  const exact = spellings.map((path) => index.resolve(path)).find(Boolean);
  if (exact) return [exact];
  const folders = (spellings.at(-1) ?? '').toLowerCase().split('/').reverse();
  const sharedFolders = (path: string) => {
    const own = path.toLowerCase().split('/').reverse();
    const firstDifference = folders.findIndex((folder, depth) => folder !== own[depth]);
    return firstDifference < 0 ? folders.length : firstDifference;
  };
  return index
    .withNameOf(spellings.at(-1) ?? '')
    .sort((a, b) => sharedFolders(b) - sharedFolders(a) || Number(index.isChanged(b)) - Number(index.isChanged(a)))
    .slice(0, 20);
}

function findCode(index: CodeIndex, paths: string[], codes: string[], line: number | null): Place | undefined {
  for (const code of codes) {
    const range = paths.map((path) => index.findIn(path, code, line)).find(Boolean);
    if (range) return toPlace(index.viewsOf(range.file), range, line);
  }
  return undefined;
}

function placeAtLine(index: CodeIndex, file: string, line: number | null): Place | undefined {
  const views = index.viewsOf(file);
  if (line === null) return undefined;
  const side = views.newSide.at(line) || views.whole.at(line) ? 'new' : views.oldSide.at(line) && 'old';
  return side && toPlace(views, { file, side, first: line, last: line }, line);
}

function placeOfFile(index: CodeIndex, [path]: string[], { file, line }: Pointer): Place {
  if (path) return unplaced({ file: path, line: null }, index.isChanged(path) ? 'changed' : 'unchanged');
  // Anything else, such as "multiple files" or a folder, is a way to say that the finding has no single place.
  const namesOneFile = /^[^*]*\.\w+$|^(\.\.)?\/./.test(spellingsOf(file).at(-1) ?? '');
  return namesOneFile
    ? unplaced({ file: tidyPath(file), line }, 'not_found')
    : unplaced({ file: '', line: null }, 'none');
}

/** With a wrong path and a misquote, the line number still identifies a changed line that has the quote's words. */
function lineResembling(index: CodeIndex, files: Workspace['files'], { line, quote }: Pointer): Place | undefined {
  const lettersOf = (code: string) => code.replace(/[^\p{L}\p{N}]/gu, '');
  const quoted = lettersOf(quote);
  if (line === null || quoted.length < DISTINCTIVE_LENGTH) return undefined;
  const holdsLine = ({ newStart, newLines }: Hunk) => newStart <= line && line < newStart + newLines;
  const file = files.find(({ hunks }) =>
    linesOnSide(hunks.filter(holdsLine), 'new').some(
      ({ number, text }) => number === line && lettersOf(text).includes(quoted),
    ),
  );
  return file && placeAtLine(index, file.path, line);
}

function toPlace(
  { diff: fileDiff, newSide, oldSide, whole }: FileViews,
  { file, side, first, last }: CodeRange,
  given: number | null,
): Place {
  const diff = side === 'old' ? oldSide : newSide;
  const range = Array.from({ length: Math.min(last - first + 1, 200) }, (_, offset) => first + offset);
  const firstChanged = range.find((number) => diff.at(number)?.changed);
  const line = given !== null && first <= given && given <= last ? given : (firstChanged ?? first);
  const lineAt = (number: number) => diff.at(number) ?? (side === 'new' ? whole.at(number) : undefined);
  const around = Array.from(
    { length: 2 * CONTEXT_LINES + 1 },
    (_, offset) => lineAt(line - CONTEXT_LINES + offset) ?? [],
  ).flat();
  // If a file's diff was not loaded, as when it is excluded, any of its lines may have changed.
  const isUnknown = fileDiff !== undefined && hasUnloadedDiff(fileDiff);
  return {
    file,
    line,
    side,
    location: firstChanged === undefined && !isUnknown ? 'unchanged' : 'changed',
    in_diff: diff.at(line) !== undefined,
    excerpt: { start: around[0]?.number ?? line, lines: around.map(({ text }) => clip(text.replace(/\r$/, ''), 300)) },
  };
}
