// Reads the project's guidelines for reviewers. They come from the trusted commit only, so that a change cannot write the
// rules that it is judged by.

import { join, posix } from 'node:path';
import type { Warning } from '../../schemas/warning.ts';
import { readFilesAt } from '../git/blobs.ts';
import type { Git } from '../git/git.ts';
import { foldersAbove } from '../platform/files.ts';
import { byText, unique, uniqueBy } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import type { Guideline } from './change.ts';

const NAMES = ['REVIEW.md', 'AGENTS.md', 'CLAUDE.md'];

/** Without `configured`, these are the files of the usual names at the top and in the folders of the reviewed files. */
export async function readGuidelines(
  git: Git,
  trustedCommit: string | null,
  reviewedPaths: string[],
  configured: string[] | undefined,
): Promise<{ guidelines: Guideline[]; warnings: Warning[] }> {
  const folders = unique(reviewedPaths.flatMap(foldersAbove)).sort((a, b) => a.length - b.length || byText(a, b));
  const paths =
    configured?.map((path) => posix.normalize(path)) ??
    folders.flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found =
    trustedCommit && paths.length > 0 ? await readFilesAt(git, trustedCommit, paths) : new Map<string, Buffer>();
  const files = [...found].map(([path, bytes]) => ({ path, text: decode(bytes).replace(/\r\n?/g, '\n').trim() }));
  const missing = configured ? paths.filter((path) => !found.has(path)) : [];
  return {
    // CLAUDE.md is often a link to AGENTS.md, or a copy of it.
    guidelines: uniqueBy(
      files.filter(({ text }) => text),
      ({ text }) => text,
    ),
    warnings: missing.length > 0 ? [{ code: 'guidelines_missing', paths: missing }] : [],
  };
}
