// `--verify`: has a vendor that did not raise a finding try to refute it. A refuted finding is set aside.
import type * as z from 'zod';
import { verdictSchema } from '../../schemas/reply.ts';
import type { Finding, SetAside } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { ReviewResult } from '../findings/read-seat-reply.ts';
import { findingLines } from '../plan/briefs/finding-line.ts';
import { verifierBrief } from '../plan/briefs/verify.ts';
import { sizeInBrief } from '../plan/diff-text.ts';
import { groupBy } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { entriesOf, objectsWith } from '../reviewers/reply-fields.ts';
import type { Reading } from '../reviewers/runner.ts';
import { available, type Reviewer } from '../reviewers/select.ts';
import type { Check } from './check.ts';

const BATCH_SIZE = 10;

type Verdict = z.infer<typeof verdictSchema>;

export const verify: Check = async ({ findings, setAside }, { plan, workspace, results, runner }) => {
  const toVerify = findings.filter(({ severity }) => atLeast(severity, 'medium'));
  const seats = [...groupBy(toVerify, verifierChooser(plan.reviewers, results))].flatMap(([reviewer, assigned]) =>
    reviewer
      ? inBatches(assigned, plan.briefBytes / 2).map((batch, index) => ({
          reviewer,
          batch,
          access: 'read' as const,
          label: `verifying batch ${index + 1}`,
          ...verifierBrief(batch, workspace.files, plan.briefBytes),
        }))
      : [],
  );
  const checkResults = await runner.run(seats, { read: readVerdicts });

  const verifications = new Map<string, Finding['verification']>();
  const warnings: Warning[] = [];
  for (const { seat, status, reason, replies, vendor } of checkResults) {
    const reviewer = seat.reviewer.name;
    const verdicts = status === 'ok' ? (replies.at(-1) ?? []) : [];
    for (const { id, vendors } of seat.batch) {
      const verdict = verdicts.findLast((given) => given.id === id);
      if (!verdict) continue;
      const independent = !vendors.includes(vendor);
      verifications.set(id, { result: verdict.result, by: reviewer, reason: clip(verdict.reason, 2000), independent });
    }
    const count = seat.batch.filter(({ id }) => !verifications.has(id)).length;
    if (count > 0) warnings.push({ code: 'not_verified', reviewer, count, reason });
  }

  const marked = findings.map((finding) =>
    verifications.has(finding.id) ? { ...finding, verification: verifications.get(finding.id) } : finding,
  );
  const isRefuted = ({ verification }: Finding) => verification?.result === 'refuted';
  const refuted = marked
    .filter(isRefuted)
    .map((finding): SetAside => ({ ...finding, why: 'refuted', reason: finding.verification?.reason ?? '' }));
  return {
    findings: marked.filter((finding) => !isRefuted(finding)),
    setAside: [...setAside, ...refuted],
    checkResults,
    warnings,
  };
};

function readVerdicts(text: string): Reading<Verdict[]> {
  const value = entriesOf(objectsWith('verdicts', text), 'verdicts').flatMap(
    (entry) => verdictSchema.loose().safeParse(entry).data ?? [],
  );
  return { value, error: value.length > 0 ? undefined : 'it holds no JSON object with a "verdicts" list' };
}

/**
 * Returns a function that picks the verifier of a finding. It prefers a reviewer whose seats did not all fail, then one
 * of a vendor that did not raise the finding, then the one with the fewest batches so far.
 */
function verifierChooser(reviewers: Reviewer[], results: ReviewResult[]): (finding: Finding) => Reviewer | undefined {
  const candidates = available(reviewers).map((reviewer) => {
    const own = results.filter(({ seat }) => seat.reviewer === reviewer);
    const failing = own.length > 0 && own.every(({ status }) => status !== 'ok' && status !== 'skipped');
    return { reviewer, failing, vendor: own[0]?.vendor ?? reviewer.vendor, assigned: 0 };
  });
  type Candidate = (typeof candidates)[number];
  const fullBatches = ({ assigned }: Candidate) => Math.floor(assigned / BATCH_SIZE);
  return ({ vendors }) => {
    const rank = ({ failing, vendor }: Candidate) => 2 * Number(failing) + Number(vendors.includes(vendor));
    const [best] = candidates.toSorted((a, b) => rank(a) - rank(b) || fullBatches(a) - fullBatches(b));
    if (best) best.assigned++;
    return best?.reviewer;
  };
}

function inBatches(findings: Finding[], room: number): Finding[][] {
  const batches: Finding[][] = [];
  for (const finding of findings) {
    const last = batches.at(-1);
    if (last && last.length < BATCH_SIZE && sizeInBrief(findingLines([...last, finding])) <= room) last.push(finding);
    else batches.push([finding]);
  }
  return batches;
}
