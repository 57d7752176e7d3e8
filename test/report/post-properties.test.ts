// Checks on generated pushes and reviews that posting, on each forge, loses no finding, repeats none, and calls nothing
// fixed that is still there.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import type { Forge } from '../../src/forge/forge.ts';
import { gitea } from '../../src/forge/gitea/gitea.ts';
import { github } from '../../src/forge/github/github.ts';
import { gitlab } from '../../src/forge/gitlab/gitlab.ts';
import { toOpenRecord } from '../../src/known/record.ts';
import { wholeDiff } from '../../src/plan/diff-text.ts';
import { chooseFindings } from '../../src/report/choose-findings.ts';
import { withDismissals } from '../../src/report/dismissed.ts';
import { numberLines } from '../../src/report/post/diff-lines.ts';
import { hasTrigger } from '../../src/report/post/disarm.ts';
import { readMarker } from '../../src/report/post/marker.ts';
import { type PullRequestState, planPost } from '../../src/report/post/prepare.ts';
import { lines } from '../support/fixtures.ts';
import { diffOf, planOf, replyText, reviewInMemory, TIMED_OUT, workspaceOf } from '../support/in-memory.ts';
import { seeded } from '../support/seeded.ts';

// Each fault has a line of its own. The first is unchanged but in the diff, and the last is outside it.
const FAULTS = { overflow: 9, deadlock: 10, injection: 30, leak: 50, race: 70 };
type Fault = keyof typeof FAULTS;
const EDITED: Fault[] = ['deadlock', 'injection', 'leak'];
const REASON = 'A private remark';

const codeWith = (edits: Record<number, string>) => lines(80, (n) => `value_${n} = ${edits[n] ?? 'old'}()`);
const BASE = { 'a.py': codeWith({}) };

const push = fc.record({
  raised: fc.subarray(Object.keys(FAULTS) as Fault[]),
  rewritten: fc.subarray(EDITED),
  linesAbove: fc.constantFrom(0, 2),
  fails: fc.constantFrom(false, false, false, true),
  dismissesFirst: fc.constantFrom(false, false, true),
  floor: fc.constantFrom(...SEVERITIES, 'low', 'low', 'low'),
  refusesInline: fc.constantFrom(false, false, true),
});
type Push = typeof push extends fc.Arbitrary<infer Value> ? Value : never;

async function reviewOf({ raised, rewritten, linesAbove, fails }: Push, head: string) {
  const edits = Object.fromEntries(
    EDITED.map((fault) => [FAULTS[fault], rewritten.includes(fault) ? 'mended' : 'new']),
  );
  const tree = { 'a.py': 'import x\n'.repeat(linesAbove) + codeWith(edits) };
  const findings = raised
    .filter((fault) => !rewritten.includes(fault))
    .map((claim) => ({
      severity: SEVERITIES[claim.length % 4],
      file: 'a.py',
      line: FAULTS[claim] + linesAbove,
      claim,
      evidence: `${claim}\n\`\`\`\n/${claim} @${claim}\n\`\`\``,
    }));
  const workspace = workspaceOf(tree, diffOf(BASE, tree));
  const { report } = await reviewInMemory(workspace, planOf(workspace), () =>
    fails ? TIMED_OUT : replyText(findings),
  );
  const patches = workspace.files.map((file) => ({ ...file, patch: wholeDiff(file).replace(/^[^@]*/, '') }));
  return {
    tree,
    diff: numberLines(patches),
    report: { ...report, change: report.change && { ...report.change, head } },
  };
}

/** Adds what would be posted to the pull request, and returns it. */
function post(report: Report, forge: Forge, pull: PullRequestState, refusesInline = false) {
  const planned = planPost(report, forge, pull);
  if (planned.kind === 'nothing_new') return { comments: [], texts: [] };
  const { review } = planned;
  const { comments } = review;
  const texts = refusesInline
    ? [review.writeBody(comments)]
    : [...comments.map(({ body }) => body), review.writeBody([])];
  pull.posts.push(...texts.map((body) => ({ body, url: pull.url })));
  return { comments, texts };
}

test.for(Object.entries({ github, gitlab, gitea }))('any pushes, dismissals and choices on %s', async ([, forge]) => {
  const seen = { inline: 0, fixed: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(push, { minLength: 1, maxLength: 4 }), async (pushes) => {
      const posts: PullRequestState['posts'] = [];
      // What a reader of the pull request takes to be open: each finding's claim, by its id.
      const open = new Map<string, string>();
      for (const [index, given] of pushes.entries()) {
        const { tree, diff, report: whole } = await reviewOf(given, `${index}`);
        const dismissed = whole.findings.slice(0, Number(given.dismissesFirst));
        const known = dismissed.map((one) => ({ ...toOpenRecord(one), status: 'dismissed' as const, reason: REASON }));
        const report = chooseFindings(withDismissals(whole, known), undefined, given.floor);
        const pull = { posts, hasPendingReview: false, url: 'a', head: `${index}`, diff };

        const { comments, texts } = post(report, forge, pull, given.refusesInline);
        for (const text of texts) {
          expect([hasTrigger(text), text.includes(REASON)]).toEqual([false, false]);
          const { findings = [], fixed = [] } = readMarker(text) ?? {};
          for (const id of fixed) {
            seen.fixed++;
            expect(given.fails).toBe(false);
            expect(whole.findings.map(({ claim }) => claim)).not.toContain(open.get(id));
            // The first fault lies next to the second, so the code around it changes with that one.
            const fault = open.get(id) === 'overflow' ? 'deadlock' : (open.get(id) as Fault);
            expect(
              pushes.slice(0, index).some((one) => one.rewritten.includes(fault) !== given.rewritten.includes(fault)),
            ).toBe(true);
            open.delete(id);
          }
          for (const { id, claim } of findings) {
            expect([...open.values()]).not.toContain(claim);
            expect(report.findings.map((one) => one.id)).toContain(id);
            open.set(id, claim);
          }
        }
        for (const { claim } of report.findings) expect([...open.values()]).toContain(claim);
        for (const { body, oldLine, newLine } of comments) {
          seen.inline++;
          const fault = readMarker(body)?.findings[0]?.claim as Fault;
          expect(tree['a.py'].split('\n')[(newLine ?? 0) - 1]).toContain(`value_${FAULTS[fault]} =`);
          expect(oldLine).toBe(EDITED.includes(fault) ? null : FAULTS[fault]);
        }
        expect(post(report, forge, pull).texts).toEqual([]);
      }
    }),
    seeded(60),
  );
  expect(Math.min(seen.inline, seen.fixed)).toBeGreaterThan(3);
});
