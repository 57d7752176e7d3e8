import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type * as z from 'zod';
import { fixRunSchema } from '../schemas/fix-run.ts';
import { ledgerSchema } from '../schemas/ledger.ts';
import { reportSchema } from '../schemas/report.ts';
import { readStored } from '../src/platform/stored-file.ts';

// The product wrote these files. Never edit them: users have others like them.
test.for<[string, z.ZodType]>([
  ['ledger', ledgerSchema],
  ['run', fixRunSchema],
  ['report', reportSchema],
])('a %s of version 1 opens whole', async ([name, schema]) => {
  const file = `test/fixtures/stored-v1/${name}.json`;
  expect(await readStored(file, schema)).toEqual(JSON.parse(readFileSync(file, 'utf8')));
});
