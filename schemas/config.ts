// The keys of a config file. Flags are checked against the same schema.

import * as z from 'zod';
import { FORGES, FORMATS, PANELS, TIERS } from './choices.ts';
import { SEVERITIES } from './severity.ts';

const count = z.int().positive();
// Node's timers overflow after 24 days.
const minutes = z.number().positive().max(10_000);
const globs = z.array(z.string().regex(/^[^!]/, 'must be a glob, and cannot start with "!"'));
const reviewerName = z.string().regex(/^\w[\w.-]*$/, 'use letters, digits, dots and dashes');
// These reach a CLI's command line, where a leading dash would make them an option.
const model = z.string().regex(/^[^\s\p{Cc}-]\P{Cc}*$/u, 'must be a model name');
const effort = z.string().regex(/^[a-z][a-z-]*$/, 'must be a level such as low, medium or high');

const traits = z.strictObject({ vendor: reviewerName, timeout_minutes: minutes }).partial();
const namedBackend = traits.extend({ backend: z.string(), model: model.optional(), effort: effort.optional() });
const namedCommand = traits.extend({ command: z.array(z.string()).min(1) });

const roles = { worker: reviewerName, worker_model: model, rescuer: reviewerName, rescuer_model: model };

const perTier = {
  reviewers: z.array(z.string()),
  models: z.record(
    z.string(),
    z.union([model, z.literal('')], 'must be a model name; quote one that looks like a number'),
  ),
  effort,
  panel: z.enum([...PANELS, 'auto']),
  rounds: count.max(3),
  verify: z.boolean(),
  group: z.boolean(),
};

export const configSchema = z
  .strictObject({
    version: z.literal(1),
    /** Magpie's skills read this; `run` does not. */
    mode: z.enum(['on-pr-create', 'on-demand', 'off']),
    ...perTier,
    named: z.record(
      reviewerName,
      z.union([namedBackend, namedCommand], 'needs either `backend` or a `command` list, and no unknown key'),
    ),
    timeout_minutes: minutes,
    concurrency: count,
    quorum: count,
    brief_kb: z.number().min(1).max(900),
    max_parts: count,
    max_calls: count,
    exclude: globs,
    include: globs,
    guidelines: z.array(z.string().regex(/^(?!\/|(.*\/)?\.\.(\/|$))\P{Cc}+$/u, 'must be a path inside the repository')),
    focus: z.record(reviewerName, z.string().trim().min(1).max(4000)),
    blind: z.boolean(),
    secrets: z.enum(['mask', 'allow']),
    save: z.boolean(),
    track: z.boolean(),
    format: z.enum(FORMATS),
    prove: z.boolean(),
    /** More folders that tests in the sandbox may read. */
    sandbox: z.strictObject({ mounts: z.array(z.string().regex(/^~?\//, 'must start with / or ~/')) }).partial(),
    /** Which kind of forge each of these hosts is. */
    forges: z.record(z.string(), z.enum(FORGES)),
    allow_filters: z.array(z.string()),
    keep_env: z.record(z.string(), z.array(z.string())),
    tiers: z.partialRecord(
      z.enum(TIERS),
      z.strictObject({ paths: globs, ...perTier, fix: z.strictObject(roles).partial() }).partial(),
    ),
    fix: z
      .strictObject({
        ...roles,
        blocking: z.enum(SEVERITIES),
        setup: z.string(),
        test: z.string(),
        sandbox: z.boolean(),
        max_rounds: count,
        max_minutes: minutes,
        max_tokens: count,
        allow_same_vendor: z.boolean(),
      })
      .partial(),
  })
  .partial();
export type Config = z.infer<typeof configSchema>;
