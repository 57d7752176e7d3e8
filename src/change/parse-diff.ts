// Parses the hunks of one file's unified diff.

// The whole library takes several times as long to load as its parser.
import { parsePatch } from 'diff/lib/patch/parse.js';
import type { Hunk } from './change.ts';

/** `text` starts at the file's first `@@` line. */
export function parseHunks(text: string): Hunk[] {
  const headings = Array.from(text.matchAll(/(?:^|\n)@@ [^@\n]*@@ ?(.{0,120})/g), ([, heading]) => heading?.trim());
  return parsePatch(`--- a\n+++ b\n${text}`)
    .flatMap(({ hunks }) => hunks)
    .map((hunk, index) => (headings[index] ? { ...hunk, heading: headings[index] } : hunk));
}

/** Undoes the quotes and escapes that git and diff put on a name with unusual characters. */
export const unquoteName = (name: string) =>
  name.startsWith('"') ? (parsePatch(`--- ${name}\n+++ b\n`)[0]?.oldFileName ?? name) : name;
