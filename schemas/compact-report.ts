// The report as `--format compact` prints it: what an agent needs in order to act, and nothing that grows with the diff.

import * as z from 'zod';
import { proofSchema } from './proof.ts';
import { findingSchema, outcomeSchema, reportSchema } from './report.ts';

const compactFindingSchema = findingSchema
  .pick({
    id: true,
    severity: true,
    file: true,
    line: true,
    claim: true,
    suggestion: true,
    reviewers: true,
    preexisting: true,
    dismissal: true,
  })
  .extend({
    evidence: z.string(),
    /** Given only if it is not the usual `changed` or `new`. */
    location: findingSchema.shape.location.optional(),
    side: findingSchema.shape.side.optional(),
    proof: proofSchema
      .pick({ result: true, reason: true, from_earlier_round: true, test: true, command: true })
      .extend({ output: z.string().optional() })
      .optional(),
  });

export const compactReportSchema = reportSchema
  .pick({ verdict: true, complete: true, gaps: true, warnings: true, note: true, left_out: true, posted: true })
  .extend({
    run_id: z.string().nullable(),
    /** For a partial review, some of the paths that the user named. */
    partial: z.string().optional(),
    reviewers: z.array(
      z.object({ name: z.string(), status: outcomeSchema.shape.status, reason: z.string().optional() }),
    ),
    findings: z.array(compactFindingSchema),
    /** How many more findings the user has dismissed. */
    dismissed: z.int().optional(),
  });
export type CompactReport = z.infer<typeof compactReportSchema>;
