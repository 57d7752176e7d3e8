// Loads the code of a saved review again, exactly as it was reviewed, so that a model can be asked about it.

import { dirname } from 'node:path';
import { formatPatch } from 'diff';
import type { SavedDiff } from '../../schemas/saved-review.ts';
import { findRepository } from '../git/repository.ts';
import { emptyTree } from '../git/revisions.ts';
import type { History } from '../history/open-history.ts';
import { readSavedDiff } from '../history/saved-reviews.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { loadRequest, type ReviewOptions, type ReviewRequest } from '../request.ts';
import { prepareWorkspace } from '../workspace/prepare.ts';
import type { Workspace } from '../workspace/workspace.ts';
import type { Listing, StoredFinding } from './find.ts';

export type ReopenedReview = { request: ReviewRequest; workspace: Workspace };

export function latestListing({ finding, listings: [latest] }: StoredFinding): Listing {
  if (latest) return latest;
  throw new UsageError(`no saved review has ${finding.id}, so its code is not at hand; review the change again`);
}

/** `options` choose the models and the limits. Secrets are masked whatever the config says. */
export async function reopenReview(
  listing: Listing,
  history: History,
  options: ReviewOptions,
  context: Context,
): Promise<ReopenedReview> {
  const { review, change } = listing;
  const repoDir =
    history.here.includes(review) || change?.pull_request ? history.folder : review.repository.replace(/\/\.git$/, '');
  const target = await targetOf(listing, repoDir, context);
  // The user has already let reviewers into this checkout.
  const all = { ...options, ...target, repoDir, secrets: 'mask', allowTrackerCheckout: true } as const;
  const request = { ...(await loadRequest(all, context, { limitTime: false })), preparedBy: Infinity };
  if (!('diff' in target) && request.change.digest !== change?.digest)
    throw gone(listing, `the ${review.target === 'staged' ? 'staged' : 'uncommitted'} work has changed`);
  const workspace = await prepareWorkspace(request);
  return { request, workspace };
}

async function targetOf(listing: Listing, repoDir: string, context: Context) {
  const { review, change } = listing;
  const { base = null, head, pull_request: address } = change ?? {};
  if (address && base && head) {
    const repo = review.target.startsWith('pr:') ? address.repo : undefined;
    return { target: review.target, repo, forge: address.forge, reported: { address, base, head } };
  }
  const repository = await findRepository(repoDir, context).catch(() => undefined);
  if (review.target.startsWith('diff:')) {
    const diff = await readSavedDiff(review);
    if (!diff || base !== (repository?.head ?? null)) throw gone(listing, 'its patch was applied to another commit');
    return { diff: patchOf(diff) };
  }
  for (const commit of [base, head].filter((one) => typeof one === 'string'))
    if ((await repository?.git.maybe(['cat-file', '-t', commit])) !== 'commit')
      throw gone(listing, `the repository no longer has commit ${commit.slice(0, 8)}`);
  if (!repository) throw gone(listing, `there is no repository at ${dirname(review.repository)}`);
  return head
    ? { target: `range:${base ?? emptyTree(repository.objectFormat)}..${head}` }
    : { target: review.target, base: base ?? undefined };
}

const gone = ({ review }: Listing, why: string) =>
  new UsageError(`the code of review ${review.id} is gone, because ${why}; review the change again`);

function patchOf({ files }: SavedDiff): string {
  const count = (lines: string[], marker: string) =>
    lines.filter((line) => [' ', marker].includes(line[0] ?? ' ')).length;
  return formatPatch(
    files
      .filter(({ hunks }) => hunks.length > 0)
      .map(({ path, oldPath, status, hunks }) => ({
        oldFileName: status === 'added' ? '/dev/null' : `a/${oldPath}`,
        newFileName: status === 'deleted' ? '/dev/null' : `b/${path}`,
        oldHeader: undefined,
        newHeader: undefined,
        hunks: hunks.map((hunk) => ({ ...hunk, oldLines: count(hunk.lines, '-'), newLines: count(hunk.lines, '+') })),
      })),
  );
}
