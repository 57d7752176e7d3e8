import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { SEVERITIES } from '../../schemas/severity.ts';
import { mergeFindings } from '../../src/index.ts';
import { seeded } from '../support/seeded.ts';

const CLAIMS = [
  'SQL injection through the user name',
  'The user name allows SQL injection',
  'The cache is never invalidated',
  '用户名未转义导致注入',
];
const finding = fc.record({
  reviewer: fc.constantFrom('codex', 'claude', 'gemini'),
  severity: fc.constantFrom(...SEVERITIES),
  file: fc.constantFrom('a.py', 'b.py', null),
  line: fc.option(fc.integer({ min: 1, max: 40 })),
  claim: fc.constantFrom(...CLAIMS),
});
const key = (one: { reviewer: string; file: string | null; line: number | null; claim: string }) =>
  [one.reviewer, one.file ?? '', one.line, one.claim].join();

test('the result does not depend on order, loses no claim or line, and has one report per seat in a finding', () => {
  fc.assert(
    fc.property(fc.uniqueArray(finding, { selector: key, maxLength: 14 }), (list) => {
      const merged = mergeFindings(list);
      expect(mergeFindings(list.toReversed())).toEqual(merged);
      expect(merged.flatMap(({ reports }) => reports.map(key)).sort()).toEqual(list.map(key).sort());
      expect(merged.map(({ reports }) => reports.length)).toEqual(merged.map(({ reviewers }) => reviewers.length));
      expect(new Set(merged.map(({ id }) => id)).size).toBe(merged.length);
    }),
    seeded(80),
  );
});

test('findings sort by severity, then by vendors that agree, then by place', () => {
  const at = (file: string, reviewer: string, severity: string) => ({
    file,
    line: 1,
    reviewer,
    severity,
    claim: 'It leaks a file handle',
  });
  const merged = mergeFindings([
    at('a', 'gemini', 'low'),
    at('a', 'antigravity', 'low'),
    at('b', 'codex', 'low'),
    at('b', 'grok', 'low'),
    at('c', 'grok', 'high'),
  ]);
  expect(merged.map(({ file, vendors }) => [file, vendors.length])).toEqual([
    ['c', 1],
    ['b', 2],
    ['a', 1],
  ]);
});
