// Applies a patch in memory, to get the files that reviewers see in the snapshot. A patch can name any path, so a file
// is read only if git tracks it, and is used only if the patch fits it.

import { readFile, realpath, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { applyPatch, reversePatch, type StructuredPatch } from 'diff';
import { filtersOff } from '../git/repository.ts';
import { splitArgs } from '../platform/args.ts';
import { unique } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import { type FileDiff, linesOnSide, type Sources } from './change.ts';

/** The new text of each file that the patch fits, or null for a file that it deletes. */
export async function applySections(sections: FileDiff[], sources: Sources): Promise<Map<string, string | null>> {
  const readVersions = await createFileReader(sources);
  const patched = new Map<string, string | null>();
  const versionsOf = async (path: string) => (patched.has(path) ? [patched.get(path)] : readVersions(path));

  for (const section of sections) {
    const { path, oldPath, status, hunks } = section;
    if (status === 'deleted') patched.set(path, null);
    if (status === 'deleted' || section.binary) continue;
    // Outside git, matching lines are the only sign that the patch is about this file and not just naming it.
    const hasOldLines = linesOnSide(hunks, 'old').some(({ text }) => text.trim());
    if (!sources.repository && status !== 'added' && !hasOldLines) continue;

    const versions = status === 'added' ? [''] : (await Promise.all(unique([oldPath, path]).map(versionsOf))).flat();
    const after = versions.map((text) => applySection(text, section)).find((text) => text !== undefined);
    if (after === undefined) continue;
    if (status === 'renamed') patched.set(oldPath, null);
    patched.set(path, after);
  }
  return patched;
}

/** Returns a function that gives the versions of a file that a patch may be meant for. */
async function createFileReader({ repository, folder, scratch }: Sources) {
  const tracked = repository && new Set(await repository.git.list(['ls-files', '-z']));
  const edited = new Set(
    repository?.head
      ? await repository.git.list(splitArgs('diff-index --name-only -z HEAD'), {
          env: await filtersOff(repository),
        })
      : [],
  );
  const readCommitted = async (path: string) =>
    decode((await scratch.git.raw(['cat-file', 'blob', `${repository?.head}:${path}`])).stdout) || undefined;
  // The committed version comes first, so that unrelated uncommitted edits stay private.
  return async (path: string) => [
    edited.has(path) ? await readCommitted(path) : undefined,
    tracked?.has(path) === false ? undefined : await readWithoutLinks(join(repository?.root ?? folder, path)),
  ];
}

/** The file may have the patch in it already, as it does after `git diff > patch`. It is then returned as it is. */
function applySection(text: string | null | undefined, section: FileDiff): string | undefined {
  if (typeof text !== 'string') return undefined;
  const patch = asPatch(section);
  const isApplied = () => applyPatch(text, reversePatch(patch)) !== false;
  // An addition at the end of a file would apply a second time, so it is checked first.
  if (section.added > 0 && section.status !== 'added' && isApplied()) return text;
  const after = applyPatch(text, patch);
  if (after !== false) return after;
  return isApplied() ? text : undefined;
}

const asPatch = ({ hunks }: FileDiff): StructuredPatch => ({
  oldFileName: '',
  newFileName: '',
  oldHeader: '',
  newHeader: '',
  hunks,
});

/** Follows no link, at any level of the path. */
async function readWithoutLinks(path: string): Promise<string | undefined> {
  if ((await realpath(path).catch(() => undefined)) !== path) return undefined;
  const stats = await stat(path);
  return stats.isFile() && stats.size <= DIFF_LIMIT ? decode(await readFile(path)) : undefined;
}
