// The brief that puts a person's question about one finding to a reviewer.

import * as z from 'zod';
import type { Finding } from '../../../schemas/report.ts';
import type { SavedQuestion } from '../../../schemas/saved-review.ts';
import type { ChangedFile } from '../../change/change.ts';
import { ABOUT_THE_TREE, type Brief, composeBrief, firstLines } from './compose.ts';
import { diffNear } from './diff-near.ts';
import { findingLine } from './finding-line.ts';

const INSTRUCTIONS = `A reviewer raised the finding in FINDING about a code change, and a maintainer has a question about it. Answer what is in QUESTION from the code, in a few plain sentences, and name the files and lines that show it. If the finding turns out to be wrong or overstated, say so. If the code does not settle it, say what would. Change nothing and run nothing.`;

const EARLIER = 'EARLIER QUESTIONS holds what was asked and answered about this finding before, the latest first.';

const schema = z.strictObject({ answer: z.string() });

export function questionBrief(
  finding: Finding,
  question: string,
  earlier: SavedQuestion[],
  files: ChangedFile[],
  briefBytes: number,
): Brief {
  const lines = earlier.toReversed().map((one) => JSON.stringify({ question: one.question, answer: one.answer }));
  const sections = [
    { name: 'FINDING', text: findingLine(finding) },
    { name: 'SUGGESTION', text: finding.suggestion ? JSON.stringify(finding.suggestion) : '' },
    { name: 'DIFF NEAR THE FINDING', text: diffNear([finding], files, briefBytes / 3) },
    { name: 'EARLIER QUESTIONS', text: firstLines(lines, briefBytes / 3, 'questions') },
    { name: 'QUESTION', text: question },
  ].filter(({ text }) => text);
  return composeBrief([INSTRUCTIONS, ABOUT_THE_TREE, earlier.length > 0 ? EARLIER : '', sections], schema);
}
