// The data of the review benchmark: its cases, the report of a review, and the judge's ruling on that report.
import { basename } from 'node:path';
import * as z from 'zod';
import { SEVERITIES } from '../../schemas/severity.ts';
import list from './review-cases.json' with { type: 'json' };

/** A commit and its known faults. It is "clean" if it has none. */
export type Case = { project: string; commit: string; faults: { file: string; description: string }[] };

export const CASES: Case[] = list.cases;

export const caseName = ({ project, commit }: Case) => `${basename(project)}-${commit.slice(0, 8)}`;

const severity = z.enum(SEVERITIES);

/** Only the keys that are scored, so that the report of another release can be read too. */
export const reportSchema = z.object({
  verdict: z.string(),
  complete: z.boolean(),
  reviewers: z.array(
    z.object({
      name: z.string(),
      status: z.string(),
      seconds: z.number(),
      usage: z.object({ input_tokens: z.number(), output_tokens: z.number() }).nullable(),
    }),
  ),
  findings: z.array(
    z.object({
      severity,
      location: z.string(),
      preexisting: z.boolean().optional(),
      reports: z.array(
        z.object({
          reviewer: z.string(),
          severity,
          file: z.string(),
          line: z.number().nullable(),
          claim: z.string(),
          evidence: z.string(),
        }),
      ),
    }),
  ),
});
export type Report = z.infer<typeof reportSchema>;

export const judgementSchema = z.object({
  /** For each known fault, the accounts that describe it. */
  faults: z.record(z.string(), z.array(z.string())),
  /** Groups of findings that are about one fault. */
  repeats: z.array(z.array(z.string())),
});
export type Judgement = z.infer<typeof judgementSchema>;

export const numberFaults = ({ faults }: Case) =>
  faults.map(({ file, description }, index) => ({ id: `K${index + 1}`, file, description }));

/** Gives an id to each finding, such as F2, and to each reviewer's own account of it, such as F2.1. */
export const numberFindings = ({ findings }: Report) =>
  findings.map(({ reports, ...finding }, index) => ({
    ...finding,
    id: `F${index + 1}`,
    accounts: reports.map((account, position) => ({ ...account, id: `F${index + 1}.${position + 1}` })),
  }));
