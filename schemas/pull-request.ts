// The parts of a report that are about its pull request.

import * as z from 'zod';

export const pullRequestSchema = z.object({
  host: z
    .string()
    .regex(/^\w[\w.:-]*$/)
    .nullable(),
  repo: z.string().regex(/^\w[\w.-]*\/[\w.-]+$/),
  number: z.int(),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

/** What came of `--post`. */
export const postedSchema = z.object({
  outcome: z.enum(['posted', 'nothing_new', 'failed']),
  url: z.string().nullable(),
});
