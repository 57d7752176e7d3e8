// The brief of a verifier, which tries to refute other reviewers' findings.

import * as z from 'zod';
import { verifierVerdictSchema } from '../../../schemas/reply.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { ABOUT_THE_TREE, aboutLanguage, type Brief, composeBrief } from './compose.ts';
import { diffNear } from './diff-near.ts';
import { findingLines } from './finding-line.ts';

const INSTRUCTIONS = `You are verifying what another reviewer claims about a code change. Try to refute each finding in FINDINGS: read the code, follow its callers, and look for the check or the fact that the reviewer missed. Give one verdict for each id. It is "refuted" only if you can show that every claim under that id is wrong, including those under "also_claimed", "confirmed" if you traced the fault, and otherwise "uncertain". A refutation counts only with a reason, and with the file and an exact quote of the code that disproves the claim. Add no findings of your own.`;

const schema = z.strictObject({ verdicts: z.array(verifierVerdictSchema) });

export function verifierBrief(
  findings: Finding[],
  { files, language }: Pick<Workspace, 'files' | 'language'>,
  briefBytes: number,
): Brief {
  const sections = [
    { name: 'FINDINGS', text: findingLines(findings) },
    { name: 'DIFF NEAR THE FINDINGS', text: diffNear(findings, files, briefBytes / 3) },
  ];
  return composeBrief([INSTRUCTIONS, ABOUT_THE_TREE, aboutLanguage(language), sections], schema);
}
