// Reads the title and body of a change from the flags or from its pull request.

import type { Env } from '../platform/env.ts';
import { UsageError } from '../platform/errors.ts';
import { formatSize, KB } from '../platform/read-text.ts';
import type { Description, ResolvedTarget } from './change.ts';
import { readInputFile } from './input-file.ts';

export const DESCRIPTION_LIMIT = 256 * KB;

export type DescriptionOptions = { title?: string; body?: string; bodyFile?: string };

/** A pull request's own description outranks the flags. */
export async function readDescription(
  options: DescriptionOptions,
  { description: ofPullRequest, commitMessages = '' }: Pick<ResolvedTarget, 'description' | 'commitMessages'>,
  repositoryRoot: string,
  env: Env,
): Promise<Description> {
  const { bodyFile } = options;
  if (options.body !== undefined && bodyFile !== undefined)
    throw new UsageError('pass --body or --body-file, not both');
  const readBody = async () =>
    bodyFile === undefined
      ? (options.body ?? '')
      : readInputFile({ path: bodyFile, label: '--body-file', limit: DESCRIPTION_LIMIT }, repositoryRoot, env);
  const { title, body } = ofPullRequest ?? { title: options.title ?? '', body: await readBody() };
  if (Buffer.byteLength(title + body) > DESCRIPTION_LIMIT) {
    throw new UsageError(`the title and body are over the limit of ${formatSize(DESCRIPTION_LIMIT)}; shorten them`);
  }
  return { title: title.trim(), body: body.replace(/\r\n?/g, '\n').trim(), commits: commitMessages };
}
