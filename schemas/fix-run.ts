// The stored format of a `fix` or `build` run.

import * as z from 'zod';
import { TIERS } from './choices.ts';
import { configSchema } from './config.ts';
import { findingSchema } from './report.ts';

const strings = z.array(z.string());

/** What a person has to see before the result stands. */
const CONCERNS = ['rescued', 'weakened_tests', 'uncited', 'not_found', 'reverted', 'new_findings'] as const;
export type Concern = (typeof CONCERNS)[number];

/** The state that src/fix/state-machine.ts decides by. A run stores it under the key `ladder`. */
const fixStateSchema = z.object({
  kind: z.enum(['fix', 'build']),
  step: z.enum([
    'check_out',
    'set_up',
    'baseline',
    'plan',
    'review_plan',
    'write_tests',
    'see_tests_fail',
    'work',
    'rescue',
    'test',
    'review',
    'publish',
    'gate',
    'done',
    'rejected',
  ]),
  /** At the step `gate`, what a person is asked about. */
  gate: z
    .enum([
      'plan',
      'plan_blocked',
      'tests_pass',
      'stubborn',
      'stalled',
      'swung_back',
      'rounds',
      'time',
      'tokens',
      ...CONCERNS,
      'publish',
    ])
    .nullable(),
  /** The ids of the blockers, with `tests` for a failing test command. */
  blockers: strings,
  /** How many fixes each has been given. */
  fixes: z.record(z.string(), z.int()),
  /** The trees that the branch has had. */
  trees: strings,
  /** Since a person last said to go on. */
  spent: z.object({ rounds: z.int(), seconds: z.number(), tokens: z.number() }),
  testsCount: z.boolean(),
  testsFail: z.boolean(),
  reviewed: z.boolean(),
  unapproved: z.array(z.enum(CONCERNS)),
});
export type FixState = z.infer<typeof fixStateSchema>;

export const fixRunSchema = z.object({
  version: z.literal([1, 2]),
  id: z.string(),
  started: z.string(),
  /** The user's checkout, and the branch that it was on. */
  root: z.string(),
  origin: z.string().nullable(),
  branch: z.string(),
  worktree: z.string(),
  base: z.string(),
  head: z.string(),
  /** The flags, which outrank the config at every step. */
  flags: configSchema,
  options: z.object({
    title: z.string(),
    body: z.string(),
    self: z.string(),
    projectRoot: z.string().optional(),
    tier: z.enum(TIERS).optional(),
    allowTrackerCheckout: z.boolean().optional(),
    focus: z.array(z.string()).optional(),
  }),
  /** The commands and caps, as they were at the start. */
  rules: configSchema.shape.fix
    .unwrap()
    .required({ blocking: true, max_rounds: true, max_minutes: true, max_tokens: true }),
  task: z.string(),
  plan: z.string(),
  ladder: fixStateSchema,
  /** Why the current step could not be taken. */
  paused: z.string().nullable(),
  /** Only in version 1, until its next review. From then on, its findings are in the ledger alone. */
  findings: z.array(findingSchema).optional(),
  fixed: z.array(findingSchema).optional(),
  /** For `--only`: the ids to fix, and the ids of the findings that the user knew to be serious when they chose. */
  only: z.object({ chosen: strings, known: strings }).optional(),
  /** Set if the run began with a commit of the user's uncommitted work. */
  fromUncommitted: z.boolean().optional(),
  /** What `git diff --stat` says of the run's edits. */
  diffstat: z.string().optional(),
  /** Set once a run that changed nothing has had its branch and worktree removed. */
  removed: z.boolean().optional(),
  /** The last commits that were reviewed and tested. */
  reviewedHead: z.string().nullable(),
  lastTest: z.object({ head: z.string(), passed: z.boolean(), output: z.string() }).nullable(),
  /** What earlier attempts said that they did. Only a rescuer is shown it. */
  history: strings,
  /** What a person said to the worker. */
  guidance: strings,
  authors: strings,
  weakenings: strings,
  notes: strings,
  rounds: z.int(),
  pullRequest: z.string().nullable(),
});
export type FixRun = z.infer<typeof fixRunSchema>;
