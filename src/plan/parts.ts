// Splits a diff that is too large for one brief into parts. The riskiest files go first, and a folder's files stay
// together where they fit.

import { dirname } from 'node:path';
import type { ChangedFile } from '../change/change.ts';
import { riskOf } from '../change/kinds.ts';
import { digest } from '../platform/digest.ts';
import { byText, groupBy, sum } from '../platform/lists.ts';
import { type Cursor, fileBytes, headerBytes, nextPiece, START, sizeInBrief, wholeDiff } from './diff-text.ts';

/** Where a file's diff went. */
export type Placement = {
  /** The number of the part that holds each piece of the file. Null is a piece for which no part had room. */
  parts: (number | null)[];
  /** For a file in several pieces, a hash of where it was cut. `merge` uses it to tell whether shards line up. */
  cut?: string;
};

type SizedFile = { file: ChangedFile; bytes: number };

/** Returns the diff of each part, of which there are from 1 to `maxParts` of at most `room` bytes. */
export function splitIntoParts(
  files: ChangedFile[],
  room: number,
  maxParts: number,
): { parts: string[]; files: (ChangedFile & Placement)[] } {
  const packer = new Packer(room, maxParts);
  const sendable = files
    .filter(({ kind, unread, hunks }) => kind !== 'excluded' && (!unread || hunks.length > 0))
    .sort((a, b) => riskOf(a) - riskOf(b) || byText(dirname(a.path), dirname(b.path)) || byText(a.path, b.path))
    .map((file) => ({ file, bytes: fileBytes(file) }));

  // A file that cannot be sent in full goes last, so that it does not crowd out those that can.
  const tooLarge: SizedFile[] = [];
  for (const folder of groupBy(sendable, ({ file }) => `${riskOf(file)} ${dirname(file.path)}`).values()) {
    if (packer.addTogether(folder)) continue;
    for (const sized of folder) {
      if (packer.addTogether([sized])) continue;
      if (packer.hasRoomForPieces(sized)) packer.addInPieces(sized.file);
      else tooLarge.push(sized);
    }
  }
  for (const { file } of tooLarge) packer.addInPieces(file);

  const placementOf = (file: ChangedFile): Placement => {
    const placement = packer.placements.get(file) ?? { parts: [null] };
    // Reviewers are sent a pointer or a submodule's commit id, but not the content that it stands for.
    return file.unread && !placement.parts.includes(null)
      ? { ...placement, parts: [...placement.parts, null] }
      : placement;
  };

  return {
    parts: packer.parts.map(({ text }) => text),
    files: files.map((file) => ({ ...file, ...placementOf(file) })),
  };
}

type Part = { number: number; text: string; free: number };

class Packer {
  readonly placements = new Map<ChangedFile, Placement>();
  readonly parts: Part[] = [];
  readonly #room: number;
  readonly #maxParts: number;

  constructor(room: number, maxParts: number) {
    this.#room = room;
    this.#maxParts = maxParts;
    this.#startPart();
  }

  /** Adds all the files to one part. Returns false, and adds none, if no part has room for them all. */
  addTogether(files: SizedFile[]): boolean {
    const bytes = sum(files.map((sized) => sized.bytes));
    const part = this.parts.find(({ free }) => free >= bytes) ?? (bytes <= this.#room ? this.#startPart() : undefined);
    if (!part) return false;
    for (const { file } of files) this.placements.set(file, { parts: [append(part, wholeDiff(file))] });
    return true;
  }

  hasRoomForPieces({ file, bytes }: SizedFile): boolean {
    const spaces = this.parts.map(({ free }) => free).filter((free) => this.#isWorthAPiece(free, file));
    const unstarted = this.#maxParts - this.parts.length;
    return bytes + (spaces.length + unstarted) * headerBytes(file) <= sum(spaces) + unstarted * this.#room;
  }

  /** Adds as much of the file as there is room for. */
  addInPieces(file: ChangedFile): void {
    const parts: Placement['parts'] = [];
    const cuts: string[] = [];
    let cursor: Cursor | undefined = START;
    const fitsAnyPart = this.#isWorthAPiece(this.#room, file);
    for (let index = 0; cursor && fitsAnyPart; index++) {
      const part = this.parts[index] ?? this.#startPart();
      if (!part) break;
      if (!this.#isWorthAPiece(part.free, file)) continue;
      const { text, rest }: ReturnType<typeof nextPiece> = nextPiece(file, cursor, part.free);
      parts.push(append(part, text));
      cuts.push(JSON.stringify(rest ?? null));
      cursor = rest;
    }
    this.placements.set(file, {
      parts: cursor ? [...parts, null] : parts,
      ...(cuts.length > 0 && { cut: digest(cuts, 8) }),
    });
  }

  #isWorthAPiece(free: number, file: ChangedFile): boolean {
    return free >= this.#room / 4 && free > headerBytes(file) + 100;
  }

  #startPart(): Part | undefined {
    if (this.parts.length >= this.#maxParts) return undefined;
    this.parts.push({ number: this.parts.length + 1, text: '', free: this.#room });
    return this.parts.at(-1);
  }
}

/** Returns the part's number. */
function append(part: Part, text: string): number {
  part.text += text;
  part.free -= sizeInBrief(text);
  return part.number;
}
