// Splits the text of a git diff into its files.

import { parsePatch } from 'diff/lib/patch/parse.js';
import type { ForgeFileDiff } from '../forge.ts';

/** A file without lines, such as a picture, is left out. */
export function splitDiff(text: string): ForgeFileDiff[] {
  // Every line of a file's content has a marker in front, so none can look like this header.
  return text.split(/(?:^|\n)diff --git [^\n]*/).flatMap((section) => {
    const names = /\n(--- [^\n]+\n\+\+\+ [^\n]+\n)(?=@@ )/.exec(section);
    if (!names) return [];
    const [header] = parsePatch(names[1] ?? '');
    const [oldPath, path] = [header?.oldFileName, header?.newFileName].map(
      (name) => /^[ab]\/(.*)$/s.exec(name ?? '')?.[1],
    );
    const patch = section.slice(names.index + names[0].length);
    return { path: path ?? oldPath ?? '', oldPath: oldPath ?? path ?? '', patch };
  });
}
