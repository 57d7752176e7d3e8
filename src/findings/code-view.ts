// Searches lines of code for a reviewer's quote, ignoring white space.

import type { NumberedLine } from '../change/change.ts';
import { countWhile } from '../platform/lists.ts';

/** Without what a model, or the escaping on the way to it, changes when it copies code. */
export const normalizeCode = (code: string) => code.replace(/[\s\\]+/g, '');

export type Match = { first: number; last: number };

/** Some lines of a file, ready to be searched for a quote. */
export class CodeView {
  readonly #lines: Map<number, NumberedLine>;
  readonly #numbers: number[];
  readonly #offsets: number[] = [];
  readonly #text: string;

  constructor(lines: NumberedLine[]) {
    this.#lines = new Map(lines.map((line) => [line.number, line]));
    this.#numbers = lines.map(({ number }) => number);
    const squashed = lines.map(({ text }) => normalizeCode(text));
    let offset = 0;
    for (const { length } of squashed) {
      this.#offsets.push(offset);
      offset += length;
    }
    this.#text = squashed.join('');
  }

  at(number: number): NumberedLine | undefined {
    return this.#lines.get(number);
  }

  /** The nearest occurrences on either side of a line. */
  around(line: number, needle: string): Match[] {
    const offset = this.#offsets[lastAtMost(this.#numbers, line)] ?? 0;
    const lineAt = (position: number) => this.#numbers[lastAtMost(this.#offsets, position)] ?? 0;
    return [this.#text.indexOf(needle, offset), this.#text.lastIndexOf(needle, offset)]
      .filter((position) => position >= 0)
      .map((position) => ({ first: lineAt(position), last: lineAt(position + needle.length - 1) }));
  }
}

const lastAtMost = (ascending: number[], value: number) =>
  Math.max(0, countWhile(ascending, (one) => one <= value) - 1);
