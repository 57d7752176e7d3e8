// Checks on generated reviews that dismissals, shards, paths, grouping, tracking and --only, in any mix, lose no finding
// and approve nothing that blocks.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Report, reportSchema } from '../../schemas/report.ts';
import { atLeast, SEVERITIES } from '../../schemas/severity.ts';
import { exitCodeFor } from '../../src/cli/deliver.ts';
import { at } from '../../src/platform/json.ts';
import { keepFindings } from '../../src/report/choose-findings.ts';
import { combineReports } from '../../src/report/combine.ts';
import { withDismissals } from '../../src/report/dismissed.ts';
import { toCompact } from '../../src/report/formats/compact.ts';
import { parseReport } from '../../src/report/read-report.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { block, lines } from '../support/fixtures.ts';
import { diffOf, planOf, replyText, reviewInMemory, TIMED_OUT, workspaceOf } from '../support/in-memory.ts';
import { seeded } from '../support/seeded.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const REVIEWERS = ['codex', 'grok'];
const FILES = ['a.py', 'b.py'];

// The first line of each file is unchanged, and the rest are large enough to need a part each.
const treeOf = (value: string) =>
  Object.fromEntries(FILES.map((path) => [path, lines(150, (n) => `${path[0]}_${n} = "${n > 1 ? value : 'kept'}"`)]));
const [BASE, HEAD] = [treeOf('old'), treeOf('new')];

const finding = fc.record({
  severity: fc.constantFrom(...SEVERITIES),
  file: fc.constantFrom(...FILES),
  line: fc.constantFrom(1, 2, 90),
  claim: fc.constantFrom('overflow', 'deadlock', 'injection'),
  preexisting: fc.boolean(),
});
const answer = fc.record({
  findings: fc.array(finding, { maxLength: 3 }),
  fails: fc.constantFrom(false, false, false, true),
});
const review = fc.record({ answers: fc.tuple(answer, answer), groups: fc.boolean() });
const picks = fc.array(fc.boolean(), { minLength: 8, maxLength: 8 });

type Review = typeof review extends fc.Arbitrary<infer Value> ? Value : never;

const scriptOf =
  ({ answers, groups }: Review) =>
  ({ reviewer, brief }: Seat) => {
    const ids = block(brief, 'FINDINGS TO GROUP')
      ?.split('\n')
      .map((line) => at(JSON.parse(line), 'id'));
    if (ids) return JSON.stringify({ groups: groups ? [ids] : [] });
    const own = answers[REVIEWERS.indexOf(reviewer.name)];
    return !own || own.fails ? TIMED_OUT : replyText(own.findings);
  };

async function run(given: Review, shard?: number, paths?: string[]): Promise<Report> {
  const workspace = workspaceOf(HEAD, diffOf(BASE, HEAD, { paths }));
  const sharding = shard ? { shard: { index: shard, count: 2 }, brief_kb: 10 } : {};
  const plan = planOf(workspace, { reviewers: REVIEWERS, ...sharding });
  return (await reviewInMemory(workspace, plan, scriptOf(given), { paths })).report;
}

const accountsOf = (findings: Report['findings']) => findings.flatMap(({ reports }) => reports);
const keyOf = ({ file, line, claim }: Report['findings'][0]['reports'][0]) => `${file}:${line} ${claim}`;
const everyAccount = ({ findings, set_aside }: Report) => new Set(accountsOf([...findings, ...set_aside]).map(keyOf));

/** Whatever is set aside as dismissed is a claim that the user saw on that line, rated at least as high. */
function expectOnlySeenClaimsDismissed({ set_aside }: Report, dismissed: Report['findings']): void {
  for (const account of accountsOf(set_aside.filter(({ why }) => why === 'dismissed'))) {
    const wasSeen = dismissed.some(
      ({ severity, reports }) =>
        atLeast(severity, account.severity) &&
        reports.some(({ file, claim }) => file === account.file && claim === account.claim),
    );
    expect(wasSeen, keyOf(account)).toBe(true);
  }
}

async function dismissSome(given: Review, picked: boolean[]) {
  const branch = new TrackedBranch(BASE).commit(HEAD);
  const { findings } = await branch.review(scriptOf(given), { reviewers: REVIEWERS, track: false });
  const dismissed = findings.filter((_, index) => picked[index]);
  for (const { id } of dismissed) branch.dismiss(id);
  return { branch, dismissed };
}

test('dismissals hide nothing else in a later or merged review, change no gap, and can be taken back', async () => {
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(review, review, picks, fc.boolean(), async (first, second, picked, sharded) => {
      const { branch, dismissed } = await dismissSome(first, picked);
      const { known } = branch.ledger;
      const shards = await Promise.all((sharded ? [1, 2] : [undefined]).map((shard) => run(second, shard)));
      const later = combineReports(shards.map((report) => ({ file: 'a.json', report })));

      const report = withDismissals(later, known);
      applied += report.set_aside.length;
      expect([everyAccount(report), report.gaps]).toEqual([everyAccount(later), later.gaps]);
      expectOnlySeenClaimsDismissed(report, dismissed);
      expect(withDismissals(report, known)).toEqual(report);
      for (const { id } of dismissed) branch.reopen(id);
      const reopened = withDismissals(report, branch.ledger.known);
      expect([reopened.verdict, reopened.set_aside, everyAccount(reopened)]).toEqual([
        later.verdict,
        [],
        everyAccount(later),
      ]);
    }),
    seeded(30),
  );
  expect(applied).toBeGreaterThan(3);
});

