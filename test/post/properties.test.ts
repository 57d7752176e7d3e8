// Checks on generated pushes and reviews that posting, on each forge, loses no finding, repeats none, and calls nothing
// fixed that is still there.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import type { Report } from '../../schemas/report.ts';
import { SEVERITIES } from '../../schemas/severity.ts';
import { gitea } from '../../src/forge/gitea/gitea.ts';
import { github } from '../../src/forge/github/github.ts';
import { gitlab } from '../../src/forge/gitlab/gitlab.ts';
import { toOpenRecord } from '../../src/known/record.ts';
import { hasTrigger } from '../../src/post/disarm.ts';
import { readMarker } from '../../src/post/marker.ts';
import { keepFindings } from '../../src/report/choose-findings.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { rulingOnAll } from '../support/fix.ts';
import { lines } from '../support/fixtures.ts';
import { TIMED_OUT } from '../support/in-memory.ts';
import { PullRequestInMemory } from '../support/pull-request.ts';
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
  ruling: fc.constantFrom('fixed', 'fixed', 'still_open', 'none'),
  fails: fc.constantFrom(false, false, false, true),
  dismissesFirst: fc.constantFrom(false, false, true),
  floor: fc.constantFrom(...SEVERITIES, 'low', 'low', 'low'),
  deletesSummary: fc.constantFrom(false, false, true),
  refusesInline: fc.constantFrom(false, false, true),
});
type Push = typeof push extends fc.Arbitrary<infer Value> ? Value : never;

function treeOf({ rewritten, linesAbove }: Push) {
  const edits = Object.fromEntries(
    EDITED.map((fault) => [FAULTS[fault], rewritten.includes(fault) ? 'mended' : 'new']),
  );
  return { 'a.py': 'import x\n'.repeat(linesAbove) + codeWith(edits) };
}

const findingsOf = ({ raised, rewritten, linesAbove }: Push) =>
  raised
    .filter((fault) => !rewritten.includes(fault))
    .map((claim) => ({
      severity: SEVERITIES[claim.length % 4],
      file: 'a.py',
      line: FAULTS[claim] + linesAbove,
      claim,
      evidence: `${claim}\n\`\`\`\n/${claim} @${claim}\n\`\`\``,
    }));

const openClaims = async (pull: PullRequestInMemory) =>
  (await pull.records()).known.filter(({ status }) => status === 'open').map(({ finding }) => finding.claim);

test.for(Object.entries({ github, gitlab, gitea }))('any pushes, dismissals and choices on %s', async ([, forge]) => {
  const seen = { inline: 0, fixed: 0 };
  await fc.assert(
    fc.asyncProperty(fc.array(push, { minLength: 1, maxLength: 4 }), async (pushes) => {
      const pull = new PullRequestInMemory(BASE, forge);
      for (const [index, given] of pushes.entries()) {
        const [tree, raised] = [treeOf(given), findingsOf(given)];
        pull.push(tree).refusesInline = given.refusesInline;
        if (given.deletesSummary) pull.posts = pull.posts.filter(({ kind }) => kind !== 'comment');
        const script = (seat: Seat) => (given.fails ? TIMED_OUT : (rulingOnAll(seat, given.ruling, raised).text ?? ''));
        const dismissed = given.dismissesFirst ? (await pull.review(script, { full: true })).findings.slice(0, 1) : [];
        const known = dismissed.map((one) => ({ ...toOpenRecord(one), status: 'dismissed' as const, reason: REASON }));
        const review = await pull.review(script, { known, full: true });
        const choose = (whole: Report) => keepFindings(whole, undefined, given.floor);

        const [before, oldThreads] = [await openClaims(pull), pull.threads.length];
        const report = await pull.post(review, 'bot', choose);
        const open = await openClaims(pull);
        for (const { claim } of choose(report).findings) expect(open).toContain(claim);
        for (const claim of before.filter((one) => !open.includes(one))) {
          seen.fixed++;
          expect([given.fails, given.ruling, raised.some((one) => one.claim === claim)]).toEqual([
            false,
            'fixed',
            false,
          ]);
          expect(pushes.slice(0, index).some((one) => treeOf(one)['a.py'] !== tree['a.py'])).toBe(true);
        }
        for (const { place } of pull.threads.slice(oldThreads)) {
          seen.inline++;
          const fault = Object.keys(FAULTS).find((one) => place?.body.includes(one)) as Fault;
          expect(before).not.toContain(fault);
          expect(tree['a.py'].split('\n')[(place?.newLine ?? 0) - 1]).toContain(`value_${FAULTS[fault]} =`);
          expect(place?.oldLine).toBe(EDITED.includes(fault) ? null : FAULTS[fault]);
        }
        for (const { body } of pull.posts) {
          const text = body.replace(/^Anyone with write access.*/m, '');
          expect([hasTrigger(text), JSON.stringify([text, readMarker(body)]).includes(REASON)]).toEqual([false, false]);
        }
        const posts = structuredClone(pull.posts);
        await pull.post(review, 'bot', choose);
        expect(pull.posts).toEqual(posts);
      }
    }),
    seeded(30),
  );
  expect(Math.min(seen.inline, seen.fixed)).toBeGreaterThan(1);
});
