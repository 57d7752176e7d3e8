// The report that a review prints. Its keys are a contract with users: add to them, but do not change them.

import * as z from 'zod';
import { PANELS, TIERS } from './choices.ts';
import { proofSchema } from './proof.ts';
import { postedSchema, pullRequestSchema } from './pull-request.ts';
import { SEVERITIES } from './severity.ts';

export type { PullRequest } from './pull-request.ts';

const severity = z.enum(SEVERITIES);
const strings = z.array(z.string());

export const outcomeSchema = z.object({
  status: z.enum(['ok', 'unavailable', 'error', 'timeout', 'skipped']),
  cause: z
    .enum([
      'not_installed',
      'not_logged_in',
      'unsupported_version',
      'unsafe',
      'quota',
      'network',
      'provider',
      'bad_model',
      'too_long',
      'bad_reply',
      'refused',
      'output_limit',
      'crashed',
      'timeout',
      'interrupted',
      'self',
      'quorum',
      'no_seat',
      'no_report',
      'max_calls',
    ])
    .nullable(),
  reason: z.string(),
});
export type Outcome = z.infer<typeof outcomeSchema>;

export const usageSchema = z.object({
  input_tokens: z.number(),
  output_tokens: z.number(),
  cost_usd: z.number().optional(),
});
export type Usage = z.infer<typeof usageSchema>;

const reviewerSchema = z.object({
  name: z.string(),
  ...outcomeSchema.shape,
  seconds: z.number(),
  findings: z.int(),
  raw: z.string().optional(),
  vendor: z.string(),
  version: z.string().nullable(),
  model: z.string().nullable(),
  usage: usageSchema.nullable(),
  /** How often its CLI was asked, with retries and checks. */
  calls: z.int().optional(),
  checked: strings,
});
export type ReviewerRow = z.infer<typeof reviewerSchema>;

const seatSchema = z.object({
  reviewer: z.string(),
  role: z.string(),
  part: z.int(),
  ...outcomeSchema.shape,
  seconds: z.number(),
  findings: z.int(),
  required: z.boolean(),
  /** Set if the seat sent a reply that was not understood in full, and so may hold a finding that is not listed. */
  unread_reply: z.boolean().optional(),
  round: z.int().optional(),
  manager: z.string().optional(),
  pool: z.enum(['fixed', 'outside', 'scouted']).optional(),
  unverified: z.boolean().optional(),
  principles: strings.optional(),
});
export type SeatRow = z.infer<typeof seatSchema>;

const relatedSchema = z.array(z.object({ file: z.string(), line: z.int() }));

/** Whole lines of a file, from `line` on, and what they would become. If `after` is empty, they are removed. */
const suggestionSchema = z.object({
  file: z.string(),
  line: z.int(),
  before: z.string(),
  after: z.string(),
  /** Set if the same lines stand elsewhere in their function too. */
  repeated: z.boolean().optional(),
});
export type Suggestion = z.infer<typeof suggestionSchema>;

const placeSchema = z.object({
  file: z.string(),
  line: z.int().nullable(),
  location: z.enum(['changed', 'unchanged', 'not_found', 'none']),
  side: z.enum(['new', 'old']),
  in_diff: z.boolean(),
  excerpt: z.object({ start: z.int(), lines: strings }).nullable(),
});
export type Place = z.infer<typeof placeSchema>;

/** The code that an account is about. docs/memory.md says what counts as an edit of it. */
const anchorSchema = z.object({
  /** `line` is only in the records that version 1 posted, which have a hash of nothing but the line. */
  kind: z.enum(['function', 'lines', 'file', 'change', 'line']),
  /** A hash of that code. */
  scope: z.string(),
  /** For a function, a hash of its name. */
  name: z.string().optional(),
  /** If the file has this very code several times, which one it is. */
  copy: z.string().optional(),
  /** The first and the last token of the account's line, counted within that code. */
  span: z.tuple([z.int(), z.int()]).optional(),
});
export type Anchor = z.infer<typeof anchorSchema>;

