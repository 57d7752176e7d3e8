// What `--prove` adds to a finding: a test that a model wrote for it, and what happened when the test was run.

import * as z from 'zod';

const proofRunSchema = z.object({
  /**
   * The code that the test ran on: the change, its base, the change with the seat's patch or the suggestion, or whichever
   * of those it passed on, with the finding's file broken on purpose. `control` is the control command, on the change.
   */
  on: z.enum(['head', 'base', 'patched', 'broken', 'control']),
  /** Null if the test was stopped or could not start. */
  exit: z.int().nullable(),
  /** The end of what it printed, with secrets masked. */
  output: z.string(),
});
export type ProofRun = z.infer<typeof proofRunSchema>;

export const proofSchema = z.object({
  result: z.enum(['reproduced', 'not_reproduced', 'inconclusive']),
  /** Why the result is inconclusive, as a sentence. */
  reason: z.string().optional(),
  /** The reviewer that was asked for the test. */
  by: z.string(),
  test: z.object({ path: z.string(), content: z.string() }).optional(),
  command: z.array(z.string()).optional(),
  /** A command that runs an ordinary case of the same file, which has to pass on the change. */
  control: z.array(z.string()).optional(),
  /** The fix with which the test passed, as a unified diff, if it did not pass on the base. */
  patch: z.string().optional(),
  runs: z.array(proofRunSchema),
  /** Set if `--track` carried it over, so that its runs were on the code of an earlier round. */
  from_earlier_round: z.boolean().optional(),
});
export type Proof = z.infer<typeof proofSchema>;
