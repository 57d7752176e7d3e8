// The parts of a report that are about its pull request.

import * as z from 'zod';
import { FORGES } from './choices.ts';

export const pullRequestSchema = z.object({
  /** Reports of earlier releases have no `forge`. They are all on GitHub. */
  forge: z.enum(FORGES).optional(),
  /** It is null only in reports of earlier releases, where it stands for the host that `gh` uses by default. */
  host: z
    .string()
    .regex(/^\w[\w.:-]*$/)
    .nullable(),
  /** Set if the user named no host, and this is the GitHub Enterprise host that `gh` uses by default. */
  default_host: z.boolean().optional(),
  /** It has more than two parts in a subgroup of GitLab. No part is only dots, because it goes into a URL. */
  repo: z.string().regex(/^\w[\w.-]*(\/\.*[\w-][\w.-]*)+$/),
  number: z.int(),
});
export type PullRequest = z.infer<typeof pullRequestSchema>;

/** What came of `--post`. */
export const postedSchema = z.object({
  outcome: z.enum(['posted', 'nothing_new', 'failed']),
  /** The review that was posted or, if nothing was new, the one that already says it. */
  url: z.string().nullable(),
});
export type Posted = z.infer<typeof postedSchema>;
