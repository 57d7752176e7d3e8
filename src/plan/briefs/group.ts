// The brief of the call that says which findings are one fault.

import { groupsSchema } from '../../../schemas/reply.ts';
import type { Finding } from '../../../schemas/report.ts';
import { type Brief, composeBrief } from './compose.ts';
import { findingLines } from './finding-line.ts';

const INSTRUCTIONS = `You are grouping the findings of several reviewers of one code change. Some findings in FINDINGS TO GROUP may be the same fault: said in other words, or reported once at its cause and once where it shows. Put findings in one group only if a single fix would resolve them all. Findings that merely concern the same code or the same kind of mistake stay apart, and so does any that you are unsure of. List only groups of two or more, and an empty list if there is none. Do not judge whether a finding is true. You have less than a minute, so go by the text.`;

export const groupingBrief = (findings: Finding[]): Brief =>
  composeBrief([INSTRUCTIONS, [{ name: 'FINDINGS TO GROUP', text: findingLines(findings) }]], groupsSchema);
