import { expect, test } from 'vitest';
import { screenOf } from '../../src/platform/terminal.ts';
import { toHtml } from '../../src/report/formats/html/page.ts';
import { toText } from '../../src/report/formats/text.ts';
import { replyText } from '../support/in-memory.ts';
import { PullRequestInMemory } from '../support/pull-request.ts';

const WORDS = ['alpha', 'bravo', 'charlie', 'delta', 'echo'];

/** Each finding is in a file of its own. */
async function reviewWith(severities: string[]) {
  const findings = severities.map((severity, index) => ({
    severity,
    file: `${WORDS[index]}.py`,
    line: 1,
    quote: `${WORDS[index]}()`,
    claim: `It calls ${WORDS[index]}`,
    evidence: `Evidence that is ${severity}`,
  }));
  const pull = new PullRequestInMemory({}).push(
    Object.fromEntries(findings.map((one) => [one.file, `${one.quote}\n`])),
  );
  const report = await pull.check(() => replyText(findings));
  return { pull, text: toText(report, screenOf({})), html: await toHtml(report, undefined) };
}

test('a crowd of low findings is folded under a more severe one, and each can still be found', async () => {
  const { pull, text, html } = await reviewWith(['low', 'low', 'medium', 'low', 'low']);
  expect(text.match(/Evidence that is \w+/g)).toEqual(['Evidence that is medium']);
  expect(text.match(/^low: It calls \w+\n {2}--> \w+\.py:1/gm)).toHaveLength(4);
  expect(text).toContain('--format markdown prints them whole');
  expect(html.match(/<summary>Details<\/summary>/g)).toHaveLength(4);

  expect(pull.threads.map(({ place }) => place?.path)).toEqual(['charlie.py']);
  expect(pull.posts.find(({ kind }) => kind === 'review')?.body).toMatch(
    /^<details><summary>4 low findings<\/summary>([^]*?Evidence that is low){4}[^]*<\/details>/,
  );
  expect((await pull.records()).known).toHaveLength(5);
});

test.for([
  ['high', 'low', 'low', 'low'],
  ['low', 'low', 'low', 'low', 'low'],
])('nothing is folded among %j', async (severities) => {
  const { pull, text, html } = await reviewWith(severities);
  expect(text.match(/Evidence that is/g)).toHaveLength(severities.length);
  expect(html).not.toContain('<summary>Details');
  expect(pull.threads).toHaveLength(severities.length);
});
