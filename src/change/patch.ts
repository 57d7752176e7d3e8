// Loads a patch as a target. It may come from `git diff`, `git format-patch` or `diff -u`. The snapshot is HEAD with the
// patch applied or, outside git, only the files that the patch touches.

import { digest } from '../platform/digest.ts';
import { UsageError } from '../platform/errors.ts';
import { staysInTree } from '../platform/files.ts';
import { groupBy, sum } from '../platform/lists.ts';
import { formatSize, MB } from '../platform/read-text.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import { applySections } from './apply-patch.ts';
import { binaryDiff } from './binary.ts';
import {
  type DiffSource,
  type FileDiff,
  type FileEntry,
  type ResolvedTarget,
  type Sources,
  withHunks,
} from './change.ts';
import { findFilteredFiles, withUnreadPaths } from './filtered.ts';
import { parseHunks } from './parse-diff.ts';
import { type PatchedFile, readPatch } from './patch-files.ts';

export async function loadPatch(text: string, sources: Sources, allowedFilters: string[]): Promise<ResolvedTarget> {
  if (Buffer.byteLength(text) > DIFF_LIMIT) {
    throw new UsageError(`the diff is over the limit of ${formatSize(DIFF_LIMIT)}`);
  }
  const { repository } = sources;
  const patched = readPatch(text);
  const inTree = patched.filter(({ path, oldPath, unread }) => !unread && staysInTree(path) && staysInTree(oldPath));
  const paths = inTree.map(({ path }) => path);
  const filtered = repository ? await findFilteredFiles(repository, paths, allowedFilters) : [];

  const applyPatch: ResolvedTarget['applyPatch'] = async (files) => {
    const byPath = new Map(files.map((file) => [file.path, file]));
    // Reviewers may want to read a file that is excluded from the diff, so that is patched too unless it is large.
    const toApply = inTree.filter(({ path, hunks }) => {
      const file = byPath.get(path);
      return file?.kind === 'excluded' ? hunks.length <= MB && !file.unread : !file?.unread || file.hunks.length > 0;
    });
    const overlay = await applySections(
      toApply.map((file) => toFileDiff(toEntry([file]), [file])),
      sources,
    );
    const unapplied = files.filter(({ path, hunks }) => !overlay.has(path) && hunks.length > 0).map(({ path }) => path);
    return { overlay, warnings: unapplied.length > 0 ? [{ code: 'patch_not_applied', paths: unapplied }] : [] };
  };
  const head = repository?.head ?? null;
  const diff = withUnreadPaths(patchSource(patched), new Map(filtered.map((path) => [path, 'filtered'])));
  return {
    diff,
    compared: head ? 'a patch against HEAD' : 'a patch',
    base: head,
    head: null,
    tree: head,
    applyPatch,
    warnings: [],
  };
}

/** Makes one entry of all the sections for a path. A series of commits has several, as has a file that became a link. */
export function patchSource(patched: PatchedFile[]): DiffSource {
  const sectionsOf = new Map(
    [...groupBy(patched, ({ path }) => path).values()].map((sections) => [toEntry(sections), sections]),
  );
  return {
    entries: [...sectionsOf.keys()],
    read: async (entries, maxBytes) =>
      entries.map((entry) =>
        entry.diffBytes.least > maxBytes
          ? withHunks({ ...entry, unread: 'over_budget' })
          : toFileDiff(entry, sectionsOf.get(entry) ?? []),
      ),
  };
}

function toEntry(sections: [PatchedFile, ...PatchedFile[]]): FileEntry {
  const [first] = sections;
  const last = sections.at(-1) ?? first;
  const bytes = sum(sections.map(({ hunks }) => hunks.length));
  return {
    path: first.path,
    oldPath: first.oldPath,
    status: last.status === 'deleted' ? 'deleted' : first.status === 'deleted' ? 'modified' : first.status,
    oldMode: first.oldMode,
    newMode: sections.findLast(({ newMode }) => newMode)?.newMode,
    contentId: digest(sections.flatMap(({ status, hunks }) => [status, hunks.trimEnd()])),
    size: 0,
    diffBytes: { least: bytes, most: bytes },
    unread: sections.find(({ unread }) => unread)?.unread,
  };
}

function toFileDiff(entry: FileEntry, sections: PatchedFile[]): FileDiff {
  const hunks = sections.flatMap((section) => parseHunks(section.hunks));
  if (!sections.some(({ binary }) => binary)) return withHunks(entry, hunks);
  const binary = binaryDiff(entry, false, 'not_in_patch');
  return hunks.length > 0 ? withHunks({ ...entry, unread: binary.unread }, hunks) : binary;
}
