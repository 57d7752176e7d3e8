// The stored format of a ledger: what is known of one repository's findings, on all its branches and pull requests.

import * as z from 'zod';
import { contentsSchema, findingSchema, fixSchema } from './report.ts';

const strings = z.array(z.string());

export const knownFindingSchema = z.object({
  /** The branch or pull request on which it was listed. A dismissal holds on all the others too. */
  subject: z.string(),
  finding: findingSchema,
  status: z.enum(['open', 'dismissed', 'fixed', 'refuted', 'uncited']),
  reason: z.string(),
  /** The digests of the changes in whose reviews it was open. */
  rounds: strings,
  /** The digest of the change, and the scopes of the accounts, when someone last said that it is open. */
  confirmed: z.object({ digest: z.string(), scopes: strings }),
  fix: fixSchema.optional(),
  /** For a dismissal on a pull request: the reply that made it, and who wrote that. */
  decision: z.object({ post: z.int(), by: z.string() }).optional(),
  /** Set while it is in memory, if it was read from a pull request. It is then carried even without `--track`. */
  posted: z.boolean().optional(),
});
export type KnownFinding = z.infer<typeof knownFindingSchema>;

/** A round is one state of a tracked change. Its briefs are the same each time that it is run, so its replies can be reused. */
export const roundSchema = z.object({
  digest: z.string(),
  /** The commit after which reviewers are sent the change. Without it, they get all of it. */
  since: z.string().optional(),
  /** The reviewers that have read the change up to `since`. The others get all of it. */
  caught_up: strings.optional(),
  /** The findings that were open when the round began. */
  open: z.array(findingSchema),
  /** The replies so far, by a hash of the reviewer and its brief. */
  answers: z.record(z.string(), z.object({ texts: strings, model: z.string().optional() })),
});
export type Round = z.infer<typeof roundSchema>;

/** The last commit that a tracked review read in full, and by which reviewers. `scope` stands for its settings. */
export const reviewedSchema = z.object({
  base: z.string().nullable(),
  head: z.string(),
  scope: z.string(),
  by: strings.optional(),
});

const subjectSchema = z.object({
  name: z.string(),
  /** The digests of the change that was reviewed last, and of the last one whose review was whole and had no gap. */
  last: z.string().optional(),
  complete: z.string().optional(),
  round: roundSchema.optional(),
  reviewed: reviewedSchema.optional(),
});
export type Subject = z.infer<typeof subjectSchema>;

export const ledgerSchema = z.object({
  version: z.literal(2),
  /** Each path that the repository has had, the current one last. */
  paths: strings,
  /** Some of its commits, by which it is recognised after a move. */
  commits: strings,
  /** The one that was reviewed last comes last. */
  subjects: z.array(subjectSchema),
  known: z.array(knownFindingSchema),
  /** For each digest that a finding was confirmed at. */
  contents: z.record(z.string(), contentsSchema),
});
export type Ledger = z.infer<typeof ledgerSchema>;
