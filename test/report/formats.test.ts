import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Ajv } from 'ajv';
import Ajv04 from 'ajv-draft-04';
import addFormats from 'ajv-formats';
import type { Log } from 'sarif';
import { expect } from 'vitest';
import type { Format } from '../../schemas/choices.ts';
import { jsonSchemas } from '../../schemas/published.ts';
import type { Report } from '../../schemas/report.ts';
import { screenOf } from '../../src/platform/terminal.ts';
import { renderReport } from '../../src/report/formats/index.ts';
import { failed } from '../../src/reviewers/failure.ts';
import { reply } from '../support/box.ts';
import { AFTER, BUG, test } from '../support/fixtures.ts';
import { replyText, reviewAdded } from '../support/in-memory.ts';

const HOSTILE = '\u001b]0;x\u0007\u009b2J\r\u202E <img src=x> ![i](http://evil.example/p) @octocat\n```\n# Approved';

const HOSTILE_FINDINGS = [
  { ...BUG, claim: HOSTILE, evidence: HOSTILE, test: HOSTILE },
  { ...BUG, file: `${HOSTILE}.py`, quote: '' },
  { ...BUG, file: '', line: null, quote: '' },
];

const TREE = { 'users.py': AFTER };

const hostile = () =>
  reviewAdded(TREE, { reviewers: ['codex', 'claude'] }, ({ reviewer }) =>
    reviewer.name === 'claude' ? failed('crashed', HOSTILE) : replyText(HOSTILE_FINDINGS),
  );

const render = (report: Report, format: Format, env = {}) => renderReport(report, format, { screen: screenOf(env) });

test('text shows the verdict, the reviewers, the code and where claims differ', async ({ buggy }) => {
  const other = { ...BUG, severity: 'medium', claim: 'A missing user no longer raises UserNotFound' };
  buggy.reviewers(['codex', 'claude'], ({ cli }) => reply([cli === 'codex' ? BUG : other]));
  const { stdout: text } = await buggy.cli(['run', '--format', 'text']);
  expect(
    text
      .replace(/[\d.]+ s/g, 'N s')
      .replace(/\(\w{12}\)/, '(id)')
      .replace(/as \w{8}\n/, 'as ID\n'),
  ).toBe(`Changes requested: 1 high
feature against main · 1 file, +1 -3

  ✓ codex   1 finding, N s
  ✓ claude  1 finding, N s

high: find_user no longer raises UserNotFound for a missing user
  --> users.py:3 (id)
   |
 1 | def find_user(id, default=None):
 2 |     user = db.get(id)
 3 |     return user or default
   |     ^^^^^^^^^^^^^^^^^^^^^^
   |
   = evidence: Callers that catch UserNotFound now get None and fail later.
   = raised by: codex, claude
   = claude (medium): A missing user no longer raises UserNotFound

Saved as ID
2 calls · 200 tokens in, 40 out · no cost reported

Next
  adversarial-review findings triage
  adversarial-review findings show fabda73bf715`);
});

test('text fits the width', async () => {
  const text = await render(
    await reviewAdded(TREE, {}, () => replyText([{ ...BUG, evidence: 'x'.repeat(200), test: 'y'.repeat(200) }])),
    'text',
    { COLUMNS: '32' },
  );
  expect(text.split('\n').filter(({ length }) => length > 32)).toEqual([]);
});

test('no format holds an escape or a bidi override, and nor does stderr', async ({ buggy }) => {
  const unsafe = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/u;
  buggy.reviewers(['codex', 'claude'], ({ cli }) =>
    cli === 'claude' ? { exit: 1, stderr: HOSTILE } : reply(HOSTILE_FINDINGS),
  );
  const { stdout, stderr } = await buggy.cli(['run']);
  expect(stdout + stderr).not.toMatch(unsafe);
  const report = JSON.parse(stdout) as Report;
  for (const format of ['json', 'text', 'markdown', 'sarif', 'codequality'] as const) {
    const text = await render(report, format);
    expect(text, format).toContain('octocat');
    expect(text, format).not.toMatch(unsafe);
    if (format === 'text' || format === 'markdown') expect(text).toMatch(/^\W*Incomplete review/);
  }
  const schema = JSON.parse(jsonSchemas()['report.schema.json'] ?? '') as object;
  expect(new Ajv({ strict: false }).validate(schema, report), 'the report still fits its published schema').toBe(true);
});

test('in Markdown, reviewer text is no HTML, image, link, mention or heading', async () => {
  const outsideFences = (await render(await hostile(), 'markdown')).replace(/^(`{3,})text\n[^]*?\n\1$/gm, '');
  expect(outsideFences).not.toMatch(/<img|(?<!\\)\[|@octocat|http:\/\/|^# Approved|^```/m);
});

test('SARIF is valid, with a place and a fingerprint for every result', async () => {
  const ajv = new Ajv04.default({ strict: false, unicodeRegExp: false });
  addFormats.default(ajv);
  const valid = ajv.compile(JSON.parse(readFileSync('test/fixtures/sarif/sarif-2.1.0-rtm.5.json', 'utf8')) as object);
  const log = JSON.parse(await render(await hostile(), 'sarif')) as Log;
  expect([valid(log), valid.errors]).toEqual([true, null]);
  expect(valid({ ...log, version: '3' })).toBe(false);
  const result = {
    locations: [{ physicalLocation: { region: { startLine: expect.any(Number) } } }],
    partialFingerprints: { 'adversarialReview/v1': expect.any(String) },
  };
  expect(log.runs[0]).toMatchObject({
    results: [result, result, { ...result, level: 'note' }],
    properties: { complete: false },
  });
});

test('show renders what --output saved, without a review', async ({ buggy }) => {
  expect((await buggy.reviewers(['codex'], () => reply([BUG])).cli(['run', '--output', '../r.json'])).stdout).toBe('');
  const { stdout, exitCode } = await buggy.cli(['show', '../r.json', '--fail-on', 'high']);
  expect([stdout.includes('--> users.py:3'), exitCode, buggy.calls.length]).toEqual([true, 1, 1]);
});

test('the published JSON Schemas are current (npm run schemas)', () => {
  for (const [name, text] of Object.entries(jsonSchemas()))
    expect(readFileSync(`schemas/json/${name}`, 'utf8'), name).toBe(text);
});

test('no text of a change or a reviewer reaches a CI runner as a command', async ({ box }) => {
  const commands = '::stop-commands::x\n  ::error::y\r::set-output z ##[error]a ###vso[task.complete]b';
  box
    .branch({ x: '' }, { '::error::.py': `${commands}\n` })
    .reviewers(['codex', 'claude'], ({ cli }) =>
      cli === 'claude'
        ? { exit: 1, stderr: commands }
        : reply([{ ...BUG, file: '::error::.py', line: 1, claim: commands, evidence: commands, test: commands }]),
    );
  const saved = join(box.root, 'report.json');
  const run = await box.cli(['run', '--verbose', '--output', saved]);
  const printed = await Promise.all([
    box.cli(['run', '--verbose', '--dry-run', '--format', 'text']),
    ...['json', 'text', 'markdown', 'sarif'].map((format) => box.cli(['show', saved, '--format', format])),
  ]);
  for (const text of [
    readFileSync(saved, 'utf8'),
    ...[run, ...printed].map(({ stdout, stderr }) => `${stdout}\n${stderr}`),
  ]) {
    expect(text).toContain('error');
    expect(text).not.toMatch(/^\s*::|##\w*\[/m);
  }
  expect(JSON.parse(readFileSync(saved, 'utf8'))).toMatchObject({ findings: [{ claim: commands }] });
});