/** What a ruling of `fixed` rested on, so that it can be seen when the fix is undone, or reaches another branch. */
export const fixSchema = z.object({
  /** The other files that were edited for it, each with the id of its earlier content. */
  files: z.array(z.object({ path: z.string(), before: z.string().optional() })),
  /** A hash of the finding's code and of those files, once fixed. */
  result: z.string().optional(),
  /** Set if the fix took away the very lines that the finding was about. */
  rewritten: z.boolean().optional(),
});
export type Fix = z.infer<typeof fixSchema>;

const reviewerFindingSchema = z.object({
  reviewer: z.string(),
  severity,
  claim: z.string(),
  evidence: z.string(),
  file: z.string(),
  line: z.int().nullable(),
  quote: z.string(),
  vendor: z.string(),
  role: z.string(),
  part: z.int(),
  test: z.string().optional(),
  principle: z.string().optional(),
  citation: z.object({ persona: z.string(), text: z.string(), url: z.string(), unverified: z.boolean() }).optional(),
  note: z.string().optional(),
  related: relatedSchema.optional(),
  suggestion: suggestionSchema.optional(),
  /** A suggestion that could not be made into an edit, and why not. */
  advice: z.object({ text: z.string(), why: z.string() }).optional(),
  preexisting: z.boolean().optional(),
  /** Set if the reviewer's severity could not be read. `severity` is then `medium`. */
  severity_unknown: z.boolean().optional(),
  /** Missing if there was no code to check it against, or if an earlier release wrote it. */
  anchor: anchorSchema.optional(),
  /** Given only if it is not the finding's. */
  place: placeSchema.optional(),
  /** The id of the known finding of which a model called this a rewording. */
  repeats: z.string().optional(),
});
/** One seat's own words about a finding: an entry of `reports[]`. */
export type ReviewerFinding = z.infer<typeof reviewerFindingSchema>;

export const findingSchema = z.object({
  id: z.string(),
  severity,
  claim: z.string(),
  ...placeSchema.shape,
  reviewers: strings,
  vendors: strings,
  reports: z.array(reviewerFindingSchema),
  /** The other places where the same fault shows. */
  related: relatedSchema.optional(),
  suggestion: suggestionSchema.optional(),
  /** Set if every reviewer says that the fault was there before, and its line is unchanged. It then does not block. */
  preexisting: z.boolean().optional(),
  /** The reviewer that recognised its reports as one fault, if word matching did not. */
  grouped_by: z.string().optional(),
  promoted_from: severity.optional(),
  verification: z
    .object({
      /** `disputed` is a refutation by a verifier that may not remove the finding, because it is not independent. */
      result: z.enum(['confirmed', 'refuted', 'disputed', 'uncertain']),
      by: z.string(),
      reason: z.string(),
      independent: z.boolean(),
      /** For a refutation, the code that the verifier quoted. */
      quote: z.string().optional(),
    })
    .optional(),
  proof: proofSchema.optional(),
  state: z.enum(['new', 'open']).optional(),
  rounds: z.int().optional(),
  /** Set if it is listed because it is still open, although nobody raised or confirmed it in this review. */
  carried: z.boolean().optional(),
  /** The other ids under which it has been listed. */
  aliases: strings.optional(),
  /** A dismissal that has to do with this finding, but does not cover it. */
  dismissal: z
    .object({ id: z.string(), why: z.enum(['lapsed', 'rated_higher', 'resembles']), note: z.string() })
    .optional(),
});
export type Finding = z.infer<typeof findingSchema>;

const setAsideSchema = findingSchema.extend({
  why: z.enum(['refuted', 'uncited', 'fixed', 'dismissed']),
  reason: z.string(),
  fix: fixSchema.optional(),
  /** Who dismissed it on the pull request. A dismissal in the user's own ledger has none. */
  dismissed_by: z.string().optional(),
});
export type SetAside = z.infer<typeof setAsideSchema>;

