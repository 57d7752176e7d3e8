// Finds the trunk of a repository, which is the branch that work is merged into: the remote's HEAD, main or master.
import { unique } from '../platform/lists.ts';
import type { Repository } from './repository.ts';
import { mergeBase } from './revisions.ts';

type Trunk = {
  /** The local and remote copies of the trunk. It is empty if there is none. */
  commits: string[];
  name?: string;
  /** Another branch on a remote that the current branch was started from, such as a second remote's trunk. */
  otherUpstream?: { name: string; commit: string };
};

export async function findTrunk({ git }: Repository): Promise<Trunk> {
  const format = '--format=%(refname) %(objectname) %(symref) %(upstream) %(HEAD)';
  const refs = (await git(['for-each-ref', format, 'refs/heads', 'refs/remotes'])).split('\n').map((line) => {
    const [ref = '', commit = '', target = '', upstream = '', mark] = line.split(' ');
    return { ...splitRef(ref), ref, commit, target, upstream, checkedOut: mark === '*' };
  });
  const remoteHeads = refs.filter(({ branch, target }) => branch === 'HEAD' && target);
  const remoteHead = remoteHeads.find(({ remote }) => remote === 'origin') ?? remoteHeads[0];
  const names = [...(remoteHead ? [splitRef(remoteHead.target).branch] : []), 'main', 'master'];
  const name = names.find((one) => refs.some(({ branch }) => branch === one));

  const named = refs.filter(({ branch }) => branch === name);
  // Someone's fork may have the change on its own trunk, so other remotes count only if the usual ones have no copy.
  const usual = named.filter(({ remote }) => [undefined, 'origin', 'upstream', remoteHead?.remote].includes(remote));
  const copies = usual.some(({ remote }) => remote) ? usual : named;
  // On the trunk itself, the change is what has not been pushed.
  const others = copies.filter(({ checkedOut }) => !checkedOut);

  const current = refs.find(({ checkedOut }) => checkedOut);
  const upstream = refs.find(({ ref, remote }) => remote && ref === current?.upstream);
  // An upstream with the branch's own name is just where the branch is pushed.
  const isOtherBase =
    upstream && !copies.includes(upstream) && (upstream.branch !== current?.branch || names.includes(upstream.branch));
  return {
    name,
    commits: (others.length > 0 ? others : copies).map(({ commit }) => commit),
    otherUpstream: isOtherBase ? { name: `${upstream.remote}/${upstream.branch}`, commit: upstream.commit } : undefined,
  };
}

/** Where a commit's history leaves the trunk, or undefined if that cannot be told. */
export async function trunkForkPoint(repository: Repository, commit: string): Promise<string | undefined> {
  const { commits } = await findTrunk(repository);
  return commits.length > 0 ? mergeBase(repository, commit, commits) : undefined;
}

/** The newest copy of the trunk. If two have diverged, it is the one with the later commit. */
export async function trunkTip(repository: Repository): Promise<string | undefined> {
  const [first, ...others] = unique((await findTrunk(repository)).commits);
  return first && others.length > 0
    ? repository.git(['rev-list', '--date-order', '-1', first, ...others, '--'])
    : first;
}

/** The nearest local branch whose tip lies between `base` and `head`. A branch that was merged in is not below this one. */
export async function branchBelow({ git }: Repository, base: string, head: string): Promise<string | undefined> {
  const format = '--format=%(objectname) %(refname:lstrip=2)';
  const listed = await git(['for-each-ref', format, `--merged=${head}`, `--no-merged=${base}`, 'refs/heads']);
  const tips = Array.from(listed.matchAll(/^(\w+) (?!adversarial-review\/)(.+)$/gm), ([, commit, name]) => ({
    commit,
    name,
  }));
  if (tips.every(({ commit }) => commit === head)) return undefined;
  const [, ...commits] = (await git(['rev-list', '--first-parent', head, `^${base}`, '--'])).split('\n');
  return commits.flatMap((commit) => tips.find((tip) => tip.commit === commit)?.name ?? [])[0];
}

function splitRef(ref: string) {
  const [, remote, branch = ''] = /^refs\/(?:heads|remotes\/([^/]+))\/(.*)$/.exec(ref) ?? [];
  return { remote, branch };
}
