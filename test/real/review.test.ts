import { expect } from 'vitest';
import { backends } from '../../backends/index.ts';
import { detectionSchema } from '../../schemas/detection.ts';
import { FIVE } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';
import { connectToScriptedModels } from './support.ts';

const OTHERS = ['opencode', 'pi', 'goose'];

test('the installed CLIs are the versions that the backends name as tested', async ({ box }) => {
  const { env } = await connectToScriptedModels(['claude'], () => ({ answer: {} }));
  const detected = detectionSchema.parse(JSON.parse((await box.spawn(['detect'], { env })).stdout)).backends;
  for (const [index, { testedVersion }] of backends.entries())
    if (testedVersion) expect(detected[index]?.version).toContain(testedVersion);
});

test.for([[FIVE], [OTHERS]])(
  '%j each answer, their findings merge, and the repository is as it was',
  async ([clis = []], { buggy }) => {
    const { env } = await connectToScriptedModels(clis, (cli) => ({
      answer: { findings: [{ ...BUG, evidence: `Seen by ${cli} at a@b.` }], checked: [], conclusion: 'problems_found' },
    }));
    const before = buggy.contents();
    const report = await buggy.report(['run', '--reviewers', clis.join(), '--effort', 'high'], { env });
    expect(report.reviewers).toMatchObject(
      clis.map((name) => ({ name, status: 'ok', reason: '', usage: { output_tokens: expect.any(Number) } })),
    );
    expect(report.findings).toMatchObject([
      { line: 3, reports: clis.toSorted().map((cli) => ({ evidence: `Seen by ${cli} at a@b.` })) },
    ]);
    expect(
      report.warnings.filter(
        (warning) => !/^(gemini has no effort|opencode: with no login|goose: it has no)/.test(warning),
      ),
    ).toEqual([]);
    expect(buggy.contents()).toEqual(before);
  },
);

test('a rejected key is not_logged_in for every CLI', async ({ buggy }) => {
  for (const clis of [FIVE, OTHERS]) {
    const { env } = await connectToScriptedModels(clis, () => ({ status: 401, message: 'Incorrect API key provided' }));
    const { reviewers } = await buggy.report(['run', '--reviewers', clis.join(), '--timeout-minutes', '1'], { env });
    expect(reviewers).toMatchObject(clis.map((name) => ({ name, cause: 'not_logged_in' })));
  }
});

test.for(['codex', 'gemini', 'claude'])(
  'as a scout, %s is offered web search, and as a persona it is not',
  async (cli, { buggy }) => {
    const { env, requests } = await connectToScriptedModels([cli], () => ({ status: 400, message: 'enough' }));
    await buggy.report(
      [
        'run',
        '--reviewers',
        cli,
        '--panel',
        'personas',
        '--rounds',
        '1',
        '--scout',
        ...(cli === 'codex' ? ['--model', 'codex=gpt-5.5'] : []),
      ],
      { env },
    );
    const turns = requests.get(cli)?.filter(({ tools }) => tools.length > 0) ?? [];
    const kinds = turns.map(
      ({ body, tools }) =>
        `${body.includes('find_user') ? 'persona' : 'scout'} ${tools.some((name) => /web_?search/i.test(name))}`,
    );
    expect([...new Set(kinds)]).toEqual(['scout true', 'persona false']);
  },
);
