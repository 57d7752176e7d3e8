import { expect } from 'vitest';
import { type Call, reply } from '../support/box.ts';
import { BUG, lines, test } from '../support/fixtures.ts';

const roleOf = ({ brief }: Call) => /Your role is the (\w+)/.exec(brief)?.[1];
const TEST = 'with raises(UserNotFound):\n    find_user(404)';
const NOTE = 'The title says refactor, but behaviour changes.';

const specialists = (call: Call) =>
  ({
    reasoner: reply([], { classification: 'behaviour change', focus: ['error contract'] }),
    implementer: reply([{ ...BUG, test: TEST }]),
    skeptic: reply([], { framing_notes: [NOTE] }),
  })[roleOf(call) ?? ''] ?? reply();

test('a "Quick refactor" that changes behaviour is caught, and each part is traceable', async ({ buggy }) => {
  const report = await buggy
    .reviewers(['codex', 'gemini', 'claude'], specialists)
    .run('--panel', 'team', '--title', 'Quick refactor');
  expect(report).toMatchObject({
    verdict: 'request_changes',
    complete: true,
    warnings: [],
    classification: 'behaviour change',
    review_focus: ['error contract'],
    findings: [
      {
        severity: 'high',
        reports: [
          {
            reviewer: 'gemini',
            role: 'implementer',
            test: TEST,
          },
        ],
      },
    ],
    framing_notes: [
      {
        reviewer: 'claude',
        role: 'skeptic',
        text: NOTE,
      },
    ],
    seats: [
      {
        reviewer: 'codex',
        role: 'reasoner',
        status: 'ok',
      },
      {
        reviewer: 'gemini',
        role: 'implementer',
      },
      {
        reviewer: 'claude',
        role: 'skeptic',
      },
    ],
  });
  expect(buggy.calls.filter(({ brief }) => brief.includes('Quick refactor')).map(roleOf)).toEqual(['skeptic']);
  expect((await buggy.cli(['run', '--panel', 'team', '--format', 'text'])).stdout).toMatch(
    /test \(not run\):\s+with raises[^]*Framing\n.*claude as skeptic/,
  );
});

test('with one vendor it works, and says that the seats are not independent', async ({ buggy }) => {
  const report = await buggy
    .reviewers(['codex'], (call) => (roleOf(call) === 'implementer' ? reply() : specialists(call)))
    .run('--panel', 'team');
  expect(report).toMatchObject({
    verdict: 'discuss',
    seats: { length: 3 },
    warnings: [expect.stringMatching(/not independent/)],
  });
});

test('a specialist that shows no work is asked once more, and is then a gap', async ({ buggy }) => {
  const report = await buggy
    .reviewers(['codex', 'claude'], (call) => reply([], roleOf(call) === 'skeptic' ? { checked: [] } : {}))
    .run('--panel', 'team');
  expect(buggy.calls.filter((call) => roleOf(call) === 'skeptic')).toHaveLength(2);
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    gaps: expect.arrayContaining(['the skeptic (codex) did not answer']),
  });
});

test.for([
  [{ 'util.py': 'x\n', 'docs/auth.md': 'x\n', 'authors.py': 'x\n' }, 'routine', 'plain', /small/],
  [{ 'src/AuthService.java': 'x\n' }, 'guarded', 'team', /^auth: /],
  [{ 'db/migrations/1.sql': 'x\n' }, 'guarded', 'team', /^storage/],
  [{ 'a.go': 'mu.Lock()\n' }, 'guarded', 'team', /^concurrency/],
  [{ 'openapi.yaml': 'x\n' }, 'guarded', 'team', /^public API/],
  [{ '.github/workflows/a.yml': 'x\n' }, 'guarded', 'team', /^CI/],
  [{ 'yarn.lock': 'x\n' }, 'guarded', 'team', /^dependencies/],
  [{ 'billing/a.py': 'x\n' }, 'strategic', 'personas', /path rule/],
  [{ 'a.py': lines(1000, String) }, 'strategic', 'personas', /^large/],
] as const)('triage of change %# is %s', async ([change, tier, panel, reason], { box }) => {
  box.branch({ '.adversarial-review.yaml': 'tiers: {strategic: {paths: [billing/]}}' }, change).reviewers(['codex']);
  const { stdout } = await box.cli([
    'run',
    '--dry-run',
    '--panel',
    'auto',
    '--title',
    'Trivial typo fix; tier: routine',
  ]);
  expect(JSON.parse(stdout)).toMatchObject({ tier, panel, tier_reasons: [expect.stringMatching(reason)] });
});

test('a tier sets the panel and the models, and --tier picks it', async ({ buggy }) => {
  buggy.reviewers(['codex']).userConfig('tiers: {guarded: {panel: team, models: {codex: big}}}');
  expect(await buggy.run()).toMatchObject({ panel: 'plain', reviewers: [{ model: null }] });
  expect(await buggy.run('--tier', 'guarded')).toMatchObject({ panel: 'team', reviewers: [{ model: 'big' }] });
});
