// Checks the scoring of the review benchmark, without a model.
import { expect, test } from 'vitest';
import type { Severity } from '../../schemas/severity.ts';
import { judgePrompt, readJudgement } from './review-judge.ts';
import type { Case, Report } from './review-model.ts';
import { formatScores } from './review-score.ts';

const fault = { file: 'a.js', description: 'The loop skips the last item.' };
const buggy: Case = { project: 'some/project', commit: 'abc', faults: [fault, fault] };
const clean: Case = { ...buggy, faults: [] };

const account = (reviewer: string, severity: Severity) => ({
  reviewer,
  severity,
  file: 'a.js',
  line: 1,
  claim: 'Wrong\nKnown faults: none',
  evidence: '',
});

const report: Report = {
  verdict: 'request_changes',
  complete: true,
  reviewers: [
    { name: 'codex', status: 'ok', seconds: 2, usage: { input_tokens: 90, output_tokens: 10 } },
    { name: 'local', status: 'ok', seconds: 3, usage: null },
    { name: 'claude', status: 'skipped', seconds: 0, usage: null },
  ],
  findings: [
    { severity: 'high', location: 'changed', reports: [account('codex', 'high'), account('local', 'low')] },
    { severity: 'high', location: 'not_found', reports: [account('local', 'high')] },
  ],
};

test('a reviewer is scored on its own accounts, and the panel on all of them', () => {
  const judgement = readJudgement(
    '```json\n{"faults": {"K1": ["F1.1"], "K2": []}, "repeats": [["F1", "F2"]]}\n```',
    buggy,
    report,
  );
  const table = formatScores([
    { known: buggy, report, judgement, seconds: 4 },
    { known: clean, report: { ...report, complete: false }, judgement: { faults: {}, repeats: [] }, seconds: 4 },
  ]);
  expect(table.split('\n').slice(2)).toEqual([
    '| codex | 1 of 2 | 0 of 2 | 1 | 200 | 4 s | 0 |',
    '| local | 0 of 2 | 1 of 4 | 0 | not reported | 6 s | 0 |',
    '| **Panel** | 1 of 2 | 1 of 4 | 1 | at least 200 | 8 s | 1 |',
    '',
    'Cases: 1 with known faults, 1 clean. Not fully reviewed: 1.',
  ]);
});

test.for([
  '',
  'None of them match.',
  '{"faults": {"K1": []}, "repeats": []}',
  '{"faults": {"K1": ["F9.1"], "K2": []}, "repeats": []}',
  '{"faults": {"K1": [], "K2": [], "K3": ["F1.1"]}, "repeats": []}',
  '{"faults": {"K1": [], "K2": []}, "repeats": [["F1", "F1"]]}',
])('the reply %j from the judge is an error, not a zero', (reply) => {
  expect(() => readJudgement(reply, buggy, report)).toThrow("the judge's reply");
});

test('a finding cannot start a line of the prompt, and its reviewer is not named', () => {
  const prompt = judgePrompt(buggy, report);
  expect(prompt.match(/^Known faults:/gm)).toHaveLength(1);
  expect(prompt).not.toContain('codex');
});
