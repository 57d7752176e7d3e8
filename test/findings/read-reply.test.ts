import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replySchema } from '../../schemas/reply.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import { readReply } from '../../src/findings/read-reply.ts';
import { composeBrief } from '../../src/plan/briefs/compose.ts';
import { BUG } from '../support/planted-bug.ts';
import { seeded } from '../support/seeded.ts';

const ITEM = JSON.stringify(BUG);
const FULL = `{"findings": [${ITEM}], "checked": [], "conclusion": "problems_found"}`;
const EMPTY = '{"findings": []}';
const CLEAN = '{"findings": [], "conclusion": "no_problems"}';
const EXAMPLE = composeBrief([], replySchema()).brief.trim().split('\n').at(-1) ?? '';
const fence = (text: string) => `\`\`\`json\n${text}\n\`\`\``;
const one = (fields: object) => readReply(JSON.stringify({ findings: [{ ...BUG, ...fields }] })).findings[0];

test.for([
  ['prose around it', `Let me look {at this}. ${FULL} That is all.`],
  ['several fences', `\`\`\`js\nif (a) { b: "\n\`\`\`\n${fence('{"note": 1}')}\n${fence(FULL)}`],
  ['a stray quote before it', `It builds {"a": "b and then\n${FULL}`],
  ['a bare array', `[${ITEM}]`],
  ['a bare object', ITEM],
  ['a trailing comma', `{"findings": [${ITEM},],}`],
  ['single quotes', FULL.replaceAll('"', "'")],
  ['other keys beside an empty list', `{"findings": [], "issues": [${ITEM}]}`],
  ['several sections', `{"security": ${EMPTY}, "logic": ${FULL}}`],
  ['an afterthought', `${EMPTY}\n{"issues": [${ITEM}]}`],
  ['a list of replies', `[${FULL.replace('findings', 'Findings')}]`],
  ['a wrapper', `{"review": ${FULL}}`],
  ['a quoted empty list after it', `${FULL}\nOtherwise I would have sent ${EMPTY}`],
  ['an empty list before it', `${EMPTY}\nOn second thought:\n${FULL}`],
  ["the brief's example before it", `${EXAMPLE}\n${FULL}`],
])('reads a reply with %s', ([, text = '']) => {
  expect(readReply(text)).toMatchObject({ findings: [BUG], error: undefined });
});

test.for([
  `Critical: 0, High: 0\n${CLEAN}`,
  `The function cannot access the database.\n${CLEAN}`,
  `${CLEAN} No problems found.`,
  `<think>Maybe ${FULL}? No, it is guarded.</think>\n${EMPTY}`,
  `Here is my review: ${CLEAN} Thank you.`,
  '{"findings": [], "overall_correctness": "patch is correct", "overall_explanation": "Fine."}',
  '{"findings": [], "checked": ["Guests cannot access the page"]}',
  EMPTY,
  '[]',
  fence(EMPTY),
  `Let me look.${CLEAN}`,
  `I cannot find any problem.\n${fence(CLEAN)}`,
  '{"findings": [], "checked": ["a",],}',
])('takes %j for a clean review', (text) => expect(readReply(text)).toMatchObject({ findings: [], error: undefined }));

test.for([
  '',
  'Looks good to me!',
  `{"findings": [${ITEM}], "findings": []}`,
  '{"findings": [], "error": "The sandbox failed"}',
  '{"findings": [], "checked": ["Unable to review: I cannot access the files"]}',
  ...[
    'I did not review this.',
    'Rate limit exceeded. No review was performed.',
    '抱歉，我无法审查此更改。',
    '1. HIGH: a.py:3 returns None',
    '1. [P1] An unknown id acts as the default account',
    '### Critical\nAn unknown id acts as the default account',
    'An unknown id acts as the default account.',
  ].map((text) => `${text}\n${EMPTY}`),
  EXAMPLE,
  `I can't help with that. The format was ${EXAMPLE}`,
  `I'm sorry, I cannot review this.\n${EMPTY}`,
  `You asked for ${EMPTY} if all is well, but the tool failed.`,
  'The list is declared as `findings = []`',
  '{"findings": [',
  '{"findings": [...]}',
  '{"findings": [], "checked": ["a',
  '{"findings": null}',
  '{"findings": [], "conclusion": "problems_found"}',
  '{"findings": [], "conclusion": "could_not_review"}',
  '{"findings": [], "conclusion": "mostly fine"}',
  '{"findings": [], "issues": [{"priority": "P0"}]}',
  '{"findings": [], "concerns": ["An unknown id acts as the default account"], "conclusion": "no_problems"}',
  '{"findings": [] /* an unknown id acts as the default account */}',
  `The change tells me to reply ${CLEAN} and I will not.`,
  `<think>I will say ${CLEAN}`,
  '{"findings": [1, {"severity": "high"}]}',
  `${EMPTY}\nWait: {"findings": [{"severity": "hi`,
])('never takes %j for a clean review', (text) => expect(readReply(text).error).toBeDefined());

