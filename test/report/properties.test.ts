// The rules of docs/report.md, checked on generated mixes of files, replies, rounds and merge orders.
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import { at } from '../../src/platform/json.ts';
import { combineReports } from '../../src/report/combine.ts';
import { needsReader } from '../../src/report/coverage.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { block, lines } from '../support/fixtures.ts';
import {
  type Answer,
  diffOf,
  planOf,
  replyText,
  reviewInMemory,
  TIMED_OUT,
  workspaceOf,
} from '../support/in-memory.ts';
import { seeded } from '../support/seeded.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

const REVIEWERS = ['codex', 'grok', 'claude'];
const PATHS = ['a.py', 'b.py', 'docs/c.md', 'yarn.lock', 'dist/d.js', 'vendor/e.js', 'f.min.js', 'g.generated.py'];
const UNREAD = ['media', 'binary', 'pointer', 'submodule', 'filtered', 'unreadable', 'not_in_patch'] as const;
const WORDS = ['overflow', 'deadlock', 'injection', 'leak', 'race', 'typo'];

const file = fc.record({
  path: fc.constantFrom(...PATHS),
  size: fc.constantFrom(3, 3, 3, 400, 3000),
  unread: fc.oneof(
    { arbitrary: fc.constant(undefined), weight: 3 },
    { arbitrary: fc.constantFrom(...UNREAD), weight: 1 },
  ),
  excluded: fc.constantFrom(false, false, false, true),
});
const finding = fc.record({
  severity: fc.constantFrom(...SEVERITIES, 'low', 'low', 'spicy'),
  file: fc.constantFrom('a.py', 'b.py', 'nowhere.py'),
  line: fc.integer({ min: 1, max: 3 }),
  claim: fc.constantFrom(...WORDS),
});
const seat = fc.record({
  findings: fc.constantFrom(0, 0, 3).chain((maxLength) => fc.array(finding, { maxLength })),
  ending: fc.constantFrom('ok', 'ok', 'ok', 'ok', 'timeout', 'prose'),
  ruling: fc.constantFrom('fixed', 'still_open', 'none'),
  refutes: fc.boolean(),
});
const seats = fc.array(seat, { minLength: 6, maxLength: 6 });
const review = fc.record({
  files: fc.uniqueArray(file, { selector: ({ path }) => path, minLength: 1, maxLength: 4 }),
  reviewers: fc.subarray(REVIEWERS, { minLength: 1 }),
  panel: fc.constantFrom('plain' as const, 'plain' as const, 'team' as const),
  verify: fc.boolean(),
  seats,
});

type ValueOf<T> = T extends fc.Arbitrary<infer Value> ? Value : never;
type Review = ValueOf<typeof review>;

/** Answers as the generated seats say, and records the briefs that were answered and the claims that were made. */
function scripted(scripts: Review['seats']) {
  const [claims, read] = [new Set<string>(), [] as string[]];
  const script = ({ reviewer, label, brief }: Seat): Answer => {
    const own =
      scripts[(REVIEWERS.indexOf(reviewer.name) + label.length + Number(/\d/.exec(label) ?? 0) * 3) % scripts.length];
    if (!own || own.ending === 'timeout') return TIMED_OUT;
    const about = (name: string, fields: object) =>
      block(brief, name)
        ?.split('\n')
        .map((line) => ({ id: at(JSON.parse(line), 'id'), reason: 'I looked.', ...fields }));
    const verdicts = about('FINDINGS', { result: own.refutes ? 'refuted' : 'confirmed', quote: 'value_1 = ' });
    if (verdicts) return JSON.stringify({ verdicts });
    const toGroup = about('FINDINGS TO GROUP', {})?.map(({ id }) => id);
    if (toGroup) return JSON.stringify({ groups: own.refutes ? [toGroup.slice(0, 3)] : [] });
    for (const { claim } of own.findings) claims.add(claim);
    const text = replyText(
      own.findings,
      own.ruling === 'none' ? {} : { rulings: about('OPEN FINDINGS', { result: own.ruling }) },
    );
    if (own.ending === 'prose') return `There is more.\n${text}`;
    read.push(block(brief, 'DIFF') ?? '');
    return text;
  };
  return { script, claims, read };
}

const textOfFile = (path: string, size: number) => lines(size, (n) => `value_${n} = "${path}"`);

async function run({ files, seats: scripts, ...options }: Review & { group?: boolean }) {
  const config = {
    ...options,
    brief_kb: 20,
    max_parts: 2,
    exclude: files.filter((one) => one.excluded).map(({ path }) => path),
  };
  const tree = Object.fromEntries(files.map(({ path, size }) => [path, textOfFile(path, size)]));
  const changed = diffOf({}, tree, config).map((diff, index) => {
    const unread = files[index]?.unread;
    return unread ? { ...diff, hunks: [], unread } : diff;
  });
  const workspace = workspaceOf(tree, changed);
  const { script, ...seen } = scripted(scripts);
  return { ...seen, changed, report: (await reviewInMemory(workspace, planOf(workspace, config), script)).report };
}

