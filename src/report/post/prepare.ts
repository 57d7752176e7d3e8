// Works out all that `--post` would send, from a report and from what the pull request already has. It only reads from
// the forge, so a preview and a real post both start here.

import type { Report } from '../../../schemas/report.ts';
import type { Forge, ForgeReview, InlineComment, OwnPosts, PullRequestDetails } from '../../forge/forge.ts';
import type { PullRequestFlags } from '../../forge/index.ts';
import { openReported } from '../../forge/open.ts';
import type { Context } from '../../platform/context.ts';
import { digest } from '../../platform/digest.ts';
import { messageOf, UsageError } from '../../platform/errors.ts';
import { maskSecrets } from '../../platform/secrets.ts';
import { writeBody } from './body.ts';
import { writeFinding } from './comment.ts';
import { type DiffFile, numberLines } from './diff-lines.ts';
import { compareWithPosted } from './earlier.ts';
import { readMarker } from './marker.ts';

type NothingNew = { kind: 'nothing_new'; url: string };

type PlannedReview = {
  kind: 'review';
  review: ForgeReview;
  /** How many findings the review holds, leaves for the next post, and calls fixed, once these were refused. */
  count(refused: InlineComment[]): { findings: number; leftOut: number; fixed: number };
};

/** `diffError` says why no finding is inline, if the forge would not give its diff. */
export type PreparedPost = NothingNew | (PlannedReview & { pull: PullRequestDetails; diffError?: string });

export async function preparePost(
  report: Report,
  flags: PullRequestFlags,
  cwd: string,
  context: Context,
): Promise<PreparedPost> {
  const { pull_request: address, head } = report.change ?? {};
  if (!address || !head) throw new UsageError('--post needs a review of a pull request: --target pr:N');
  const { forge, pull } = await openReported(address, flags, cwd, context);
  // Only our own comments count, or anyone could paste a marker to keep a finding from being posted.
  const [ownPosts, { diff, diffError }] = await Promise.all([pull.readOwnPosts(), readDiff(pull)]);
  const planned = planPost(maskReport(report), forge, { ...ownPosts, url: pull.url, head: pull.head, diff });
  return planned.kind === 'review' ? { ...planned, pull, diffError } : planned;
}

/** A pull request as it is now. `diff` is undefined if the forge would not give it. */
export type PullRequestState = OwnPosts & { url: string; head: string; diff: DiffFile[] | undefined };

/** Decides what to post. It is a pure function. */
export function planPost(report: Report, forge: Forge, pull: PullRequestState): NothingNew | PlannedReview {
  const { posts, hasPendingReview, diff } = pull;
  const marked = posts.flatMap(({ body, url }) => {
    const marker = readMarker(body);
    return marker ? { ...marker, url } : [];
  });

  const comparison = compareWithPosted(report, marked, { head: pull.head, diff });
  const summary = digest([report.change?.head ?? '', report.verdict, `${report.complete}`]);
  const same = marked.findLast((marker) => marker.summary === summary);
  if (same && comparison.unposted.length + comparison.fixed.length === 0) return { kind: 'nothing_new', url: same.url };
  if (hasPendingReview) {
    throw new UsageError(`you have a pending review on ${pull.url}; submit or delete it, then post again`);
  }

  const written = comparison.unposted.map((finding) => writeFinding(finding, diff ?? [], forge));
  const comments = written.flatMap(({ inline }) => inline ?? []).slice(0, forge.limits.inlineComments);
  const bodyWith = (refused: InlineComment[]) => {
    const findings = written.filter(({ inline }) => !inline || !comments.includes(inline) || refused.includes(inline));
    return writeBody({ report, comparison, findings, head: pull.head, summary }, forge.limits.bodyLength);
  };
  return {
    kind: 'review',
    review: { comments, writeBody: (refused) => bodyWith(refused).text },
    count(refused) {
      const { leftOut, fixed } = bodyWith(refused);
      return { findings: written.length - leftOut, leftOut, fixed };
    },
  };
}

/** A forge may refuse to make a very large diff. The findings can still go in the review's body. */
async function readDiff(pull: PullRequestDetails) {
  try {
    return { diff: numberLines(await pull.readDiff()) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { diffError: messageOf(error) };
  }
}

/** Every string is masked before it is rendered, because Markdown's escapes would hide a secret from the scan. */
const maskReport = (report: Report) =>
  JSON.parse(JSON.stringify(report), (_key, value: unknown) =>
    typeof value === 'string' ? maskSecrets(value) : value,
  ) as Report;