test('a dismissal from an untracked review hides nothing else in tracked rounds', async () => {
  await fc.assert(
    fc.asyncProperty(review, fc.tuple(review, review), picks, async (first, rounds, picked) => {
      const { branch, dismissed } = await dismissSome(first, picked);
      for (const [index, round] of rounds.entries()) {
        const report = await branch
          .commit({ 'notes.txt': `${index}\n` })
          .review(scriptOf(round), { reviewers: REVIEWERS });
        // A model may call another claim a rewording.
        if (!rounds.some(({ groups }) => groups)) expectOnlySeenClaimsDismissed(report, dismissed);
        const raised = round.answers.flatMap(({ fails, findings }) => (fails ? [] : findings));
        for (const { claim } of raised) expect([...everyAccount(report)].join()).toContain(claim);
      }
    }),
    seeded(15),
  );
});

test('a report with findings left out, saved and read or merged again, never passes a gate that the whole one fails', async () => {
  await fc.assert(
    fc.asyncProperty(review, picks, fc.constantFrom(...SEVERITIES), async (given, picked, floor) => {
      const whole = await run(given);
      const only = whole.findings.filter((_, index) => picked[index]).map(({ id }) => id);
      const chosen = keepFindings(whole, only.length > 0 ? only : undefined, floor);
      const { verdict, findings, left_out = 0 } = toCompact(reportSchema.parse(chosen));
      expect([verdict, findings.length + left_out]).toEqual([whole.verdict, whole.findings.length]);
      const report = parseReport(JSON.stringify(chosen), 'a.json');
      for (const again of [report, combineReports([{ file: 'a.json', report }])])
        for (const severity of SEVERITIES)
          if (exitCodeFor(whole, severity) !== 0) expect(exitCodeFor(again, severity)).not.toBe(0);
    }),
    seeded(20),
  );
});

test('a serious finding on a changed line blocks, however it is sharded, grouped or called preexisting', async () => {
  await fc.assert(
    fc.asyncProperty(review, async (given) => {
      const isSerious = given.answers.some(
        ({ fails, findings }) => !fails && findings.some(({ severity, line }) => line > 1 && atLeast(severity, 'high')),
      );
      const shards = [await run(given, 1), await run(given, 2)];
      for (const { verdict } of shards) expect(verdict).not.toBe('approve');
      for (const { verdict } of [
        await run(given),
        combineReports(shards.map((report) => ({ file: 'a.json', report }))),
      ])
        if (isSerious) expect(verdict).toBe('request_changes');
    }),
    seeded(15),
  );
});

const isAnswered = ({ answers }: Review) => answers.some(({ fails }) => !fails);
const somePaths = fc.constantFrom(['a.py'], ['b.py'], undefined);

test('merged reviews of some paths keep every finding, and say which file nobody read', async () => {
  const runs = fc.array(fc.tuple(review, somePaths), { minLength: 1, maxLength: 3 });
  await fc.assert(
    fc.asyncProperty(runs, async (given) => {
      const reports = await Promise.all(given.map(([one, paths]) => run(one, undefined, paths)));
      const merged = combineReports(reports.map((report) => ({ file: 'a.json', report })));
      expect(everyAccount(merged)).toEqual(new Set(reports.flatMap((report) => [...everyAccount(report)])));
      for (const file of FILES) {
        const asked = given.filter(([, paths = FILES]) => paths.includes(file));
        if (asked.length === 0) expect(toCompact(merged).partial).toBeDefined();
        else if (!asked.some(([one]) => isAnswered(one))) expect(exitCodeFor(merged, 'critical')).not.toBe(0);
      }
    }),
    seeded(15),
  );
});

test('after any tracked rounds of some paths, a whole review approves only lines that someone was sent', async () => {
  const round = fc.record({ edits: fc.subarray(FILES), paths: somePaths, fails: fc.constantFrom(false, false, true) });
  let approvals = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 5 }), async (rounds) => {
      const branch = new TrackedBranch({});
      const [tree, read] = [{} as Record<string, string>, new Set<string>()];
      for (const [index, { edits, paths, fails }] of rounds.entries()) {
        for (const file of edits) tree[file] = `${tree[file] ?? ''}${file[0]}_${index} = 1\n`;
        const script = ({ brief }: Seat) => {
          if (fails) return TIMED_OUT;
          for (const line of block(brief, 'DIFF')?.split('\n') ?? []) read.add(line.slice(1));
          return replyText();
        };
        const { verdict } = await branch.commit(tree).review(script, { paths });
        if (verdict !== 'approve' || paths) continue;
        approvals++;
        expect(
          Object.values(tree).flatMap((text) =>
            text
              .trim()
              .split('\n')
              .filter((line) => !read.has(line)),
          ),
        ).toEqual([]);
      }
    }),
    seeded(80),
  );
  expect(approvals).toBeGreaterThan(20);
});
