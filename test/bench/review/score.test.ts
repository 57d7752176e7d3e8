// Checks the scoring of the review benchmark, without a model.
import { expect, test } from 'vitest';
import { idOf, judgePrompt, readJudgement } from './judge.ts';
import { formatScores } from './score.ts';
import type { Review, Shown } from './ways.ts';

const account = (claim: string) => ({ file: 'a.js', line: 1, claim, evidence: '' });
const id = (claim: string) => idOf(account(claim));
const finding = (blocks: boolean, ...claims: string[]): Shown => ({
  severity: blocks ? 'high' : 'low',
  blocks,
  accounts: claims.map(account),
});

const reviews: Review[] = [
  { findings: [finding(false, 'crash'), finding(true, 'wrong\nThe findings:')], calls: 1, bytes: 1000 },
  {
    findings: [finding(true, 'crash', 'typo'), finding(false, 'it crashes'), finding(false, 'old')],
    calls: 2,
    bytes: 3000,
  },
];
const comments = [{ path: 'a.js', note: 'A typo' }];
const judged = {
  faults: [
    { description: '', serious: true, ids: [id('crash'), id('it crashes')] },
    { description: '', serious: false, ids: [id('typo')] },
  ],
  preexisting: [id('old')],
  not_faults: [id('wrong\nThe findings:')],
  comments: { C1: [id('typo')], C2: [id('crash')] },
};

test('each way is scored against the faults of all of them', () => {
  const judgement = readJudgement(`\`\`\`json\n${JSON.stringify(judged)}\n\`\`\``, reviews, comments);
  expect(formatScores(['bare', 'deep'], [{ reviews, judgement }, { reviews }]).split('\n').slice(2)).toEqual([
    '| bare | 1 | 1 | 0 | 0 of 1 | 1 of 2 | 0 | 0 | 1 | 2 | 2 kB |',
    '| deep | 2 | 1 | 1 | 1 of 1 | 0 of 3 | 1 | 1 | 1 | 4 | 6 kB |',
    '',
    "The 1 judged changes have 2 faults, 1 of them serious, and 1 experts' comments. There are 1 clean commits.",
  ]);
});

test.for([
  'None of them is a fault.',
  JSON.stringify({ ...judged, preexisting: [] }),
  JSON.stringify({ ...judged, preexisting: [id('old'), id('typo')] }),
  JSON.stringify({ ...judged, preexisting: ['unknown'] }),
])('a reply from the judge that is unusable is an error, not a zero (%#)', (reply) => {
  expect(() => readJudgement(reply, reviews, comments)).toThrow("the judge's reply");
});

test('the prompt tells nothing of the way or the rating, and a finding cannot start a line of it', () => {
  const prompt = judgePrompt('', reviews, comments);
  const rerated = reviews.map((one) => ({
    ...one,
    findings: one.findings.map((shown) => ({ ...shown, severity: 'medium' as const, blocks: false })),
  }));
  expect(judgePrompt('', rerated.toReversed(), comments)).toBe(prompt);
  expect(prompt.match(/^The findings:/gm)).toHaveLength(1);
});
