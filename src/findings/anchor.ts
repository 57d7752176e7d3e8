// Anchors a reviewer's account to the code that it is about, so that a later review can tell whether that code is the same.

import type { Anchor, Place } from '../../schemas/report.ts';
import type { FileDiff, Hunk } from '../change/change.ts';
import { digest } from '../platform/digest.ts';
import { normalizeCode } from './code-view.ts';
import { FileScopes, type Scope } from './scopes.ts';

type EditedFile = Pick<FileDiff, 'path' | 'oldPath' | 'status'> &
  Partial<Pick<FileDiff, 'contentId' | 'binary'>> & { hunks: Pick<Hunk, 'oldStart' | 'newStart' | 'lines'>[] };

/** `lines` are without their white space. */
type LoadedFile = { lines: string[]; scopes: FileScopes };

/** One version of the code. Files are read when first needed, and kept. */
export class Code {
  /** The digest of the change that leads to this version. */
  readonly digest: string;
  readonly files: EditedFile[];
  readonly #changed: Map<string, EditedFile>;
  readonly #read: (path: string) => string | undefined;
  readonly #loaded = new Map<string, LoadedFile | undefined>();

  constructor(read: (path: string) => string | undefined, files: EditedFile[] = [], changeDigest = '') {
    this.#read = read;
    this.files = files;
    this.digest = changeDigest;
    this.#changed = new Map(files.map((file) => [file.path, file]));
  }

  /** Undefined for a file that is missing or too large. */
  file(path: string): LoadedFile | undefined {
    if (!this.#loaded.has(path)) {
      const text = this.#read(path);
      const scopes = text !== undefined && new FileScopes(text, path, this.diffOf(path)?.contentId);
      this.#loaded.set(path, scopes ? { lines: text.split('\n').map(normalizeCode), scopes } : undefined);
    }
    return this.#loaded.get(path);
  }

  diffOf(path: string): EditedFile | undefined {
    return this.#changed.get(path);
  }
}

export function anchorAt(place: Place, code: Code): Anchor {
  const { file, line, side, location, excerpt } = place;
  if (!file || location === 'not_found') return changeAnchor(code);
  if (line === null) return fileAnchor(file, code);
  const loaded = code.file(file);
  if (side === 'old') {
    const found = loaded?.scopes.at(lineBesideDeleted(code.diffOf(file), line));
    return found ? scopeAnchor(found.scope) : fileAnchor(file, code);
  }
  // A patch that did not apply has lines that the snapshot lacks.
  const isThere = readsAs(excerpt?.lines[line - excerpt.start] ?? '')(loaded?.lines[line - 1]);
  const found = isThere && loaded?.scopes.at(line);
  return found ? scopeAnchor(found.scope, found.span) : changeAnchor(code);
}

/** A hash of one line without its white space. It is stored in ledgers, posts and SARIF, so it must never change. */
export const hashOfLine = (line: string) => digest([normalizeCode(line)], 8);

export const changeAnchor = (code: Pick<Code, 'digest'>): Anchor => ({ kind: 'change', scope: code.digest });

export function fileAnchor(path: string, code: Code): Anchor {
  const { binary, contentId = '' } = code.diffOf(path) ?? {};
  const scope = binary ? undefined : code.file(path)?.scopes.hashOfFile();
  return { kind: 'file', scope: scope ?? digest([contentId], 12) };
}

export const scopeAnchor = ({ hash, name, copy }: Scope, span?: Anchor['span']): Anchor => ({
  kind: name ? 'function' : 'lines',
  scope: hash,
  ...(name && { name }),
  ...(copy && { copy }),
  ...(span && { span }),
});

/** Returns a test for one of a loaded file's `lines`. A line that was too long for its excerpt ends in an ellipsis. */
export function readsAs(fromExcerpt: string): (line: string | undefined) => boolean {
  const wanted = normalizeCode(fromExcerpt);
  return (line) => (wanted.endsWith('…') ? line?.startsWith(wanted.slice(0, -1)) === true : line === wanted);
}

/** The line of the new file that stands for a deleted one: the next, unless that is outside the deleted line's block. */
function lineBesideDeleted(diff: EditedFile | undefined, oldLine: number): number {
  const hunk = diff?.hunks.findLast(({ oldStart }) => oldStart <= oldLine);
  if (!hunk) return 1;
  const indentOf = (line = '') => line.slice(1).search(/\S/);
  let [oldNumber, newNumber] = [hunk.oldStart, hunk.newStart];
  for (const [index, line] of hunk.lines.entries()) {
    if (line[0] === '-' && oldNumber === oldLine) {
      const next = hunk.lines.slice(index).find((other) => other[0] === ' ' || other[0] === '+');
      return indentOf(next) < indentOf(line) ? newNumber - 1 : newNumber;
    }
    if (line[0] === ' ' || line[0] === '-') oldNumber++;
    if (line[0] === ' ' || line[0] === '+') newNumber++;
  }
  return hunk.newStart;
}
