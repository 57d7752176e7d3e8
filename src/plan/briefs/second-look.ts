// The brief of a second look. It is the whole first brief, so that the provider's cache pays for most of it, and then what
// has been found so far.

import type { Finding } from '../../../schemas/report.ts';
import { type Brief, composeBrief, firstLines } from './compose.ts';
import { findingLine } from './finding-line.ts';

const INSTRUCTIONS = `This change has now been reviewed once, and FOUND SO FAR lists the result. A first review misses many faults, so your task is to find those. Do not repeat or reword a listed finding, and leave any "rulings" empty.

Start with the files and hunks that no finding mentions. Then look again at the code that has findings, because one fault often hides another, and check whether the same mistake was made elsewhere. The standard of evidence and the scale of severity stay the same. If nothing was missed, an empty list is the right answer.`;

/** The bytes that a first brief leaves free for this, of which the instructions and the shape of the reply take a part. */
export const roomForSecondLook = (briefBytes: number) => briefBytes / 8 + 3000;

export function secondLookBrief({ brief, schema }: Brief, found: Finding[], briefBytes: number): Brief {
  const text = firstLines(found.map(findingLine), briefBytes / 8, 'findings') || 'nothing';
  return { brief: `${brief}\n${composeBrief([INSTRUCTIONS, [{ name: 'FOUND SO FAR', text }]], schema).brief}`, schema };
}
