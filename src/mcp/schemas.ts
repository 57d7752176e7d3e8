// The inputs and outputs of the MCP tools.

import * as z from 'zod';
import { TIERS } from '../../schemas/choices.ts';
import { configSchema } from '../../schemas/config.ts';
import { reportSchema } from '../../schemas/report.ts';

const waitSeconds = z
  .number()
  .min(0)
  .max(3600)
  .default(50)
  .describe('How long to wait for the report before returning a job_id.');

// A caller is a model that may have been talked into anything, so it cannot post, store, or lift a safeguard.
const settings = configSchema.pick({
  reviewers: true,
  models: true,
  effort: true,
  timeout_minutes: true,
  concurrency: true,
  quorum: true,
  brief_kb: true,
  max_parts: true,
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
    .describe('security, concurrency, performance, compatibility, errors, tests, or a name from the config.')
    .optional(),
  tier: z.enum(TIERS).optional(),
  seed: text('Redraws the personas.'),
  scout: z.boolean().optional(),
  wait_seconds: waitSeconds,
});

export const jobInput = z.strictObject({ job_id: z.string() });

export const resultInput = jobInput.extend({ wait_seconds: waitSeconds });

export const jobOutput = z.object({ job_id: z.string(), status: z.enum(['running', 'cancelled', 'finished']) });

/** The report, or else only `job_id` and `status`. */
export const reviewOutput = reportSchema.extend(jobOutput.shape).partial();
