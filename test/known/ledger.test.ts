import { expect, test } from 'vitest';
import { pruned, updateSubject } from '../../src/known/ledger.ts';
import { recordReview } from '../../src/known/record.ts';
import { replyText } from '../support/in-memory.ts';
import { AFTER, BUG } from '../support/planted-bug.ts';
import { TrackedBranch } from '../support/tracked-branch.ts';

/** The statuses that the ledger still has after a hundred other branches were reviewed. */
function keptOf({ ledger }: TrackedBranch) {
  const others = Array.from({ length: 100 }, (_, index) => `branch ${index}`);
  const crowded = others.reduce((grown, name) => updateSubject(grown, name, {}), ledger);
  return pruned(crowded).known.map(({ status }) => status);
}

async function reviewed(track: boolean) {
  const branch = new TrackedBranch({}).commit({ 'users.py': AFTER });
  const report = await branch.review(() => replyText([BUG]), { track });
  return { branch, report, id: report.findings[0]?.id };
}

test('an old branch that was never tracked is forgotten, apart from its dismissals', async () => {
  const { branch, id } = await reviewed(false);
  expect(keptOf(branch)).toEqual([]);
  expect(keptOf(branch.dismiss(id))).toEqual(['dismissed']);
});

test('a tracked branch is never forgotten', async () => {
  expect(keptOf((await reviewed(true)).branch)).toEqual(['open']);
});

test('an open finding stays open when a persona repeats it without a citation', async () => {
  const { branch, report } = await reviewed(true);
  const set_aside = report.findings.map((finding) => ({ ...finding, why: 'uncited' as const, reason: 'no source' }));
  const review = { subject: branch.subject, track: true, isCurrent: true };
  const known = recordReview(branch.ledger.known, { ...report, findings: [], set_aside }, review);
  expect(known).toMatchObject([{ status: 'open' }]);
});
