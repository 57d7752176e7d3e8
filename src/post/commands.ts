// Applies the `/dismiss` and `/reopen` replies on a pull request to its records. A dismissal counts only while its reply is
// there, and is about the code that the finding had when the reply was written.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Warning } from '../../schemas/warning.ts';
import { idsOf } from '../findings/merge.ts';
import { dismissalsIn, isCoveredBy } from '../known/dismissals.ts';
import { groupBy } from '../platform/lists.ts';
import { clip, oneLine } from '../platform/text.ts';
import type { CountingPost } from './read-posts.ts';
import type { Version } from './versions.ts';

/** `id` is the finding's id at the time. */
type Dismissal = { id: string; post: CountingPost; reason: string };

export function applyCommands(current: Version[], versions: Map<string, Version[]>, posts: CountingPost[]) {
  const warnings: Warning[] = [];
  const byThread = groupBy([...versions.values()].flat(), ({ post }) => post.thread);
  const currentId = new Map(
    current.flatMap(({ id, known }) => known.flatMap(({ finding }) => idsOf(finding)).map((one) => [one, id])),
  );
  const dismissals = new Map<string | undefined, Dismissal[]>();
  for (const post of posts) {
    if (!post.command) continue;
    const { name, rest } = post.command;
    const [, start = '', afterId = ''] = /^`?([0-9a-f]{4,12})`?(?:[\s:,]+|$)([^]*)/i.exec(rest) ?? [];
    const inThread = post.thread === undefined ? [] : openInThread(byThread.get(post.thread) ?? [], post, posts);
    // In a thread, a reason that starts like an id, such as "added a check", is about the thread's finding.
    const among = inThread.length > 0 && start.length < 12 ? inThread : [...versions.keys()];
    const named = start ? among.filter((id) => id.startsWith(start.toLowerCase())) : [];
    // A mistyped id, or the start of another finding's, must not be taken for a reason to dismiss the thread's own.
    const isId =
      start.length === 12 || (start !== '' && [...versions.keys()].some((id) => id.startsWith(start.toLowerCase())));
    const [id, another] = isId ? named : inThread;
    const reason = clip(oneLine(named.length > 0 ? afterId : rest), 500);
    const problem =
      id === undefined || another !== undefined
        ? `it does not say which finding it is about; write /${name} ID`
        : name === 'dismiss' && !reason && 'it gives no reason';
    if (id === undefined || problem)
      warnings.push({ code: 'command_ignored', by: post.author.name, reason: problem || '' });
    else
      dismissals.set(
        currentId.get(id),
        name === 'reopen' ? [] : [...(dismissals.get(currentId.get(id)) ?? []), { id, post, reason }],
      );
  }
  return {
    known: current.flatMap((version) => withDismissals(version, dismissals.get(version.id) ?? [], versions)),
    warnings,
  };
}

/** A thread can have several findings, on Gitea and GitLab. Only what was posted before the reply decides which it can mean. */
function openInThread(inThread: Version[], reply: CountingPost, posts: CountingPost[]): string[] {
  const before = inThread.filter(
    ({ post }) => posts.indexOf(post) < posts.indexOf(reply) && !(post.marker?.version === 2 && post.marker.summary),
  );
  return [...groupBy(before, ({ id }) => id)]
    .filter(([, own]) => own.at(-1)?.known.some(({ status }) => status === 'open'))
    .map(([id]) => id);
}

function withDismissals(
  { known, post: latest }: Version,
  dismissals: Dismissal[],
  versions: Map<string, Version[]>,
): KnownFinding[] {
  const decided = (one: KnownFinding, { post, reason }: Dismissal): KnownFinding => ({
    ...one,
    status: 'dismissed',
    reason,
    decision: { post: post.id, by: post.author.name },
  });
  let records = known.filter(({ status }) => status !== 'dismissed');
  const dismissed: KnownFinding[] = [];
  for (const one of known.filter(({ status }) => status === 'dismissed')) {
    const dismissal = dismissals.find(({ post }) => post.id === one.decision?.post);
    if (dismissal) dismissed.push(decided(one, dismissal));
    else if (records.length === 0) records = [{ ...one, status: 'open', reason: '', decision: undefined }];
  }
  for (const dismissal of dismissals.filter(
    ({ post }) => !dismissed.some(({ decision }) => decision?.post === post.id),
  )) {
    const isBefore = (post: CountingPost) => post.updated <= dismissal.post.created;
    const seen = isBefore(latest) ? records : versions.get(dismissal.id)?.findLast(({ post }) => isBefore(post))?.known;
    const open = seen?.find(({ status }) => status === 'open');
    if (!open) continue;
    dismissed.push(decided(open, dismissal));
    const accounts = dismissalsIn(dismissed.slice(-1));
    records = records.filter(({ status, finding }) => status !== 'open' || !isCoveredBy(finding, accounts));
  }
  return [...dismissed, ...records];
}
