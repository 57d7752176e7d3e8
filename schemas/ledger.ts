// The stored format of a ledger: the findings of one branch or pull request across rounds of review.
import * as z from 'zod';
import { findingSchema } from './report.ts';

const entrySchema = z.object({
  finding: findingSchema,
  /** A dismissal becomes `lapsed` once the code that it was about is gone. */
  status: z.enum(['open', 'fixed', 'dismissed', 'lapsed']),
  reason: z.string(),
  /** The rounds in which it was open. */
  rounds: z.array(z.int()),
  /** The last round in which someone said that it is open. No ruling of that round can close it. */
  confirmed_in: z.int().optional(),
});
export type LedgerEntry = z.infer<typeof entrySchema>;

/** A round is one state of the change. Its briefs are the same each time that it is run, so its replies can be reused. */
const roundSchema = z.object({
  number: z.int(),
  digest: z.string(),
  /** The commit after which reviewers are sent the change. Without it, they get all of it. */
  since: z.string().optional(),
  /** The findings that were open when the round began. */
  open: z.array(findingSchema),
  /** The replies so far, by a hash of the reviewer and its brief. */
  answers: z.record(z.string(), z.object({ texts: z.array(z.string()), model: z.string().optional() })),
});
export type Round = z.infer<typeof roundSchema>;

export const ledgerSchema = z.object({
  version: z.literal(1),
  /** The branch or pull request that it is about. */
  subject: z.string(),
  round: roundSchema.nullable(),
  /** The last commit that was reviewed in full. `scope` stands for the settings of that review. */
  reviewed: z.object({ base: z.string().nullable(), head: z.string(), scope: z.string() }).nullable(),
  entries: z.array(entrySchema),
});
export type Ledger = z.infer<typeof ledgerSchema>;
