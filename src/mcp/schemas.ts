// The inputs and outputs of the MCP tools.

import * as z from 'zod';
import { shapeOpenTo } from '../../schemas/config.ts';
import { ARGUMENTS, SETTINGS } from '../../schemas/options.ts';
import { findingSchema, reportSchema } from '../../schemas/report.ts';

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
export const reviewInput = z.strictObject({
  ...shapeOpenTo(SETTINGS, 'mcp'),
  ...shapeOpenTo(ARGUMENTS, 'mcp'),
  detail: detail.default('full'),
  wait_seconds: waitSeconds,
});

export const findingsInput = z.strictObject({
  id: z.string().optional(),
  run_id: z.string().optional(),
  repo_dir: reviewInput.shape.repo_dir,
});

export const findingsOutput = z.looseObject({ findings: z.array(z.looseObject({ id: z.string() })) });

export const jobInput = z.strictObject({ job_id: z.string() });

export const resultInput = jobInput.extend({ detail: detail.optional(), wait_seconds: waitSeconds });

export const jobOutput = z.object({ job_id: z.string(), status: z.enum(['running', 'cancelled', 'finished']) });

/**
 * The report in either detail, or else only `job_id` and `status`. Every conversation pays for this schema, so it has only
 * the keys that a caller goes by. The package has the whole one.
 */
export const reviewOutput = z
  .looseObject({
    ...reportSchema.pick({ verdict: true, complete: true, gaps: true }).shape,
    findings: z.array(z.looseObject(findingSchema.pick({ id: true, severity: true, file: true, claim: true }).shape)),
    ...jobOutput.shape,
  })
  .partial();
