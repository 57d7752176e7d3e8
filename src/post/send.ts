// Posts a report on its pull request: first the threads and replies, and last the summary. Each step can be repeated, so a
// post that breaks off halfway is finished by the next.

import type { Report } from '../../schemas/report.ts';
import type { InlineComment, PullRequestDetails } from '../forge/forge.ts';
import { pullRequestName } from '../forge/index.ts';
import type { OpenedPullRequest } from '../forge/open.ts';
import type { Context } from '../platform/context.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { groupBy } from '../platform/lists.ts';
import { maskAll } from '../platform/secrets.ts';
import { type DiffFile, numberLines } from './diff-lines.ts';
import { type PlannedPost, type PullRequestState, planPost } from './plan.ts';
import { type CountingPost, readCountingPosts } from './read-posts.ts';
import { type Records, readRecords } from './records.ts';
import { type Summary, writeSummary } from './summary.ts';

export async function fetchRecords({ address, pull }: Pick<OpenedPullRequest, 'address' | 'pull'>, context: Context) {
  const conversation = await readCountingPosts(pull, context);
  return { ...readRecords(conversation, pullRequestName(address)), hasPendingReview: conversation.hasPendingReview };
}

/** `diffError` says why no finding is inline, if the forge would not give its diff. */
export type PreparedPost = {
  opened: OpenedPullRequest;
  report: Report;
  state: PullRequestState;
  planned: PlannedPost;
  diffError?: string;
};

/** This only reads from the forge. */
export async function preparePost(given: Report, opened: OpenedPullRequest, records: Records): Promise<PreparedPost> {
  const { address, forge, pull } = opened;
  // Every string is masked before it is rendered, because Markdown's escapes would hide a secret from the scan.
  const report = maskAll(given);
  const { diff, diffError } = report.findings.some(({ carried }) => !carried) ? await readDiff(pull) : {};
  const state = { records, subject: pullRequestName(address), head: pull.head, diff };
  return { opened, report, state, planned: planPost(report, forge, state), diffError };
}

/** Undefined if the summary says it all already, or is of a newer commit than the report. */
export function summaryToWrite(
  { opened, report, state }: PreparedPost,
  records: Records,
  unposted: string[],
): Summary | undefined {
  const parts = partsOf(records);
  if (parts.has(1) && report.change?.head !== state.head) return undefined;
  const summary = writeSummary(report, { ...state, records }, unposted, opened.forge.limits.bodyLength);
  const isWritten = summary.parts.every((_, index) => {
    const { marker } = parts.get(index + 1)?.[0] ?? {};
    return marker?.version === 2 && marker.summary?.state === summary.state;
  });
  return isWritten ? undefined : summary;
}

type Sent = { url: string; changed: boolean; refused: InlineComment[]; unposted: string[] };

export async function sendPost(prepared: PreparedPost, context: Context): Promise<Sent> {
  const { opened, state, planned } = prepared;
  const { pull } = opened;
  const { refused = [] } = planned.review ? await pull.postReview(planned.review) : {};
  for (const { to, body, resolves } of planned.replies) {
    await pull.reply(to, body);
    // Resolving needs a right that a reviewer should not have to be given.
    if (resolves)
      await pull.resolve(to).catch((error: unknown) => context.log.line(`not resolved: ${messageOf(error)}`));
  }

  // Reading again gives the links to the new threads, and whatever another run has posted meanwhile.
  const hasPosted = planned.review !== undefined || planned.replies.length > 0;
  const records = hasPosted ? await fetchRecords(opened, context) : state.records;
  const unposted = planned.leftOut(refused);
  const summary = summaryToWrite(prepared, records, unposted);
  const parts = partsOf(records);
  let url = parts.get(1)?.[0].url ?? pull.url;
  const write = (index: number, text: string) => pull.comment(text, parts.get(index + 1)?.[0]);
  for (const [index, text] of summary?.parts.entries() ?? []) {
    const written = await write(index, text);
    if (index === 0) url = written;
  }
  const unused = [...parts].flatMap(([part, posts]) => posts.slice(summary && part > summary.parts.length ? 0 : 1));
  for (const post of [...(summary ? unused : []), ...repeatedThreads(records)])
    await pull.remove(post).catch((error: unknown) => context.log.line(`not removed: ${messageOf(error)}`));
  return { url, changed: hasPosted || summary !== undefined, refused, unposted };
}

/** Two runs at once can each start a summary. The older one is kept. */
export const partsOf = ({ summary }: Records) =>
  groupBy(summary, ({ marker }) => (marker?.version === 2 && marker.summary?.part) || 1);

/** Two runs at once can also each start a thread on one finding. The later is removed, if it is ours and says the same. */
function repeatedThreads({ versions }: Records): CountingPost[] {
  return [...versions.values()].flatMap((own) => {
    const textOf = ({ body }: CountingPost) => body.trimEnd().replace(/.*$/, '');
    const inline = own.filter(({ post, sequence }) => post.kind === 'inline' && sequence > 0);
    return [...groupBy(inline, ({ sequence, post }) => `${sequence} ${textOf(post)}`).values()]
      .flatMap(([, ...later]) => later)
      .filter(({ post, startsThread }) => post.isOwn && startsThread && !post.hasReplies)
      .map(({ post }) => post);
  });
}

/** A forge may refuse to make a very large diff. The findings can still go in the review's body. */
async function readDiff(pull: PullRequestDetails): Promise<{ diff?: DiffFile[]; diffError?: string }> {
  try {
    return { diff: numberLines(await pull.readDiff()) };
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    return { diffError: messageOf(error) };
  }
}