/** The reasons why a changed file can go unread. */
export const OMISSIONS = [
  'excluded',
  'media',
  'binary',
  'pointer',
  'submodule',
  'filtered',
  'unreadable',
  'hidden_edit',
  'not_in_patch',
  'not_understood',
  'over_budget',
  'other_shard',
  'shards_differ',
  'unanswered',
] as const;
export type Omission = (typeof OMISSIONS)[number];

const coverageSchema = z.object({
  file: z.string(),
  reviewers: strings,
  /** Why nobody read the file, as a sentence and as a code. */
  omitted: z.string().nullable(),
  omission: z.enum(OMISSIONS).optional(),
  kind: z.enum([
    'source',
    'test',
    'config',
    'docs',
    'vendored',
    'minified',
    'generated',
    'lockfile',
    'binary',
    'excluded',
  ]),
  pieces: z.array(strings),
  /** For a file in several pieces, a hash of where it was cut. */
  cut: z.string().optional(),
});
export type Coverage = z.infer<typeof coverageSchema>;
export type FileKind = Coverage['kind'];

const remarkSchema = z.object({ reviewer: z.string(), role: z.string(), text: z.string() });

/** Each changed path, the id of its content, and hashes of its changed lines. */
export const contentsSchema = z.array(z.tuple([z.string(), z.string(), z.string().optional()]));

/** What `--post` records, so that the next review need not repeat this one. */
const basisSchema = z.object({
  /** Hashes of the settings, and of the diff without its line numbers. */
  settings: z.string(),
  diff: z.string(),
  /** The reviewers that have read the whole change, each with its model if one was chosen. */
  read_by: strings,
  /** Set if the review started from the records on its pull request. */
  read_records: z.boolean().optional(),
  contents: contentsSchema.optional(),
});

export const reportSchema = z.object({
  version: z.literal(1),
  target: z.string(),
  self: z.string().nullable(),
  verdict: z.enum(['nothing_to_review', 'request_changes', 'inconclusive', 'discuss', 'approve']),
  complete: z.boolean(),
  gaps: strings,
  truncated: z.boolean(),
  files: strings,
  warnings: strings,
  note: z.string(),
  reviewers: z.array(reviewerSchema),
  findings: z.array(findingSchema),
  set_aside: z.array(setAsideSchema),
  change: z
    .object({
      base: z.string().nullable(),
      head: z.string().nullable(),
      /** What was compared with what, in words. */
      compared: z.string().optional(),
      /** What `--base` or `--stack` chose. */
      given_base: z.string().optional(),
      digest: z.string(),
      added: z.int(),
      removed: z.int(),
      since: z.string().optional(),
      /** For a partial review, the paths that the user named. */
      paths: strings.optional(),
      pull_request: pullRequestSchema.optional(),
    })
    .nullable(),
  panel: z.enum(PANELS),
  tier: z.enum(TIERS).nullable(),
  tier_reasons: strings,
  classification: z.string().nullable(),
  review_focus: strings,
  framing_notes: z.array(remarkSchema),
  /** The files of guidelines, and the names from `--focus`, that reviewers were given. */
  guidelines: strings.optional(),
  focus: strings.optional(),
  seats: z.array(seatSchema),
  /** The calls of `--deep`. One that failed is no gap. */
  second_looks: z.array(seatSchema).optional(),
  coverage: z.array(coverageSchema),
  snapshot_altered: strings,
  basis: basisSchema.optional(),
  /** Why the records on the pull request could not be read. */
  unread_records: z.string().optional(),
  /** The id under which the review was saved. */
  run_id: z.string().optional(),
  /** How many findings `--only` and `--min-severity` took out of `findings`. The verdict still counts them. */
  left_out: z.int().optional(),
  left_out_severities: z.array(severity).optional(),
  posted: postedSchema.optional(),
});
export type Report = z.infer<typeof reportSchema>;
