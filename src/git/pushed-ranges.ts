// Works out which commits a push sends, from the lines that git gives a pre-push hook.

import { UsageError } from '../platform/errors.ts';
import { uniqueBy } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import type { Repository } from './repository.ts';
import { emptyTree, mergeBase } from './revisions.ts';

type PushedRange = { ref: string; base: string; head: string };

// What is on the project's trunk is not the user's work, even if the fork that they push to lacks it.
const TRUNKS = ['origin', 'upstream'].flatMap((remote) =>
  ['HEAD', 'main', 'master'].map((branch) => `refs/remotes/${remote}/${branch}`),
);

/** A ref that sends no new commit has no range. That covers a deletion, and a tag on a commit that the remote has. */
export async function findPushedRanges(
  repository: Repository,
  remote: string,
  updates: string,
): Promise<PushedRange[]> {
  const { git, objectFormat } = repository;
  const ranges: PushedRange[] = [];
  for (const line of updates.split('\n').filter((one) => one.trim())) {
    const [, localId, ref = '', remoteId = ''] = / ([0-9a-f]{40,64}) (\S+) ([0-9a-f]{40,64})\s*$/.exec(line) ?? [];
    if (!localId) throw new UsageError(`this is not a line that git gives a pre-push hook: ${clip(line, 100)}`);
    const head = await git.maybe(['rev-parse', '--verify', '--quiet', `${localId}^{commit}`]);
    if (!head || ref.startsWith('refs/notes/')) continue;

    const known = [remoteId, `--remotes=${remote}`, ...TRUNKS];
    const commits = await git(['rev-list', '--ignore-missing', '--boundary', head, '--not', ...known, '--']);
    if (!commits) continue;
    // Git marks the commits that the new ones were built on with a dash.
    const starts = commits.split('\n').flatMap((commit) => (commit.startsWith('-') ? commit.slice(1) : []));
    const base = starts.length > 0 ? await mergeBase(repository, head, starts) : undefined;
    ranges.push({ ref, base: base ?? emptyTree(objectFormat), head });
  }
  return uniqueBy(ranges, ({ base, head }) => `${base}..${head}`);
}
