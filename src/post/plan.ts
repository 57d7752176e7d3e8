// Decides what a report adds to a pull request: new threads, and replies in old ones. This is a pure function, so a preview
// and a real post both use it.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding, Report } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import { hashOfLine } from '../findings/anchor.ts';
import { idsOf, partOf, unmerge } from '../findings/merge.ts';
import { claimKey, type LocatedFinding, offendingCode } from '../findings/to-finding.ts';
import type { Forge, ForgeReview, InlineComment, Post } from '../forge/forge.ts';
import { codeKey, isSameSpot } from '../known/accounts.ts';
import { isPrivateDismissal } from '../known/dismissals.ts';
import { recordReview } from '../known/record.ts';
import { groupBy } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { foldedAmong } from '../report/formats/folded.ts';
import { escapeMarkdown } from '../report/formats/markdown.ts';
import { writeBody } from './body.ts';
import { writeFinding } from './comment.ts';
import type { DiffFile } from './diff-lines.ts';
import { disarm } from './disarm.ts';
import { writeMarker } from './marker.ts';
import { type Records, threadsOf } from './records.ts';

/** `head` is the pull request's newest commit, and `diff` is undefined if the forge would not give it. */
export type PullRequestState = { records: Records; subject: string; head: string; diff: DiffFile[] | undefined };

export type Reply = { to: Post; body: string; resolves: boolean };

export type PlannedPost = {
  /** Undefined if no finding is new. */
  review?: ForgeReview;
  replies: Reply[];
  /** How many findings are new, and which of them wait for the next post, once these comments were refused. */
  count: number;
  leftOut(refused: InlineComment[]): string[];
};

/** The pull request's records once it has this report. A dismissal that only the user's ledger has changes none of them. */
export function recordsAfter(
  report: Report,
  { records, subject, head }: Omit<PullRequestState, 'diff'>,
): KnownFinding[] {
  const isCurrent = report.change?.head === head;
  const known = new Set(records.known.flatMap(({ finding }) => idsOf(finding)));
  const isKnown = (finding: Finding) => idsOf(finding).some((id) => known.has(id));
  // A report on an earlier commit still has what was fixed since, and must not open that again.
  const listed = {
    ...report,
    findings: report.findings.filter((finding) => isCurrent || !isKnown(finding)),
    set_aside: report.set_aside.filter(
      (one) => isCurrent && isKnown(one) && one.why !== 'uncited' && !isPrivateDismissal(one),
    ),
  };
  const listsAllAccounts = report.basis?.read_records === true && !report.set_aside.some(isPrivateDismissal);
  const after = recordReview(records.known, listed, { subject, track: listsAllAccounts, isCurrent });
  const decisions = new Map(
    records.known.flatMap(({ finding, decision }) => (decision ? [[finding.id, decision]] : [])),
  );
  return after.map((one) => (one.status === 'dismissed' ? { decision: decisions.get(one.finding.id), ...one } : one));
}

export function planPost(report: Report, forge: Forge, pull: PullRequestState): PlannedPost {
  const { records, head, diff = [] } = pull;
  const sequence = records.sequence + 1;
  const after = groupBy(recordsAfter(report, pull), ({ finding }) => finding.id);
  const markerFor = (id: string) => writeMarker({ sequence, known: after.get(id) ?? [] });
  const openById = groupBy(
    records.known.filter(({ status }) => status === 'open'),
    ({ finding }) => finding.id,
  );
  const openBefore = (finding: Finding) => idsOf(finding).flatMap((id) => openById.get(id) ?? []);

  const folded = foldedAmong(report.findings);
  const replies: Reply[] = [];
  const written = report.findings.flatMap((finding) => {
    const known = after.get(finding.id) ?? [];
    if (!known.some((one) => one.status === 'open' && !one.posted)) return [];
    const posted = openBefore(finding).flatMap((one) => unmerge(one.finding));
    const unposted =
      finding.carried && posted.length > 0
        ? []
        : unmerge(finding).filter((account) => !isPosted(account, posted, finding.id));
    if (unposted.length === 0) return [];
    const one = writeFinding(partOf(finding, unposted), { sequence, known }, diff, forge);
    // Another account of a line that has a thread goes in that thread.
    const thread = threadsOf(records, finding).at(-1);
    if (!thread || !unposted.every((account) => posted.some((old) => isSameLine(account, old))))
      return folded.has(finding) ? { ...one, inline: undefined, isFolded: true } : one;
    replies.push({ to: thread, body: `${one.text}\n\n${markerFor(finding.id)}`, resolves: false });
    return [];
  });
  const count = written.length + replies.length;
  // On GitLab, the findings in a review's body share one thread.
  const hasOpenFinding = ({ thread }: Post) =>
    [...records.versions].some(
      ([id, own]) =>
        own.some(({ post }) => post.thread === thread && post.kind !== 'inline') &&
        after.get(id)?.some(({ status }) => status === 'open'),
    );
  for (const closed of report.set_aside) {
    const { id, why, reason } = closed;
    const isClosed = (why === 'fixed' || why === 'refuted') && after.get(id)?.every(({ status }) => status !== 'open');
    if (!isClosed || openBefore(closed).length === 0) continue;
    const text = disarm(
      `${why === 'fixed' ? 'Fixed in' : 'Refuted at'} ${head}.\n\n${escapeMarkdown(clip(reason, 1000))}`,
    );
    const earlier = (thread: Post) => records.versions.get(id)?.findLast(({ post }) => post.thread === thread.thread);
    const threads = threadsOf(records, closed).filter(
      (thread) => earlier(thread)?.known.some(({ status }) => status === 'open') ?? true,
    );
    for (const to of threads) replies.push({ to, body: `${text}\n\n${markerFor(id)}`, resolves: !hasOpenFinding(to) });
  }

  const comments = written.flatMap(({ inline }) => inline ?? []).slice(0, forge.limits.inlineComments);
  const bodyWith = (refused: InlineComment[]) =>
    writeBody(
      written.filter(({ inline }) => !inline || !comments.includes(inline) || refused.includes(inline)),
      { sequence, reviewed: report.change?.head ?? head, head, limit: forge.limits.bodyLength },
    );
  return {
    review: written.length > 0 ? { comments, writeBody: (refused) => bodyWith(refused).text } : undefined,
    replies,
    count,
    leftOut: (refused) => bodyWith(refused).leftOut,
  };
}

/**
 * Likeness of words is not enough. An account was posted if its line was, with its claim or one that a model called the
 * same, rated no lower, and with its proof if it was reproduced.
 */
const isPosted = (account: LocatedFinding, posted: LocatedFinding[], id: string) =>
  posted.some(
    (old) =>
      isSameLine(account, old) &&
      atLeast(old.report.severity, account.report.severity) &&
      (old.proof?.result === 'reproduced' || account.proof?.result !== 'reproduced') &&
      (account.report.repeats === id ||
        claimKey(clip(old.report.claim, 300)) === claimKey(clip(account.report.claim, 300))),
  );

/** The function may have been edited or moved since, so a line that reads the same in a function of the same name counts. */
function isSameLine(account: LocatedFinding, old: LocatedFinding): boolean {
  const [now, before] = [account.report.anchor, old.report.anchor];
  const lineOf = ({ place }: LocatedFinding) =>
    place.excerpt ? hashOfLine(offendingCode({ ...place, reports: [] })) : '';
  if (before?.kind === 'line') return before.scope === lineOf(account);
  if (codeKey(account) === codeKey(old) || (now?.span && now.scope === before?.scope)) return isSameSpot(account, old);
  return now?.name === before?.name && lineOf(account) === lineOf(old);
}
