// Finds the commit whose files may configure a review: where the reviewed work leaves the trunk, or a pull request's base.
// If that base is another branch than the trunk, nobody may have accepted it yet, so the trunk's tip counts.

import type { Repository } from '../git/repository.ts';
import { isAncestor, mergeBase } from '../git/revisions.ts';
import { trunkForkPoint, trunkTip } from '../git/trunk.ts';
import { splitArgs } from '../platform/args.ts';
import type { ResolvedTarget } from './change.ts';

export type Trust = {
  /** Null if there is none, as outside git or for a repository's first commit. */
  commit: string | null;
  /** The paths that were touched since, by the change or by other commits that are not on the trunk, in lower case. */
  touchedPaths: Set<string>;
  /** Set if the checkout may hold work that is not on the trunk, and we cannot tell which paths that touches. */
  distrustsCheckout?: boolean;
};

export async function findTrustedCommit(target: ResolvedTarget, repository: Repository | undefined): Promise<Trust> {
  const { base, head, baseIsOnTrunk, pullRequest, diff } = target;
  const inChange = diff.entries.flatMap(({ path, oldPath }) => [path, oldPath]);
  if (target.trunk && target.isStacked)
    return { commit: target.trunk, touchedPaths: inLowerCase(inChange), distrustsCheckout: true };
  if (!repository) return { commit: base, touchedPaths: inLowerCase(inChange) };
  const pathsBetween = async (from: string | null | undefined, to: string | null) =>
    from && to && from !== to
      ? repository.git.list([...splitArgs('diff-tree -r -z --name-only --no-renames'), from, to])
      : [];

  // With `commit:`, `staged` or `--base`, earlier commits of the same branch lie between the trunk and the base.
  const commit = base && !baseIsOnTrunk ? ((await trunkForkPoint(repository, base)) ?? base) : base;
  // The config is read from the checkout, which may be on yet another branch of a stranger's.
  const checkout = head !== null && head !== repository.head ? repository.head : null;
  const checkoutLeftTrunk = checkout && ((await trunkForkPoint(repository, checkout)) ?? (pullRequest ? null : commit));
  return {
    commit,
    touchedPaths: inLowerCase([
      ...inChange,
      ...(await pathsBetween(commit, base)),
      ...(await pathsBetween(checkoutLeftTrunk, checkout)),
    ]),
  };
}

/** The trunk's tip, so that a merged rule reaches open branches. A local change that the tip holds some of gets the trusted commit. */
export async function commitWithGuidelines(
  target: ResolvedTarget,
  repository: Repository | undefined,
  { commit }: Trust,
) {
  const { base, head, trunk, pullRequest } = target;
  if (pullRequest) return trunk && trunk !== head ? trunk : commit;
  const [tip, end] = [repository && (await trunkTip(repository)), head ?? repository?.head];
  if (!repository || !tip || !base || !end || tip === commit) return commit;
  const shared = await mergeBase(repository, end, [tip]);
  return shared && (shared === base || (await isAncestor(repository, shared, base))) ? tip : commit;
}

const inLowerCase = (paths: string[]) => new Set(paths.map((path) => path.toLowerCase()));
