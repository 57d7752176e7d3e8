import { DIFF_LIMIT } from '../git/git.ts';
import type { ReviewOptions } from '../options.ts';
import { UsageError } from '../platform/errors.ts';
import { KB, size } from '../platform/read-text.ts';
import type { Change, Source } from './change.ts';
import { readInputFile } from './input-file.ts';
import { branchChange, commitChange, rangeChange, uncommittedChange } from './local.ts';
import { patchChange } from './patch.ts';
import { pullAddress, pullRequestChange } from './pull-request.ts';

export const DESCRIPTION_LIMIT = 256 * KB;

export const targetOf = ({ target, diff }: ReviewOptions) => target ?? (diff === undefined ? 'branch' : 'diff:-');

export async function resolveChange(options: ReviewOptions, source: Source): Promise<Change> {
  const target = targetOf(options);
  if ((target === 'diff:-') !== (options.diff !== undefined))
    throw new UsageError('give either `diff` with the text of a patch, or a `target` other than diff:-, but not both');
  const pull = pullAddress(target, options.repo);
  if (pull) return pullRequestChange(source, pull);

  // Only now: what a shallow or blobless clone lends would pass for complete, and a fetch would leave it out.
  await source.workspace.borrowObjects(source.repository);
  if (options.diff !== undefined) {
    if (Buffer.byteLength(options.diff) > DIFF_LIMIT)
      throw new UsageError(`the diff is over the limit of ${size(DIFF_LIMIT)}`);
    return patchChange(source, options.diff);
  }
  if (target === 'branch') return branchChange(source, options.base);
  if (target === 'worktree' || target === 'staged') return uncommittedChange(source, target, options.base);
  const [, kind, rest = ''] = /^(\w+):(.+)$/s.exec(target) ?? [];
  const range = /^(.*?)\.{2,3}(.*)$/.exec(rest);
  if (kind === 'commit') return commitChange(source, rest);
  if (kind === 'range' && range) return rangeChange(source, range[1] ?? '', range[2] ?? '');
  if (kind === 'diff') return patchChange(source, await readInputFile(rest, rootOf(source), DIFF_LIMIT, 'the patch'));
  throw new UsageError(
    `unknown target "${target}"; use branch, worktree, staged, commit:REV, range:A..B, diff:PATH, diff:-, pr:N or a pull request's URL`,
  );
}

export type Description = { title: string; body: string };

/** A pull request brings its own. */
export async function describe(options: ReviewOptions, source: Source, { pull }: Change): Promise<Description> {
  if (options.body !== undefined && options.bodyFile !== undefined)
    throw new UsageError('pass --body or --body-file, not both');
  const { title = '', bodyFile } = options;
  const read = async () =>
    bodyFile === undefined
      ? (options.body ?? '')
      : readInputFile(bodyFile, rootOf(source), DESCRIPTION_LIMIT, '--body-file');
  const given = pull ?? { title, body: await read() };
  if (Buffer.byteLength(given.title + given.body) > DESCRIPTION_LIMIT) {
    throw new UsageError(`the title and body are over the limit of ${size(DESCRIPTION_LIMIT)}; shorten them`);
  }
  return { title: given.title.trim(), body: given.body.replace(/\r\n?/g, '\n').trim() };
}

const rootOf = ({ repository, repoDir }: Source) => repository?.root ?? repoDir;
