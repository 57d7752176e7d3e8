// Loads a patch as a target. It may come from `git diff`, `git format-patch` or `diff -u`. The snapshot is HEAD with the
// patch applied or, outside git, only the files that the patch touches.

import { isAbsolute } from 'node:path';
import { UsageError } from '../platform/errors.ts';
import { formatSize } from '../platform/read-text.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import { applySections, undoSections } from './apply-patch.ts';
import type { FileDiff, ResolvedTarget, Sources } from './change.ts';
import { findEncryptedFiles, withholdEncrypted } from './encrypted.ts';
import { isCode } from './kinds.ts';
import { joinSections } from './parse-diff.ts';
import { readPatch } from './read-patch.ts';

export async function loadPatch(text: string, sources: Sources): Promise<ResolvedTarget> {
  if (Buffer.byteLength(text) > DIFF_LIMIT) {
    throw new UsageError(`the diff is over the limit of ${formatSize(DIFF_LIMIT)}`);
  }
  const { repository } = sources;
  const { sections, warnings } = readPatch(text);
  const inTree = sections.filter(({ path, oldPath }) => staysInTree(path) && staysInTree(oldPath));
  const paths = inTree.map(({ path }) => path);
  const encrypted = new Set(repository ? await findEncryptedFiles(repository, paths) : []);
  const overlay = await applySections(
    inTree.filter(({ path }) => !encrypted.has(path)),
    sources,
  );

  const files = withholdEncrypted(joinSections(sections), [...encrypted]).map(
    (file): FileDiff =>
      file.binary && file.status !== 'deleted' && isCode(file.path) ? { ...file, withheld: 'binary_in_patch' } : file,
  );
  const unapplied = files.filter((file) => !overlay.has(file.path) && file.hunks.length > 0).map(({ path }) => path);
  const head = repository?.head ?? null;
  return {
    files,
    base: head,
    head: null,
    tree: head,
    overlay,
    readOldFile: (path) =>
      undoSections(
        overlay.get(path) ?? undefined,
        sections.filter((section) => section.path === path),
      ),
    warnings: unapplied.length > 0 ? [...warnings, { code: 'patch_not_applied', paths: unapplied }] : warnings,
  };
}

const staysInTree = (path: string) => !isAbsolute(path) && !/(^|\/)(\.\.?|\.git|)(\/|$)|\0/i.test(path);
