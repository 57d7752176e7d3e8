// What the `findings` commands share: the ledger of the branch or pull request that the flags name, and what is posted there.

import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import { unmerge } from '../findings/merge.ts';
import { isPullRequestTarget, type PullRequestFlags } from '../forge/index.ts';
import { dismissalOf, dismissalsIn } from '../known/dismissals.ts';
import { replaceWithPosted } from '../known/ledger.ts';
import type { Context } from '../platform/context.ts';
import { openLedger } from './ledger-file.ts';
import type { History } from './open-history.ts';

export type SubjectFlags = PullRequestFlags & { repoDir?: string };

export type OpenedSubject = Awaited<ReturnType<typeof openSubject>>;

export async function openSubject(history: History, flags: PullRequestFlags, context: Context) {
  if (!isPullRequestTarget(flags.target ?? '')) return { file: history.file, history };
  const [{ openTarget }, { fetchRecords }] = await Promise.all([import('../forge/open.ts'), import('../post/send.ts')]);
  const opened = await openTarget(flags, history.folder, context);
  const file = await openLedger(context.env, { ...history, pullRequest: opened.address });
  return { file, history, pullRequest: { opened, readRecords: () => fetchRecords(opened, context) } };
}

/** An open record that the user has dismissed for themselves is shown as dismissed. */
export function withPosted(ledger: Ledger, subject: string, records: KnownFinding[]): Ledger {
  const { own, posted } = replaceWithPosted(ledger.known, subject, records);
  const dismissals = dismissalsIn(own);
  const shown = posted.flatMap((one) => {
    const covering = unmerge(one.finding).map((account) => dismissalOf(account, dismissals));
    const [dismissal] = covering;
    if (one.status !== 'open' || !dismissal || !covering.every(Boolean)) return one;
    return dismissal.subject === subject ? [] : { ...one, status: dismissal.status, reason: dismissal.reason };
  });
  return { ...ledger, known: [...own, ...shown] };
}
