import { expect, test } from 'vitest';
import { screenOf } from '../../src/platform/terminal.ts';
import { toMarkdown } from '../../src/report/formats/markdown.ts';
import { splitCode } from '../../src/report/formats/split-code.ts';
import { toText } from '../../src/report/formats/text.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';
import { AFTER, BUG } from '../support/planted-bug.ts';

const CODE = 'if a:\n    b()';
const withEvidence = (evidence: string) =>
  reviewAdded({ 'users.py': AFTER }, {}, () => replyText([{ ...BUG, evidence }]));

test.for([
  `Try:\n\`\`\`python\n${CODE}\n\`\`\`\nIt fails.`,
  `Try: \`\`\`\n${CODE}\`\`\`\nIt fails.`,
  `Try:\r\n~~~\r\n${CODE.replace('\n', '\r\n')}\r\n~~~\r\nIt fails.`,
  'Try:\n\n    if a:\n        b()\n\nIt fails.',
  'Try:\n  ```\n  if a:\n      b()\n  ```\nIt fails.',
])('the code in %j is found', (text) => {
  expect(splitCode(text)).toEqual([
    { text: 'Try:', code: false },
    { text: CODE, code: true },
    { text: 'It fails.', code: false },
  ]);
});

test('code keeps its lines in the terminal and in Markdown', async () => {
  const report = await withEvidence(`Call \`find_user(1)\`:\n\`\`\`py\n${CODE}\n\`\`\`\nIt fails.`);
  expect(toText(report, screenOf({}))).toContain(
    '= evidence: Call `find_user(1)`:\n       if a:\n           b()\n     It fails.\n',
  );
  expect(toMarkdown(report)).toContain(
    `- **evidence:** Call \`find_user(1)\`:\n\n\`\`\`text\n${CODE}\n\`\`\`\n\nIt fails.\n\n- **raised by:**`,
  );
});

test.for([
  '````\n```\n<img src=x>\n````',
  '```\n<img src=x>',
  '`` ` `<img src=x>',
  '\\`a` <img src=x> `',
  '~~~\n````````\n<img src=x>\n~~~\n<img src=x>',
])('%j cannot break out', async (evidence) => {
  const outsideCode = toMarkdown(await withEvidence(evidence))
    .replace(/^(`{3,})text\n[^]*?\n\1$/gm, '')
    .replace(/\\.|`[^`\n]+`/g, '');
  expect(outsideCode).not.toMatch(/[<`]/);
  expect(outsideCode).toContain('raised by');
});