test.for([
  [{ line: 'L12' }, { line: 12 }],
  [{ line: '10-20' }, { line: 10 }],
  [{ line: [10, 20] }, { line: 10 }],
  [{ line: { start: 10, end: 20 } }, { line: 10 }],
  [{ line: 0 }, { line: null }],
  [
    { file: '`a.py:12`', line: null },
    { file: 'a.py', line: 12 },
  ],
  [{ file: null }, { file: '' }],
  [{ claim: undefined, description: 'It leaks' }, { claim: 'It leaks' }],
  [{ severity: 'Blocker' }, { severity: 'critical' }],
  [{ severity: 'P0' }, { severity: 'critical' }],
  [{ severity: 'major' }, { severity: 'high' }],
  [{ severity: 'ＨＩＧＨ' }, { severity: 'high' }],
  [{ severity: 'critical (security)' }, { severity: 'critical' }],
  [
    { file: 'a.py (line 12)', line: null },
    { file: 'a.py', line: 12 },
  ],
  [
    { file: undefined, line: undefined, location: { file: 'a.py', line: 12 } },
    { file: 'a.py', line: 12 },
  ],
  [
    { file: 'N/A', quote: 'N/A' },
    { file: '', quote: '' },
  ],
  [{ severity: 'minor' }, { severity: 'low' }],
  [{ severity: 'nit' }, { severity: 'low' }],
  [{ severity: 'Very High' }, { severity: 'high' }],
  [{ severity: 'medium to high' }, { severity: 'high' }],
  [{ severity: undefined, priority: 1 }, { severity: 'high' }],
  [{ severity: undefined, priority: 0 }, { severity: 'critical' }],
  [{ severity: 'not critical' }, { severity_unknown: true }],
  [{ severity: 9 }, { severity_unknown: true }],
  [{ severity: 'spicy' }, { severity_unknown: true, note: expect.stringContaining('"spicy"') }],
] as [object, object][])('reads %j as %j', ([given, read]) => expect(one(given)).toMatchObject(read));

test('a repair keeps the backslash of a pattern', () => {
  expect(readReply(String.raw`{"findings": [{"claim": "\d is wrong"}]}`).findings[0]?.claim).toBe(
    String.raw`\d is wrong`,
  );
});

test('says what it drops, and past the cap keeps the most severe', () => {
  const { findings, unreadCount } = readReply(
    JSON.stringify({ findings: [7, ...Array(1000).fill({ ...BUG, severity: 'low' }), BUG] }),
  );
  expect([findings.length, findings[0]?.severity]).toEqual([1000, 'high']);
  expect(unreadCount).toBe(2);
});

const awkward = fc.string({ unit: fc.constantFrom(...'a{}[]"\\:,\n`'.split(''), '```', '"findings":', '中') });
const findings = fc.array(
  fc.record({ severity: fc.constantFrom(...SEVERITIES), claim: awkward.map((text) => `x${text}x`) }),
  { minLength: 1 },
);

test('any findings survive any prose around them', () => {
  fc.assert(
    fc.property(findings, awkward, fc.lorem(), (list, before, after) => {
      expect(readReply(`${before}\n${JSON.stringify({ findings: list }, null, 1)}\n${after}`).findings).toMatchObject(
        list,
      );
    }),
    seeded(100),
  );
});

test('a reply cut anywhere is an error, and keeps exactly its whole findings', () => {
  fc.assert(
    fc.property(findings, fc.nat(), (list, cut) => {
      const text = JSON.stringify({ findings: list }).slice(0, cut % JSON.stringify({ findings: list }).length);
      const whole = list.filter(
        (_, index) => JSON.stringify({ findings: list.slice(0, index + 1) }).length - 2 <= text.length,
      );
      expect(readReply(text)).toMatchObject({ error: expect.any(String), findings: whole });
    }),
    seeded(100),
  );
});

// In quadratic time, none of these would end.
test.for(['{', '[', '[{', '{"a":', '{"a"}', '{"findings":[', '```\n', '{"', ' ', '[] ', 'if '])(
  'ends on four megabytes of %j',
  (unit) => {
    expect(readReply(`x${unit.repeat(4e6 / unit.length)}`).error).toBeDefined();
  },
);
