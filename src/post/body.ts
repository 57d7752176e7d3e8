// Writes the text that comes with a review's inline comments. It has the new findings that get no thread.

import { plural } from '../platform/text.ts';
import { escapeMarkdown } from '../report/formats/markdown.ts';
import type { WrittenFinding } from './comment.ts';
import { sizeInMarker, writeMarker } from './marker.ts';

/** `reviewed` is the commit that the findings are about, and `head` the pull request's newest. */
type BodyContext = { sequence: number; reviewed: string; head: string; limit: number };

// This is kept free for the remarks and the marker's own keys.
const RESERVED = 1000;

/** What does not fit is left out whole, because cutting it could leave a code fence open. The next post has it. */
export function writeBody(
  findings: WrittenFinding[],
  { sequence, reviewed, head, limit }: BodyContext,
): { text: string; leftOut: string[] } {
  let room = limit - RESERVED;
  const shown = findings.filter(({ text, known }) => {
    const length = known.reduce((total, one) => total + sizeInMarker(one), text.length + 2);
    return length <= room && (room -= length) >= 0;
  });
  const leftOut = findings.filter((one) => !shown.includes(one)).map(({ id }) => id);
  const folded = shown.flatMap(({ text, isFolded }) => (isFolded ? text : []));
  const blocks = [
    ...shown.map(({ text, isFolded }) => !isFolded && text),
    folded.length > 0 &&
      [`<details><summary>${plural(folded.length, 'low finding')}</summary>`, ...folded, '</details>'].join('\n\n'),
    reviewed !== head &&
      `This review is of commit ${escapeMarkdown(reviewed.slice(0, 8))}. The newest commit is now ${head.slice(0, 8)}.`,
    leftOut.length > 0 && `${plural(leftOut.length, 'more finding')} did not fit; see the report.`,
    writeMarker({ sequence, known: shown.flatMap(({ known }) => known) }),
  ];
  return { text: findings.length === 0 ? '' : blocks.filter(Boolean).join('\n\n'), leftOut };
}
