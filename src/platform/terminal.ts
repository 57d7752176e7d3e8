// Formats text for a terminal: colours, width, tables and JSON.
import type { WriteStream } from 'node:tty';
import { styleText } from 'node:util';
import type { Env } from './env.ts';

export type Style = Parameters<typeof styleText>[0];

/** How wide a stream is, and how to colour for it. */
export type Screen = { width: number; paint: (style: Style, text: string) => string };

/** Without a stream, this describes output to a file: no colour, and the default width. */
export function screenOf({ NO_COLOR, COLUMNS }: Env, stream?: WriteStream): Screen {
  const colour = stream?.isTTY && !NO_COLOR && stream.hasColors();
  return {
    width: Math.max(30, Math.min(120, stream?.columns || Number(COLUMNS) || 100)),
    paint: (style, text) => (colour ? styleText(style, text, { validateStream: false }) : text),
  };
}

/** JSON that is safe to print: the characters that a terminal or a CI runner would act on are escaped too. */
export const toJson = (value: unknown) =>
  `${JSON.stringify(value, null, 2).replace(/[\x7f-\x9f\p{Bidi_Control}\u2028\u2029]|#(?=#\w{0,20}\[)/gu, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`)}\n`;

/** Rows of cells, lined up. */
export function table(rows: string[][]): string {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  return rows
    .map(
      (row) =>
        `${row
          .map((cell, column) => cell.padEnd(widths[column] ?? 0))
          .join('  ')
          .trimEnd()}\n`,
    )
    .join('');
}
