// Resolves names to commits, and finds where a branch left the trunk.

import { UsageError } from '../platform/errors.ts';
import type { Repository } from './repository.ts';

const UNSHALLOW_HINT = 'this clone is shallow: run `git fetch --unshallow`, or check out with fetch-depth: 0';

export async function resolveCommit({ git, shallow }: Repository, revision: string): Promise<string> {
  const commit = await git.maybe(['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
  if (commit && /^\w+$/.test(commit)) return commit;
  throw new UsageError(
    `"${revision}" is not a commit here; ${shallow ? UNSHALLOW_HINT : 'check the name, or fetch it'}`,
  );
}

/** The first parent, or null for a root commit. */
export async function parentOf(repository: Repository, commit: string): Promise<string | null> {
  // The object itself names the parent even where a shallow clone hides it.
  const parent = /^tree \w+\nparent (\w+)/.exec(await repository.git(['cat-file', 'commit', commit]))?.[1];
  return parent ? resolveCommit(repository, parent) : null;
}

export const isAncestor = async ({ git }: Repository, commit: string, of: string) =>
  (await git.maybe(['merge-base', '--is-ancestor', commit, of])) !== undefined;

/** Undefined on a detached HEAD. */
export const currentBranch = ({ git }: Repository) => git.maybe(['symbolic-ref', '--short', '-q', 'HEAD']);

/** Where `head` left `base`, or without one the trunk. Of several trunks, the one it left last counts. */
export async function forkPoint(repository: Repository, head: string, base: string | undefined): Promise<string> {
  const trunks = base === undefined ? await findTrunks(repository) : [await resolveCommit(repository, base)];
  const point = await repository.git.maybe(['merge-base', head, ...trunks]);
  if (point) return point;
  throw new UsageError(
    `no history in common with ${base ?? 'the trunk'}; ${repository.shallow ? UNSHALLOW_HINT : 'pass another --base'}`,
  );
}

async function findTrunks({ git, shallow }: Repository): Promise<string[]> {
  const listed = await git([
    'for-each-ref',
    '--format=%(refname) %(objectname) %(symref) %(HEAD)',
    'refs/heads',
    'refs/remotes',
  ]);
  const refs = listed.split('\n').map((line) => {
    const [ref = '', commit = '', target = '', mark] = line.split(' ');
    return { ...splitRef(ref), commit, target, checkedOut: mark === '*' };
  });
  const remoteHeads = refs.filter(({ branch, target }) => branch === 'HEAD' && target);
  const remoteHead = remoteHeads.find(({ remote }) => remote === 'origin') ?? remoteHeads[0];

  for (const name of [...(remoteHead ? [splitRef(remoteHead.target).branch] : []), 'main', 'master']) {
    const named = refs.filter(({ branch }) => branch === name);
    // Someone's fork may have the change on its own trunk.
    const usual = named.filter(({ remote }) => [undefined, 'origin', 'upstream', remoteHead?.remote].includes(remote));
    const copies = usual.some(({ remote }) => remote) ? usual : named;
    // On the trunk itself, the change is what has not been pushed.
    const others = copies.filter(({ checkedOut }) => !checkedOut);
    if (copies.length > 0) return (others.length > 0 ? others : copies).map(({ commit }) => commit);
  }
  throw new UsageError(
    `cannot find the trunk (the remote's HEAD, main or master); pass --base${shallow ? `; ${UNSHALLOW_HINT}` : ''}`,
  );
}

function splitRef(ref: string) {
  const [, remote, branch = ''] = /^refs\/(?:heads|remotes\/([^/]+))\/(.*)$/.exec(ref) ?? [];
  return { remote, branch };
}

export const treeOf = ({ git }: Repository, commit: string) => git(['rev-parse', `${commit}^{tree}`]);
