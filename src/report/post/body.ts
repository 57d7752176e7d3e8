// Writes the body of a posted review: the verdict, the findings that are not inline, and what became of earlier ones.

import type { Report } from '../../../schemas/report.ts';
import { plural } from '../../platform/text.ts';
import { appendixMarkdown, escapeMarkdown, summaryMarkdown } from '../formats/markdown.ts';
import { placeOf } from '../formats/wording.ts';
import type { WrittenFinding } from './comment.ts';
import { disarm } from './disarm.ts';
import type { Comparison } from './earlier.ts';
import { type PostedFinding, writeMarker } from './marker.ts';

export type BodyContent = {
  report: Report;
  comparison: Comparison;
  findings: WrittenFinding[];
  /** The pull request's newest commit. */
  head: string;
  /** What the marker says that this review is about. */
  summary: string;
};

// This is kept free for the remarks, the heading of the fixed findings and the marker's own keys.
const RESERVED = 1500;

/** What does not fit is left out whole, because cutting it could leave a code fence open. The next post has it. */
export function writeBody(content: BodyContent, limit: number): { text: string; leftOut: number; fixed: number } {
  const { report, comparison, findings, summary } = content;
  const shorten = (text: string) =>
    disarm(text.length <= limit / 5 ? text : `${text.slice(0, text.lastIndexOf('\n', limit / 5) + 1)}\n…`);
  const opening = shorten(summaryMarkdown(report));
  // Fixed findings have a list of their own, with stricter rules. Dismissed ones are only counted.
  const closing = shorten(
    appendixMarkdown({
      ...report,
      set_aside: report.set_aside.filter(({ why }) => why !== 'fixed' && why !== 'dismissed'),
    }),
  );

  let room = limit - RESERVED - opening.length - closing.length;
  const fits = (...texts: string[]) => {
    const { length } = texts.join('\n\n');
    if (length > room) return false;
    room -= length;
    return true;
  };
  const shown = findings.filter(({ text, record }) => fits(text, writeMarker({ summary: '', findings: [record] })));
  const fixed = comparison.fixed.filter((one) =>
    fits(disarm(fixedLine(one)), writeMarker({ summary: '', findings: [], fixed: [one.id] })),
  );
  const leftOut = findings.length - shown.length;
  const blocks = [
    opening,
    ...shown.map(({ text }) => text),
    ...(fixed.length > 0 ? ['### Fixed since an earlier review', disarm(fixed.map(fixedLine).join('\n'))] : []),
    ...remarks(content, leftOut),
    closing,
    writeMarker({ summary, findings: shown.map(({ record }) => record), fixed: fixed.map(({ id }) => id) }),
  ];
  return { text: blocks.join('\n\n'), leftOut, fixed: fixed.length };
}

const fixedLine = (finding: PostedFinding) =>
  `- ${escapeMarkdown(`${finding.claim} (${[finding.severity, placeOf(finding)].filter(Boolean).join(', ')})`)}`;

function remarks({ report, comparison: { standing, unmentioned }, head }: BodyContent, leftOut: number): string[] {
  const reviewed = report.change?.head ?? head;
  const [is, it] = unmentioned === 1 ? ['is', 'it is'] : ['are', 'they are'];
  const dismissed = report.set_aside.filter(({ why }) => why === 'dismissed').length;
  return [
    dismissed > 0 && `The user who ran this review dismissed ${plural(dismissed, 'finding')}.`,
    reviewed !== head &&
      `This review is of commit ${escapeMarkdown(reviewed.slice(0, 8))}. The newest commit is now ${head.slice(0, 8)}.`,
    leftOut > 0 && `${plural(leftOut, 'more finding')} did not fit; see the report.`,
    standing > 0 && `${plural(standing, 'finding')} posted earlier still stand${standing === 1 ? 's' : ''}.`,
    unmentioned > 0 &&
      `${plural(unmentioned, 'finding')} posted earlier ${is} not in this report, but nothing shows that ${it} fixed.`,
  ].filter((remark) => remark !== false);
}
