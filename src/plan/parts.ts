import { dirname } from 'node:path';
import type { Kind } from '../../schemas/report.ts';
import type { FileChange } from '../change/change.ts';
import { isBulk, isOnlyListed } from '../change/kinds.ts';
import { digest } from '../platform/digest.ts';
import { byText, groupBy, sum } from '../platform/lists.ts';
import { bytesOf, type Cursor, fileBytes, headerBytes, nextPiece, START } from './diff-text.ts';

export type SortedFile = FileChange & { kind: Kind };

export type Split = {
  /** Each part's diff. There is always one. */
  parts: string[];
  /** For each path, the index of the part that holds each piece of it. Null is a piece that no part holds. */
  placed: Map<string, (number | null)[]>;
  /** For each path in pieces, a name for where it was cut. */
  cuts: Map<string, string>;
};

const RISK: Partial<Record<Kind, number>> = {
  source: 0,
  test: 1,
  config: 1,
  docs: 2,
  vendored: 3,
  minified: 3,
  generated: 4,
  lockfile: 5,
};

type Item = { file: SortedFile; bytes: number };

/** Packs the diff into at most `maxParts` parts of `room` bytes, the riskiest files first. */
export function split(files: SortedFile[], room: number, maxParts: number): Split {
  const packer = new Packer(room, maxParts);
  const items = files
    .filter(({ kind, withheld }) => !isOnlyListed(kind) && !withheld)
    .sort((a, b) => riskOf(a) - riskOf(b) || byText(dirname(a.path), dirname(b.path)) || byText(a.path, b.path))
    .map((file) => ({ file, bytes: fileBytes(file) }));

  // A file that cannot be sent whole waits, so that it does not crowd out those that can.
  const tooLarge: Item[] = [];
  const needed = items.filter(({ file }) => !isBulk(file.kind));
  for (const folder of groupBy(needed, ({ file }) => `${riskOf(file)} ${dirname(file.path)}`).values()) {
    if (packer.putWhole(folder)) continue;
    for (const item of folder) {
      if (packer.putWhole([item])) continue;
      if (item.bytes > room && packer.couldHold(item)) packer.putInPieces(item.file);
      else tooLarge.push(item);
    }
  }
  for (const { file, bytes } of tooLarge) if (bytes > room) packer.putInPieces(file);
  for (const item of items) if (isBulk(item.file.kind)) packer.putWhole([item], { open: false });

  const placed = new Map(files.map(({ path }) => [path, packer.placed.get(path) ?? [null]]));
  return { parts: packer.parts.map(({ text }) => text), placed, cuts: packer.cuts };
}

const riskOf = ({ kind }: SortedFile) => RISK[kind] ?? 0;

type Part = { text: string; free: number };

class Packer {
  readonly placed: Split['placed'] = new Map();
  readonly cuts: Split['cuts'] = new Map();
  readonly parts: Part[] = [];
  readonly #room: number;
  readonly #maxParts: number;

  constructor(room: number, maxParts: number) {
    [this.#room, this.#maxParts] = [room, maxParts];
    this.#open();
  }

  /** Puts them all in one part, or none of them anywhere. */
  putWhole(items: Item[], { open } = { open: true }): boolean {
    const bytes = sum(items.map((item) => item.bytes));
    const part =
      this.parts.find(({ free }) => free >= bytes) ?? (open && bytes <= this.#room ? this.#open() : undefined);
    if (!part) return false;
    for (const { file } of items) this.placed.set(file.path, [this.#add(part, nextPiece(file, START, Infinity).text)]);
    return true;
  }

  couldHold({ file, bytes }: Item): boolean {
    const spaces = this.parts.map(({ free }) => free).filter((free) => this.#worthAPiece(free, file));
    const unopened = this.#maxParts - this.parts.length;
    return bytes + (spaces.length + unopened) * headerBytes(file) <= sum(spaces) + unopened * this.#room;
  }

  putInPieces(file: FileChange): void {
    const pieces: (number | null)[] = [];
    const ends: string[] = [];
    let cursor: Cursor | undefined = START;
    for (let index = 0; cursor && this.#worthAPiece(this.#room, file); index++) {
      const part = this.parts[index] ?? this.#open();
      if (!part) break;
      if (!this.#worthAPiece(part.free, file)) continue;
      const { text, rest }: ReturnType<typeof nextPiece> = nextPiece(file, cursor, part.free);
      pieces.push(this.#add(part, text));
      ends.push(JSON.stringify(rest ?? null));
      cursor = rest;
    }
    this.placed.set(file.path, cursor ? [...pieces, null] : pieces);
    if (ends.length > 0) this.cuts.set(file.path, digest(ends, 8));
  }

  #worthAPiece(free: number, file: FileChange): boolean {
    return free >= this.#room / 4 && free > headerBytes(file) + 100;
  }

  #open(): Part | undefined {
    if (this.parts.length >= this.#maxParts) return undefined;
    this.parts.push({ text: '', free: this.#room });
    return this.parts.at(-1);
  }

  #add(part: Part, text: string): number {
    part.text += text;
    part.free -= bytesOf(text);
    return this.parts.indexOf(part);
  }
}
