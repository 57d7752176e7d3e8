// Generates the JSON Schemas that the package publishes from the zod schemas.

import * as z from 'zod';
import { compactReportSchema } from './compact-report.ts';
import { configSchema } from './config.ts';
import { detectionSchema } from './detection.ts';
import { fixRunSchema } from './fix-run.ts';
import { ledgerSchema } from './ledger.ts';
import { personaFileSchema } from './persona.ts';
import { replySchema } from './reply.ts';
import { reportSchema } from './report.ts';
import { reviewSummarySchema, savedCallSchema, savedDiffSchema } from './saved-review.ts';

const PUBLISHED = {
  report: reportSchema,
  reply: replySchema(),
  config: configSchema,
  detection: detectionSchema,
  personas: personaFileSchema,
  ledger: ledgerSchema,
  run: fixRunSchema,
  'compact-report': compactReportSchema,
  'saved-summary': reviewSummarySchema,
  'saved-diff': savedDiffSchema,
  'saved-call': savedCallSchema,
};

/** The files of schemas/json. As `input`, a report's schema allows the keys that a later release may add. */
export const jsonSchemas = () =>
  Object.fromEntries(
    Object.entries(PUBLISHED).map(([name, schema]) => [
      `${name}.schema.json`,
      `${JSON.stringify(z.toJSONSchema(schema, { io: 'input', target: 'draft-7' }), null, 2)}\n`,
    ]),
  );
