// `findings dismiss --share` and `findings reopen --share`: writes the reply that a person could write on the forge.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { OpenedPullRequest } from '../forge/open.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { printableLine } from '../platform/text.ts';
import { AUTHOR_MAY_NOT, mayAuthorDismiss } from './read-posts.ts';
import { type Records, threadsOf } from './records.ts';

/** With a `reason` the findings are dismissed, and without one they are reopened. A reply that would not count is refused. */
export async function shareDecision(
  chosen: KnownFinding[],
  reason: string | undefined,
  { forge, pull }: OpenedPullRequest,
  records: Records & { hasPendingReview: boolean },
  context: Context,
): Promise<void> {
  const me = await pull.readOwnAccount();
  if ((await pull.accessOf(me)) !== 'write')
    throw new UsageError(
      `--share needs write access, which ${me.name} does not have; leave it out to decide for yourself alone`,
    );
  if (reason !== undefined && me.id === pull.author.id && !(await mayAuthorDismiss(pull, context)))
    throw new UsageError(`${AUTHOR_MAY_NOT}; ask someone else with write access`);
  if (records.hasPendingReview)
    throw new UsageError(`you have a pending review on ${pull.url}; submit or delete it first`);

  for (const { finding } of chosen) {
    // The id is given in a thread too, because on Gitea and GitLab one can have several findings.
    const body =
      reason === undefined
        ? `${forge.reopenCommand ?? '/reopen'} ${finding.id}`
        : `/dismiss ${finding.id} ${maskSecrets(printableLine(reason))}`;
    const thread = threadsOf(records, finding).at(-1);
    await (thread ? pull.reply(thread, body) : pull.comment(body));
  }
}
