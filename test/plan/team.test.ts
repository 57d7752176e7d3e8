import { expect } from 'vitest';
import { mergeSettings } from '../../src/config/settings.ts';
import { triage } from '../../src/plan/triage.ts';
import { screenOf } from '../../src/platform/terminal.ts';
import { toText } from '../../src/report/formats/text.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { AFTER, BUG, lines, test } from '../support/fixtures.ts';
import { diffOf, replyText, reviewAdded } from '../support/in-memory.ts';
import { adding, reviewScripted } from '../support/library.ts';

const roleOf = ({ brief }: { brief: string }) => /Your role is the (\w+)/.exec(brief)?.[1];
const TREE = { 'users.py': AFTER };
const TEST = 'with raises(UserNotFound):\n    find_user(404)';
const NOTE = 'The title says refactor, but behaviour changes.';

const specialists = (call: Seat) =>
  ({
    reasoner: replyText([], { classification: 'behaviour change', focus: ['error contract'] }),
    implementer: replyText([{ ...BUG, test: TEST }]),
    skeptic: replyText([], { framing_notes: [NOTE] }),
  })[roleOf(call) ?? ''] ?? replyText();

test('a "Quick refactor" that changes behaviour is caught, and each part is traceable', async ({ box }) => {
  const report = await reviewScripted(
    box.reviewers(['gemini', 'claude']),
    { ...adding(box), panel: 'team', title: 'Quick refactor' },
    specialists,
  );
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
  expect(report.briefs.filter((brief) => brief.includes('Quick refactor')).map((brief) => roleOf({ brief }))).toEqual([
    'skeptic',
  ]);
  expect(toText(report, screenOf({}))).toMatch(/test \(not run\):\s+with raises[^]*Framing\n.*claude as skeptic/);
});

test('with one vendor it works, and says that the seats are not independent', async () => {
  const report = await reviewAdded(TREE, { panel: 'team' }, (call) =>
    roleOf(call) === 'implementer' ? replyText() : specialists(call),
  );
  expect(report).toMatchObject({
    verdict: 'discuss',
    seats: { length: 3 },
    warnings: [expect.stringMatching(/not independent/)],
  });
});

test('a specialist that shows no work is asked once more, and is then a gap', async () => {
  const calls: Seat[] = [];
  const report = await reviewAdded(TREE, { panel: 'team', reviewers: ['codex', 'claude'] }, (call) => {
    calls.push(call);
    return replyText([], roleOf(call) === 'skeptic' ? { checked: [] } : {});
  });
  expect(calls.filter((call) => roleOf(call) === 'skeptic')).toHaveLength(2);
  expect(report).toMatchObject({
    verdict: 'inconclusive',
    gaps: expect.arrayContaining(['the skeptic (codex) did not answer']),
  });
});

test.for([
  [{ 'util.py': 'x\n', 'docs/auth.md': 'x\n', 'authors.py': 'x\n' }, 'routine', /small/],
  [{ 'src/AuthService.java': 'x\n' }, 'guarded', /^auth: /],
  [{ 'db/migrations/1.sql': 'x\n' }, 'guarded', /^storage/],
  [{ 'a.go': 'mu.Lock()\n' }, 'guarded', /^concurrency/],
  [{ 'openapi.yaml': 'x\n' }, 'guarded', /^public API/],
  [{ '.github/workflows/a.yml': 'x\n' }, 'guarded', /^CI/],
  [{ 'yarn.lock': 'x\n' }, 'guarded', /^dependencies/],
  [{ 'a.py': lines(1000, String) }, 'strategic', /^large/],
] as const)('triage of change %# is %s', ([change, tier, reason]) => {
  const triaged = triage(diffOf({}, change), () => []);
  expect(triaged).toMatchObject({ tier, reasons: [expect.stringMatching(reason)] });
  expect(mergeSettings([], { panel: 'auto' }, tier)).toMatchObject({ panel: 'plain', deep: tier !== 'routine' });
  expect(mergeSettings([], { panel: 'auto', deep: false }, tier).deep).toBe(false);
});

test("a project's path rule sets the tier, whatever the title says", async ({ box }) => {
  box.branch({ '.adversarial-review.yaml': 'tiers: {strategic: {paths: [billing/]}}' }, { 'billing/a.py': 'x\n' });
  const args = ['run', '--dry-run', '--panel', 'auto', '--title', 'Trivial typo fix; tier: routine'];
  expect(JSON.parse((await box.reviewers(['codex']).cli(args)).stdout)).toMatchObject({
    tier: 'strategic',
    panel: 'plain',
    tier_reasons: [expect.stringMatching(/path rule/)],
  });
});

test('a tier sets the panel and the models, and --tier picks it', async ({ box }) => {
  box.userConfig('tiers: {guarded: {panel: team, models: {codex: big}}}');
  expect(await reviewScripted(box, adding(box))).toMatchObject({ panel: 'plain', reviewers: [{ model: null }] });
  expect(await reviewScripted(box, { ...adding(box), tier: 'guarded' })).toMatchObject({
    panel: 'team',
    reviewers: [{ model: 'big' }],
  });
});
