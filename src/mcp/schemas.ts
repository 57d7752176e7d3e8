// The inputs and outputs of the MCP tools.

import * as z from 'zod';
import { FOCUS_NAMES, TIERS } from '../../schemas/choices.ts';
import { compactReportSchema } from '../../schemas/compact-report.ts';
import { configSchema } from '../../schemas/config.ts';
import { reportSchema } from '../../schemas/report.ts';

const waitSeconds = z
  .number()
  .min(0)
  .max(3600)
  .default(50)
  .describe('How long to wait for the report before returning a job_id.');

const detail = z
  .enum(['full', 'compact'])
  .describe('compact is the verdict, the gaps and the findings, without what grows with the diff.');
export type Detail = z.infer<typeof detail>;

// A caller is a model that may have been talked into anything, so it cannot post, dismiss, run code or lift a safeguard.
const settings = configSchema.pick({
  reviewers: true,
  models: true,
  effort: true,
  timeout_minutes: true,
  concurrency: true,
  quorum: true,
  brief_kb: true,
  max_parts: true,
  max_calls: true,
  exclude: true,
  include: true,
  panel: true,
  rounds: true,
  verify: true,
  group: true,
  blind: true,
});

const text = (description: string) => z.string().describe(description).optional();

export const reviewInput = settings.extend({
  target: text(
    "branch (the default), worktree, staged, commit:REV, range:A..B, diff:PATH, pr:N or a pull request's URL.",
  ),
  diff: text('The text of a patch, in place of a target.'),
  title: text('What the change is called.'),
  body: text('What the change is meant to do.'),
  base: text('What branch and worktree are compared with. Default: the trunk.'),
  repo: text('OWNER/NAME, for pr:N.'),
  repo_dir: text("The repository. Default: the server's working directory."),
  self: text('The calling CLI, which is skipped, or "none". Default: recognised from the client.'),
  paths: z.array(z.string()).describe('Review only these files and folders of the change.').optional(),
  focus: z
    .array(z.string())
    .describe(`${FOCUS_NAMES.join(', ')}, or a name from the config.`)
    .optional(),
  tier: z.enum(TIERS).optional(),
  seed: text('Redraws the personas.'),
  scout: z.boolean().optional(),
  detail: detail.default('full'),
  wait_seconds: waitSeconds,
});

export const jobInput = z.strictObject({ job_id: z.string() });

export const resultInput = jobInput.extend({ detail: detail.optional(), wait_seconds: waitSeconds });

export const jobOutput = z.object({ job_id: z.string(), status: z.enum(['running', 'cancelled', 'finished']) });

const [full, compact] = [reportSchema.shape, compactReportSchema.shape];

/** The report in either detail, or else only `job_id` and `status`. MCP wants one object here, and not a union. */
export const reviewOutput = z
  .object({
    ...full,
    ...compact,
    reviewers: z.union([full.reviewers, compact.reviewers]),
    findings: z.union([full.findings, compact.findings]),
    ...jobOutput.shape,
  })
  .partial();
