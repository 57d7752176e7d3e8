// Checks on generated runs of tests that only the documented patterns decide a proof, and that none changes the review.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import type { Change } from '../../src/change/change.ts';
import { at } from '../../src/platform/json.ts';
import { combineReports } from '../../src/report/combine.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import type { SandboxResult } from '../../src/sandbox/launch.ts';
import type { Sandbox } from '../../src/sandbox/sandbox.ts';
import { block } from '../support/fixtures.ts';
import { diffOf, planOf, replyText, reviewInMemory, TIMED_OUT, workspaceOf } from '../support/in-memory.ts';
import { seeded } from '../support/seeded.ts';

const exited = (exit: number): SandboxResult => ({ ending: 'exited', exit, output: '' });
const RUNS = {
  passes: exited(0),
  fails: exited(1),
  lacksProgram: exited(127),
  timesOut: { ending: 'timed_out', exit: null, output: '' },
  doesNotStart: { ending: 'not_started', exit: null, output: '' },
} satisfies Record<string, SandboxResult>;
type Run = keyof typeof RUNS;

const run = (likely: Run) => fc.constantFrom(...Array<Run>(8).fill(likely), ...(Object.keys(RUNS) as Run[]));
const CLAIMS = ['overflow', 'deadlock', 'injection'];
const provedFinding = fc.record({
  severity: fc.constantFrom(...SEVERITIES),
  preexisting: fc.boolean(),
  control: fc.option(run('passes')),
  head: fc.tuple(run('fails'), run('fails')),
  base: run('passes'),
  patched: run('passes'),
  broken: run('fails'),
});
const review = fc.record({
  cases: fc.array(provedFinding, { minLength: 1, maxLength: CLAIMS.length }),
  prover: fc.constantFrom('answers', 'answers', 'answers', 'times out', 'rambles'),
});
type Review = typeof review extends fc.Arbitrary<infer Value> ? Value : never;

const TREE = { 'a.py': 'kept = 0\nfirst = 1\nsecond = 2\n' };
const workspace = workspaceOf(TREE, diffOf({ 'a.py': 'kept = 0\n' }, TREE));

/** Each version of the code is named for what it is, and each test for the number of its case. */
function scriptedSandbox({ cases }: Review): Sandbox {
  const headRuns = cases.map(({ head }) => [...head]);
  return {
    name: 'scripted',
    trees: {
      list: async () => ['a.py'],
      edit: async () => '',
      wrap: async () => 'broken',
      patch: async () => 'patched',
      compare: async () => [{ path: 'a.py', contentOnly: true }],
      withArchive: (_tree, use) => use('', 0),
    },
    async run({ commit, argv: [name, isControl] }) {
      if (isControl) return RUNS[cases[Number(name)]?.control ?? 'doesNotStart'];
      const runs = { ...cases[Number(name)], head: commit === 'head' && headRuns[Number(name)]?.shift() };
      return RUNS[(at(runs, commit) as Run | undefined) ?? 'doesNotStart'];
    },
  };
}

async function reviewed(given: Review, prove: boolean): Promise<Report> {
  const script = ({ brief }: Seat) => {
    const asked = block(brief, 'FINDINGS')?.split('\n');
    if (!asked)
      return replyText(
        given.cases.map(({ severity, preexisting }, index) => ({
          severity,
          preexisting,
          file: 'a.py',
          line: index + 1,
          claim: CLAIMS[index],
        })),
      );
    if (given.prover === 'times out') return TIMED_OUT;
    if (given.prover === 'rambles' || block(brief, 'ATTEMPTS')) return 'I would rather not.';
    const tests = asked.map((line) => {
      const { id, claim } = JSON.parse(line) as { id: string; claim: string };
      const index = CLAIMS.indexOf(claim);
      return {
        id,
        path: 't.py',
        content: 'x',
        control: given.cases[index]?.control ? [`${index}`, 'control'] : undefined,
        command: [`${index}`],
        patch: 'x',
      };
    });
    return JSON.stringify({ tests });
  };
  const proving = {
    sandbox: scriptedSandbox(given),
    change: { tree: 'head', base: 'base' } as Change,
    signal: undefined,
    onEvent: undefined,
  };
  return (await reviewInMemory(workspace, planOf(workspace, { prove }), script, { proving })).report;
}

const withoutProofs = ({ verdict, gaps, findings }: Report) => ({
  verdict,
  gaps,
  findings: new Map(findings.map(({ proof: _proof, ...finding }) => [finding.id, finding])),
});

test('a finding is reproduced exactly when its test fails twice, passes elsewhere, and needs its file', async () => {
  const results = new Set<string | undefined>();
  await fc.assert(
    fc.asyncProperty(review, async (given) => {
      for (const { claim, severity, proof } of (await reviewed(given, true)).findings) {
        const { head, control, base, patched, broken } = given.cases[CLAIMS.indexOf(claim)]!;
        results.add(proof?.result);
        expect(proof === undefined).toBe(severity === 'low');
        if (!proof) continue;
        const counts = given.prover === 'answers' && (broken === 'fails' || broken === 'lacksProgram');
        const showsFault =
          head.every((one) => one === 'fails') &&
          (control ?? 'passes') === 'passes' &&
          [base, patched].includes('passes');
        expect([proof.result === 'reproduced', proof.result === 'not_reproduced']).toEqual([
          counts && showsFault,
          counts && head[0] === 'passes',
        ]);
      }
    }),
    seeded(80),
  );
  expect(results.size).toBe(4);
});

test('proving changes no verdict, gap or finding, and a proof survives a merge with a review that has none', async () => {
  await fc.assert(
    fc.asyncProperty(review, async (given) => {
      const [plain, proved] = [await reviewed(given, false), await reviewed(given, true)];
      expect(withoutProofs(proved)).toEqual(withoutProofs(plain));
      const merged = combineReports([plain, proved].map((report) => ({ file: 'a.json', report })));
      expect(merged.findings).toEqual(proved.findings);
    }),
    seeded(20),
  );
});
