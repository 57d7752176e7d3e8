// The stored format of the hidden record at the end of each text that we post on a pull request.

import * as z from 'zod';
import { knownFindingSchema, ledgerSchema } from './ledger.ts';
import { SEVERITIES } from './severity.ts';

const strings = z.array(z.string());

/** `code` is a hash of the finding's line. */
const findingV1Schema = z.object({
  id: z.string(),
  severity: z.enum(SEVERITIES),
  file: z.string(),
  line: z.int().nullable(),
  code: z.string(),
  claim: z.string(),
  evidence: z.string(),
});
export type FindingV1 = z.infer<typeof findingV1Schema>;

/** `fixed` has the ids of the earlier findings that its review called fixed. */
const markerV1Schema = z.object({
  version: z.literal(1),
  findings: z.array(findingV1Schema),
  fixed: strings.optional(),
});

/** The last review without a gap, which only the account that posted it relies on. */
const reviewedSchema = z.object({
  base: z.string().nullable(),
  head: z.string(),
  /** These are as in a report's `basis`. */
  settings: z.string(),
  diff: z.string(),
  by: strings,
  /** The ids that the pull request had then. If the record of one is lost, the review no longer stands. */
  ids: strings,
});
export type PostedReviewed = z.infer<typeof reviewedSchema>;

const markerV2Schema = z.object({
  version: z.literal(2),
  /** One more than the highest that its writer had read. Of two records of a finding, the one with the higher counts. */
  sequence: z.int(),
  known: z.array(knownFindingSchema),
  contents: ledgerSchema.shape.contents.optional(),
  /** Set on a summary, whose records may go on in further parts. `state` is a hash of what it says. */
  summary: z.object({ part: z.int(), state: z.string(), reviewed: reviewedSchema.optional() }).optional(),
});
export type Marker = z.infer<typeof markerV2Schema>;

export const markerSchema = z.discriminatedUnion('version', [markerV1Schema, markerV2Schema]);
export type AnyMarker = z.infer<typeof markerSchema>;
