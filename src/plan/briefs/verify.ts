// The brief of a verifier, which tries to refute other reviewers' findings.

import * as z from 'zod';
import { verifierVerdictSchema } from '../../../schemas/reply.ts';
import type { Finding } from '../../../schemas/report.ts';
import type { ChangedFile } from '../../change/change.ts';
import { unique } from '../../platform/lists.ts';
import { pieceAround } from '../diff-text.ts';
import { ABOUT_THE_TREE, type Brief, composeBrief } from './compose.ts';
import { findingLines } from './finding-line.ts';

const INSTRUCTIONS = `You are verifying what another reviewer claims about a code change. Try to refute each finding in FINDINGS: read the code, follow its callers, and look for the check or the fact that the reviewer missed. Give one verdict for each id. It is "refuted" only if you can show that every claim under that id is wrong, including those under "also_claimed", "confirmed" if you traced the fault, and otherwise "uncertain". A refutation counts only with a reason, and with the file and an exact quote of the code that disproves the claim. Add no findings of your own.`;

const schema = z.strictObject({ verdicts: z.array(verifierVerdictSchema) });

export function verifierBrief(findings: Finding[], files: ChangedFile[], briefBytes: number): Brief {
  const places = findings.flatMap((finding) => [
    finding,
    ...(finding.related ?? []).map((place) => ({ ...place, side: 'new' as const })),
  ]);
  const diffs = places.flatMap(({ file, side, line }) => {
    const changed = files.find(({ path, kind }) => path === file && kind !== 'excluded');
    return changed ? pieceAround(changed, side, line ?? 0, briefBytes / 3 / places.length) : [];
  });
  const sections = [
    { name: 'FINDINGS', text: findingLines(findings) },
    { name: 'DIFF NEAR THE FINDINGS', text: unique(diffs).join('') },
  ];
  return composeBrief([INSTRUCTIONS, ABOUT_THE_TREE, sections], schema);
}
