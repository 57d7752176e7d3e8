// The stored format of a saved review. It is a folder with a summary, the report, the diff and one file for each call.

import * as z from 'zod';
import { outcomeSchema, reportSchema, usageSchema } from './report.ts';

/** What `history` lists. It is written before the first call, and again when the review ends. */
export const reviewSummarySchema = z.object({
  version: z.literal(1),
  id: z.string(),
  started: z.string(),
  /** The repository's `.git` folder or, outside a repository, the working directory. */
  repository: z.string(),
  /** What the ledger has its findings under. */
  subject: z.string(),
  /** The subject of the branch that was checked out, which for a pull request or a patch is not the same. */
  checkout: z.string().optional(),
  branch: z.string().nullable(),
  target: z.string(),
  /** The commit that was checked out. */
  head: z.string().nullable(),
  /** Null until the review has a report. */
  verdict: reportSchema.shape.verdict.nullable(),
  findings: z.int(),
  calls: z.int(),
  usage: usageSchema.nullable(),
  /** Set if this is no review, but the calls of a worker in `fix` or `build`. It then has no report. */
  worker: z.object({ name: z.string(), seconds: z.number() }).optional(),
});
export type ReviewSummary = z.infer<typeof reviewSummarySchema>;

const hunkSchema = z.object({
  oldStart: z.int(),
  newStart: z.int(),
  heading: z.string().optional(),
  /** Each starts with a space, a plus, a minus, or a backslash for git's remark about a missing line end. */
  lines: z.array(z.string()),
});

/** The whole change, masked as it was for the reviewers. A file that is binary, excluded or too large has no hunks. */
export const savedDiffSchema = z.object({
  version: z.literal(1),
  files: z.array(
    z.object({
      path: z.string(),
      oldPath: z.string(),
      status: z.enum(['added', 'deleted', 'modified', 'renamed', 'copied']),

      added: z.int(),
      removed: z.int(),
      hunks: z.array(hunkSchema),
    }),
  ),
});
export type SavedDiff = z.infer<typeof savedDiffSchema>;

/** One start of a reviewer's CLI. A seat that is asked again has several. */
export const savedCallSchema = z.object({
  version: z.literal(1),
  reviewer: z.string(),
  seat: z.string(),
  brief: z.string(),
  reply: z.string(),
  /** What the CLI printed, if no reply could be taken from it. */
  stdout: z.string(),
  stderr: z.string(),
  /** The files that the model opened and the commands that it ran, if the CLI tells. */
  opened: z.array(z.string()).optional(),
  failure: outcomeSchema.optional(),
  usage: usageSchema.optional(),
  /** Set if the reply is that of an earlier run with the same brief, and nothing was sent. */
  reused: z.boolean().optional(),
});
export type SavedCall = z.infer<typeof savedCallSchema>;

/** What `findings ask` has added. `id` is that of the finding. */
export const savedQuestionsSchema = z.object({
  version: z.literal(1),
  questions: z.array(
    z.object({ id: z.string(), asked: z.string(), reviewer: z.string(), question: z.string(), answer: z.string() }),
  ),
});
export type SavedQuestion = z.infer<typeof savedQuestionsSchema>['questions'][number];
