import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import type * as z from 'zod';
import { fixRunSchema } from '../schemas/fix-run.ts';
import { ledgerV1Schema } from '../schemas/ledger-v1.ts';
import { reportSchema } from '../schemas/report.ts';
import { mergeLocated, unmerge } from '../src/findings/merge.ts';
import { readStored } from '../src/platform/stored-file.ts';

// The product wrote these files. Never edit them: users have others like them.
test.for<[string, z.ZodType]>([
  ['ledger', ledgerV1Schema],
  ['run', fixRunSchema],
  ['report', reportSchema],
])('a %s of version 1 opens whole', async ([name, schema]) => {
  const file = `test/fixtures/stored-v1/${name}.json`;
  expect(await readStored(file, schema)).toEqual(JSON.parse(readFileSync(file, 'utf8')));
});

test('findings keep the ids that version 1 gave them', async () => {
  const { findings = [] } = (await readStored('test/fixtures/stored-v1/report.json', reportSchema)) ?? {};
  expect(findings.length).toBeGreaterThan(0);
  expect(mergeLocated(findings.flatMap(unmerge)).map(({ id }) => id)).toEqual(findings.map(({ id }) => id));
});
