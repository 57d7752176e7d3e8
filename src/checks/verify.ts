// `--verify`: has a vendor that did not raise a finding try to refute it. A refuted finding is set aside.
import * as z from 'zod';
import { verifierVerdictSchema } from '../../schemas/reply.ts';
import type { Finding, SetAside } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import type { Locator } from '../findings/locate.ts';
import { byRank, fromAccounts, idsOf, partOf, takeId, unmerge } from '../findings/merge.ts';
import type { ReviewResult } from '../findings/read-seat-reply.ts';
import { verifierBrief } from '../plan/briefs/verify.ts';
import { groupBy } from '../platform/lists.ts';
import { type Answer, ask, type Question } from '../reviewers/ask.ts';
import { anyCase, anyText, entriesOf, objectsWith } from '../reviewers/reply-fields.ts';
import type { Reading } from '../reviewers/runner.ts';
import { available, type Reviewer } from '../reviewers/select.ts';
import type { Check } from './check.ts';
import { fitting } from './seating.ts';

const BATCH_SIZE = 10;

const givenVerdict = z.object({
  id: anyText(100),
  result: anyCase(verifierVerdictSchema.shape.result),
  reason: anyText(2000),
  file: anyText(2000),
  quote: anyText(2000),
});
type Verdict = z.infer<typeof givenVerdict>;

export const verify: Check = async ({ findings, setAside }, { plan, workspace, reviewed, results, runner }) => {
  const taken = new Set([...findings, ...setAside].flatMap(idsOf));
  const partsOf = new Map(
    findings
      .filter(({ severity, carried, verification }) => atLeast(severity, 'medium') && !(carried && verification))
      .map((finding) => [finding, splitByPlace(finding, taken)]),
  );
  const question: Question<Finding, Verdict> = {
    label: (batch) => `verifying batch ${batch}`,
    pick: verifierChooser(plan.reviewers, results),
    fits: fitting(BATCH_SIZE, plan.briefBytes / 2),
    brief: (batch) => verifierBrief(batch, workspace, plan.briefBytes),
    read: (text, batch) => readVerdicts(text, batch, reviewed.locator),
    warn: (unanswered) => ({ code: 'not_verified', ...unanswered }),
  };
  const { answers, warnings } = await ask(question, [...partsOf.values()].flat(), runner, plan.schedule.verify);
  const verifications = new Map([...answers].map(([part, answer]) => [part.id, toVerification(part, answer)]));

  const outcomes = findings.map((finding) => withVerdicts(finding, partsOf.get(finding) ?? [], verifications));
  return {
    findings: outcomes.flatMap(({ standing }) => standing ?? []).sort(byRank),
    setAside: [...setAside, ...outcomes.flatMap(({ refuted }) => refuted ?? [])],
    warnings,
  };
};

/**
 * Accounts that were merged may be about different lines, of which only one is innocent, so each line gets a verdict of its
 * own. Every part keeps the whole finding's vendors, which decide who may remove it.
 */
function splitByPlace(finding: Finding, taken: Set<string>): Finding[] {
  const places = groupBy(unmerge(finding), ({ report }) => JSON.stringify([report.file, report.line]));
  if (places.size === 1) return [finding];
  return [...places.values()].map((accounts, index) => ({
    ...fromAccounts(accounts),
    id: index === 0 ? finding.id : takeId(finding.id, taken),
    vendors: finding.vendors,
  }));
}

/** What is not refuted stands, and keeps the finding's id. */
function withVerdicts(
  finding: Finding,
  parts: Finding[],
  verifications: Map<string, Finding['verification']>,
): { standing?: Finding; refuted?: SetAside } {
  const verificationOf = ({ id }: Finding) => verifications.get(id);
  const refuted = parts.filter((part) => verificationOf(part)?.result === 'refuted');
  const others = parts.filter((part) => !refuted.includes(part));
  const mark = (one: Finding, among: Finding[]): Finding => {
    const given = among.flatMap((part) => verificationOf(part) ?? []);
    const verification = given.find(({ result }) => result === 'confirmed') ?? given[0];
    return verification ? { ...one, verification } : one;
  };
  const asRefuted = (one: Finding): SetAside => ({ ...one, why: 'refuted', reason: one.verification?.reason ?? '' });
  if (refuted.length === 0) return { standing: mark(finding, others) };
  if (others.length === 0) return { refuted: asRefuted(mark(finding, refuted)) };
  const { id } = parts.slice(1).find((part) => refuted.includes(part)) ?? parts[1] ?? finding;
  return {
    standing: mark(partOf(finding, others.flatMap(unmerge)), others),
    refuted: asRefuted(mark({ ...fromAccounts(refuted.flatMap(unmerge)), id }, refuted)),
  };
}

function toVerification(
  finding: Finding,
  { value: { result, reason, quote }, by, vendor }: Answer<Verdict>,
): Finding['verification'] {
  const independent = !finding.vendors.includes(vendor);
  if (result !== 'refuted') return { result, by, reason, independent };
  // A vendor may take back its own finding. It may not remove one that it shares with another vendor.
  return {
    result: independent || finding.vendors.length === 1 ? 'refuted' : 'disputed',
    by,
    reason,
    independent,
    quote,
  };
}

/** A refutation without a reason, or without a quote that is in the tree, counts as `uncertain`. */
function readVerdicts(text: string, batch: Finding[], locator: Locator): Reading<Map<Finding, Verdict>> {
  const given = entriesOf(objectsWith('verdicts', text), 'verdicts').flatMap(
    (entry) => givenVerdict.safeParse(entry).data ?? [],
  );
  const isUnfounded = ({ result, reason, quote, file }: Verdict) =>
    result === 'refuted' && !(/\p{L}/u.test(reason) && locator.findQuote(quote, file)?.side === 'new');
  const unfounded = new Set(given.filter(isUnfounded));
  const checked = given.map((verdict): Verdict => {
    const reason = `it called this refuted without both a reason and a distinctive quote from the tree. ${verdict.reason}`;
    return unfounded.has(verdict) ? { ...verdict, result: 'uncertain', reason: reason.trim() } : verdict;
  });
  const verdicts = batch.flatMap((finding) => {
    const own = checked.filter(({ id }) => id === finding.id);
    // A verifier that contradicts itself has not refuted the finding.
    const verdict = own.find(({ result }) => result !== 'refuted') ?? own[0];
    return verdict ? [[finding, verdict] as const] : [];
  });
  return {
    value: new Map(verdicts),
    error: given.length > 0 ? undefined : 'it holds no JSON object with a "verdicts" list',
    retryHint: unfounded.size > 0 ? 'a refutation needs a reason, and a quote copied exactly from the tree' : undefined,
  };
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