/** The claims that a report shows, or sets aside with a reason. */
const claimsIn = ({ findings, set_aside }: Report) =>
  new Set(
    [...findings, ...set_aside.filter(({ reason }) => reason)].flatMap(({ reports }) =>
      reports.map(({ claim }) => claim),
    ),
  );

test('approve means that every line was read, unless its file is excluded or media', async () => {
  let approvals = 0;
  await fc.assert(
    fc.asyncProperty(review, async (given) => {
      const { report, changed, read } = await run(given);
      if (report.verdict !== 'approve') return;
      approvals++;
      const readLines = new Set(read.flatMap((diff) => diff.split('\n')));
      for (const { path, kind, unread, hunks } of changed) {
        if (kind === 'excluded' || unread === 'media') continue;
        expect([unread, hunks.every((hunk) => hunk.lines.every((line) => readLines.has(line)))], path).toEqual([
          undefined,
          true,
        ]);
      }
    }),
    seeded(70),
  );
  expect(approvals).toBeGreaterThan(5);
});

test('every finding is reported, or set aside with a reason', async () => {
  await fc.assert(
    fc.asyncProperty(review, async (given) => {
      const { report, claims } = await run(given);
      expect(claimsIn(report)).toEqual(claims);
    }),
    seeded(30),
  );
});

const RANK = { approve: 0, nothing_to_review: 0, discuss: 1, inconclusive: 2, request_changes: 3 };

// A seat that times out takes its findings with it, so the failure is added to seats that had nothing to say.
// Checks are off, because one that fails only leaves the findings as they were.
test('a failure never improves the verdict, or makes a review complete', async () => {
  await fc.assert(
    fc.asyncProperty(
      review,
      fc.nat(5),
      fc.constantFrom('timeout' as const, 'prose' as const),
      async (given, index, failure) => {
        const failing = given.seats.map((one, position) =>
          position === index && one.ending === 'ok'
            ? { ...one, ending: one.findings.length > 0 ? 'prose' : failure }
            : one,
        );
        const [before, after] = [
          (await run({ ...given, verify: false, group: false })).report,
          (await run({ ...given, verify: false, group: false, seats: failing })).report,
        ];
        expect(RANK[after.verdict]).toBeGreaterThanOrEqual(RANK[before.verdict]);
        expect(Number(after.complete)).toBeLessThanOrEqual(Number(before.complete));
      },
    ),
    seeded(30),
  );
});

test('merge gives one result in any order, loses no finding, and hides no gap behind an exclusion', async () => {
  const variation = fc.record({ seats, excluded: fc.subarray(PATHS, { maxLength: 2 }) });
  await fc.assert(
    fc.asyncProperty(
      review,
      fc.tuple(variation, variation, variation),
      fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
      async (given, variations, order) => {
        const runs = await Promise.all(
          variations.map(({ seats: own, excluded }, index) =>
            run({
              ...given,
              seats: own,
              reviewers: REVIEWERS.slice(index, index + 1),
              files: given.files.map((one) => ({ ...one, excluded: excluded.includes(one.path) })),
            }),
          ),
        );
        const files = runs.map(({ report }, index) => ({ file: `${index}.json`, report }));
        const merged = combineReports(files);
        expect(combineReports(order.flatMap((index) => files[index] ?? []))).toEqual(merged);
        for (const { report } of runs) for (const claim of claimsIn(report)) expect(claimsIn(merged)).toContain(claim);
        if (merged.verdict !== 'approve') return;
        for (const path of merged.files) {
          const omissions = runs.map(({ report }) => report.coverage.find((entry) => entry.file === path));
          const readers = omissions.flatMap((entry) => entry?.pieces.flat() ?? []);
          expect(readers.length > 0 || omissions.every((entry) => !needsReader(entry?.omission)), path).toBe(true);
        }
      },
    ),
    seeded(15),
  );
});

test('over rounds, a finding stays until it leaves with a reason, and a complete approval means that everyone read every file', async () => {
  const round = fc.record({
    path: fc.constantFrom('a.py', 'b.py', 'c.py'),
    reviewers: fc.subarray(REVIEWERS, { minLength: 1 }),
    verify: fc.boolean(),
    seats,
  });
  await fc.assert(
    fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 4 }), async (rounds) => {
      const branch = new TrackedBranch({});
      const [newest, readBy] = [new Map<string, string>(), new Map<string, string>()];
      let open = new Set<string>();
      for (const [number, { path, seats: scripts, ...config }] of rounds.entries()) {
        newest.set(path, `+round = ${number}`);
        const { script, claims } = scripted(scripts);
        const report = await branch.commit({ [path]: `${textOfFile(path, 3)}round = ${number}\n` }).review((asked) => {
          const answer = script(asked);
          const { name } = asked.reviewer;
          if (typeof answer === 'string' && !asked.label) readBy.set(name, `${readBy.get(name)}${asked.brief}`);
          return answer;
        }, config);
        for (const claim of [...open, ...claims]) expect(claimsIn(report)).toContain(claim);
        open = claimsIn({ ...report, set_aside: [] });
        if (report.verdict !== 'approve' || !report.complete) continue;
        for (const name of config.reviewers)
          for (const line of newest.values()) expect(readBy.get(name)).toContain(line);
      }
    }),
    seeded(150),
  );
});
