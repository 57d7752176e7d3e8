// Version 1 of the ledger, which had one file for each branch or pull request. It is only read.

import * as z from 'zod';
import { reviewedSchema, roundSchema } from './ledger.ts';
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
export type EntryV1 = z.infer<typeof entrySchema>;

export const ledgerV1Schema = z.object({
  version: z.literal(1),
  /** The branch or pull request that it is about. */
  subject: z.string(),
  round: roundSchema.extend({ number: z.int() }).nullable(),
  reviewed: reviewedSchema.nullable(),
  entries: z.array(entrySchema),
  /** Each changed path with the id of its content, by round. Only the rounds that an open finding refers to are kept. */
  contents: z.record(z.string(), z.array(z.tuple([z.string(), z.string()]))).optional(),
});
export type LedgerV1 = z.infer<typeof ledgerV1Schema>;
