// What `--prove` adds to a finding: a test that a model wrote for it, and what happened when the test was run.

import * as z from 'zod';

/** A test creates the first file just before the check that decides, and the second once that check has passed. */
export const STARTED_FILE = '/tmp/proof-started';
export const PASSED_FILE = '/tmp/proof-passed';

const proofRunSchema = z.object({
  /**
   * The code that the test ran on: the change, its base, the change with the seat's patch or the suggestion, or the
   * change with the finding's file broken on purpose, which shows whether the test loads that file.
   */
  on: z.enum(['head', 'base', 'patched', 'broken']),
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
  /** The fix with which the test passed, as a unified diff, if it did not pass on the base. */
  patch: z.string().optional(),
  runs: z.array(proofRunSchema),
  /** Set if `--track` carried it over, so that its runs were on the code of an earlier round. */
  from_earlier_round: z.boolean().optional(),
});
export type Proof = z.infer<typeof proofSchema>;
