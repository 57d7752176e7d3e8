// The stored format of a ledger: the findings of one branch or pull request across rounds of review.
import * as z from 'zod';
import { findingSchema } from './report.ts';

const entrySchema = z.object({
  finding: findingSchema,
  /** A dismissal is `lapsed` while the code that it was about is gone. */
  status: z.enum(['open', 'fixed', 'refuted', 'dismissed', 'lapsed']),
  reason: z.string(),
  /** The rounds in which it was open. */
  rounds: z.array(z.int()),
  /** The last round in which someone said that it is open. No ruling of that round can close it. */
  confirmed_in: z.int().optional(),
  /** A hash of the code around it in that round. */
  confirmed_code: z.string().optional(),
  /** Set if it was fixed by an edit of that code. It reopens if the edit is undone. */
  fixed_in_place: z.boolean().optional(),
  /**
   * If it was fixed by an edit of other code: the edited files, each with the id of its earlier content. It reopens if
   * they all have that content again.
   */
  fixed_files: z.array(z.object({ path: z.string(), before: z.string().optional() })).optional(),
  /** For a dismissal: the other findings that the user saw on the same line. It does not cover them. */
  others_on_line: z.array(findingSchema).optional(),
});
export type LedgerEntry = z.infer<typeof entrySchema>;

/** A round is one state of the change. Its briefs are the same each time that it is run, so its replies can be reused. */
const roundSchema = z.object({
  number: z.int(),
  digest: z.string(),
  /** The commit after which reviewers are sent the change. Without it, they get all of it. */
  since: z.string().optional(),
  /** The reviewers that have read the change up to `since`. The others get all of it. */
  caught_up: z.array(z.string()).optional(),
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
  /** The last commit that was reviewed in full, and by which reviewers. `scope` stands for that review's settings. */
  reviewed: z
    .object({ base: z.string().nullable(), head: z.string(), scope: z.string(), by: z.array(z.string()).optional() })
    .nullable(),
  entries: z.array(entrySchema),
  /** Each changed path with the id of its content, by round. Only the rounds that an open finding refers to are kept. */
  contents: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))).optional(),
});
export type Ledger = z.infer<typeof ledgerSchema>;
