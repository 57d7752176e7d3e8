// Finds the commit that the work on a branch is compared with: where it left `--base`, or else where it left the trunk.
import type { Repository } from '../git/repository.ts';
import { forkPoint, mergeBase, noCommonHistory, shortName, UNSHALLOW_HINT } from '../git/revisions.ts';
import { branchBelow, findTrunk } from '../git/trunk.ts';
import { UsageError } from '../platform/errors.ts';
import type { ResolvedTarget } from './change.ts';

export async function findBase(
  repository: Repository,
  head: string,
  baseFlag: string | undefined,
): Promise<Pick<ResolvedTarget, 'base' | 'baseIsOnTrunk' | 'branchBelow' | 'warnings'> & { baseName: string }> {
  if (baseFlag !== undefined)
    return { base: await forkPoint(repository, head, baseFlag), baseName: shortName(baseFlag), warnings: [] };
  const { commits, name = 'the trunk', otherUpstream } = await findTrunk(repository);
  if (commits.length === 0) {
    const hint = repository.shallow ? `; ${UNSHALLOW_HINT}` : '';
    throw new UsageError(`cannot find the trunk (the remote's HEAD, main or master); pass --base${hint}`);
  }
  const base = await mergeBase(repository, head, commits);
  if (!base) throw noCommonHistory(repository, 'the trunk');

  // That upstream is not simply used as the base, because a stranger's fork may have the change itself on its trunk.
  const later = otherUpstream && (await mergeBase(repository, head, [...commits, otherUpstream.commit]));
  const holdsOthersWork = otherUpstream && later !== base && later !== head;
  return {
    base,
    baseName: name,
    baseIsOnTrunk: true,
    branchBelow: await branchBelow(repository, base, head),
    warnings: holdsOthersWork ? [{ code: 'other_trunk', upstream: otherUpstream.name }] : [],
  };
}
