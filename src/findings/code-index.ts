// Finds files and quoted code in the snapshot and the diff. Files are read when first needed, and kept.

import { posix } from 'node:path';
import type { Place } from '../../schemas/report.ts';
import { type FileDiff, linesOnSide } from '../change/change.ts';
import { groupBy, unique } from '../platform/lists.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import { CodeView, type Match, normalizeCode } from './code-view.ts';

/** A stretch of lines on one side of the diff. */
export type CodeRange = Match & { file: string; side: Place['side'] };

/** One file: the new and old sides of its hunks, and its whole text in the snapshot. */
export type FileViews = { diff?: FileDiff; newSide: CodeView; oldSide: CodeView; whole: CodeView };

// A quote with no usable path is looked for in the changed files, and in this much of the rest of the tree.
const TREE_SEARCH_CHARACTERS = 20_000_000;

export class CodeIndex {
  readonly #snapshot: Pick<Snapshot, 'modes' | 'read'>;
  readonly #changed: Map<string, FileDiff>;
  readonly #views = new Map<string, FileViews>();
  #byName: Map<string, string[]> | undefined;
  #searchable: [path: string, code: string][] | undefined;

  constructor(snapshot: Pick<Snapshot, 'modes' | 'read'>, files: FileDiff[]) {
    this.#snapshot = snapshot;
    const renamed = files.filter(({ status }) => status === 'renamed').map((file) => [file.oldPath, file] as const);
    this.#changed = new Map([...renamed, ...files.map((file) => [file.path, file] as const)]);
  }

  isChanged(path: string): boolean {
    return this.#changed.has(path);
  }

  /** The current path of the file that has or had this path, if there is one. */
  resolve(path: string): string | undefined {
    return this.#changed.get(path)?.path ?? (this.#snapshot.modes.has(path) ? path : undefined);
  }

  /** The files in any folder that have this path's last component, in any letter case. */
  withNameOf(path: string): string[] {
    const nameOf = (one: string) => posix.basename(one).toLowerCase();
    this.#byName ??= groupBy(unique([...this.#changed.keys(), ...this.#snapshot.modes.keys()]), nameOf);
    return unique((this.#byName.get(nameOf(path)) ?? []).flatMap((one) => this.resolve(one) ?? []));
  }

  viewsOf(path: string): FileViews {
    const known = this.#views.get(path);
    if (known) return known;
    const diff = this.#changed.get(path);
    const lines = this.#snapshot.read(path)?.replace(/\n$/, '').split('\n') ?? [];
    const views = {
      diff,
      whole: new CodeView(lines.map((text, index) => ({ number: index + 1, text, changed: false }))),
      newSide: new CodeView(linesOnSide(diff?.hunks ?? [], 'new')),
      oldSide: new CodeView(linesOnSide(diff?.hunks ?? [], 'old')),
    };
    this.#views.set(path, views);
    return views;
  }

  /** The occurrence of normalised code in one file that is nearest to `line`. The diff wins a tie. */
  findIn(file: string, code: string, line: number | null): CodeRange | undefined {
    const { newSide, oldSide, whole } = this.viewsOf(file);
    const distance = ({ first, last }: Match) => (line === null ? 0 : Math.max(first - line, line - last, 0));
    const within = (view: CodeView, side: Place['side']) =>
      view.around(line ?? 0, code).map((match) => ({ ...match, file, side }));
    const present = [...within(newSide, 'new'), ...within(whole, 'new')];
    // Code that is still there is meant, unless the line given is the very one that was deleted.
    const deleted = within(oldSide, 'old').filter(
      (match) => present.length === 0 || (distance(match) === 0 && oldSide.at(match.first)?.changed),
    );
    return [...present, ...deleted].sort((a, b) => distance(a) - distance(b))[0];
  }

  /** The files that hold normalised code, changed files first. */
  filesHolding(code: string): string[] {
    this.#searchable ??= this.#readSearchable();
    return this.#searchable.filter(([, text]) => text.includes(code)).map(([path]) => path);
  }

  #readSearchable(): [string, string][] {
    const texts: [string, string][] = [];
    let left = TREE_SEARCH_CHARACTERS;
    for (const path of unique([
      ...[...this.#changed.values()].map((file) => file.path),
      ...this.#snapshot.modes.keys(),
    ])) {
      if (left <= 0) break;
      const hunks = this.#changed.get(path)?.hunks ?? [];
      const text = this.#snapshot.read(path);
      const sides = (text === undefined ? (['new', 'old'] as const) : (['old'] as const)).map((side) =>
        linesOnSide(hunks, side)
          .map((line) => line.text)
          .join(''),
      );
      const code = normalizeCode([text ?? '', ...sides].join('\0'));
      texts.push([path, code]);
      left -= code.length + 1000;
    }
    return texts;
  }
}
