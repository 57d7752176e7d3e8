import { readFile, realpath, stat } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { applyPatch, reversePatch, type StructuredPatch } from 'diff';
import { DIFF_LIMIT } from '../git/git.ts';
import { unique } from '../platform/lists.ts';
import { decode } from '../platform/read-text.ts';
import { some } from '../platform/text.ts';
import { type Change, type FileChange, type Source, sideOf } from './change.ts';
import { isCode } from './kinds.ts';
import { joinRepeats, withhold } from './parse-diff.ts';
import { readPatch } from './read-patch.ts';
import { ENCRYPTED, encrypted } from './uncommitted.ts';

/** A patch from `git diff`, `git format-patch` or `diff -u`, laid over HEAD or, outside git, over nothing. */
export async function patchChange(source: Source, text: string): Promise<Change> {
  const { repository, warnings } = source;
  const sections = readPatch(text, warnings);
  const inTree = sections.filter(({ path, oldPath }) => isPlain(path) && isPlain(oldPath));
  const paths = inTree.map(({ path }) => path);
  const secret = new Set(repository ? await encrypted(repository, paths) : []);
  const readable = inTree.filter(({ path }) => !secret.has(path));
  const overlay = await applyAll(source, readable);

  const files = withhold(joinRepeats(sections), [...secret], ENCRYPTED).map((file) =>
    file.binary && file.status !== 'deleted' && isCode(file.path)
      ? { ...file, withheld: 'the patch calls it binary; make it with `git diff --text`' }
      : file,
  );
  const unapplied = files.filter((file) => !overlay.has(file.path) && file.hunks.length > 0).map(({ path }) => path);
  if (unapplied.length > 0) {
    warnings.push(
      `the patch does not apply to ${some(unapplied)} here, so reviewers see those changes only in the diff`,
    );
  }
  const head = repository?.head ?? null;
  const before = (path: string) =>
    sections
      .filter((section) => section.path === path)
      .reduceRight<string | undefined>(
        (text, section) =>
          (text && section.status === 'modified' && applyPatch(text, reversePatch(patchOf(section)))) || undefined,
        overlay.get(path) ?? undefined,
      );
  return { files, base: head, head: null, tree: head, overlay, before };
}

const isPlain = (path: string) => !isAbsolute(path) && !/(^|\/)(\.\.?|\.git|)(\/|$)|\0/i.test(path);

/** The patched files. A patch can name any path, so one is read only if git tracks it and copied only if the patch fits. */
async function applyAll(
  { repository, repoDir, workspace }: Source,
  sections: FileChange[],
): Promise<Map<string, string | null>> {
  const tracked = repository && new Set(await repository.git.list(['ls-files', '-z']));
  const edited = new Set(
    repository?.head
      ? await repository.git.list(['diff-index', '--name-only', '-z', 'HEAD'], {
          env: (await repository.filters()).off,
        })
      : [],
  );
  const overlay = new Map<string, string | null>();
  const committed = async (path: string) => {
    if (!edited.has(path)) return undefined;
    const { stdout } = await workspace.git.attempt(['cat-file', 'blob', `${repository?.head}:${path}`]);
    return decode(stdout) || undefined;
  };
  const onDisk = async (path: string) =>
    tracked?.has(path) === false ? undefined : readPlainFile(join(repository?.root ?? repoDir, path));
  // The committed version comes first, so that unrelated uncommitted edits stay private.
  const versions = async (path: string) =>
    overlay.has(path) ? [overlay.get(path)] : [await committed(path), await onDisk(path)];

  for (const section of sections) {
    if (section.status === 'deleted') overlay.set(section.path, null);
    if (section.status === 'deleted' || section.binary) continue;
    const candidates =
      section.status === 'added'
        ? ['']
        : (await Promise.all(unique([section.oldPath, section.path]).map(versions))).flat();
    // Outside git, matching lines are the only sign that the file is the patch's business.
    const anchored =
      tracked || section.status === 'added' || sideOf(section.hunks, 'old').some(({ text }) => text.trim());
    const after = candidates.reduce<string | false>(
      (done, text) => (done === false && anchored && typeof text === 'string' ? patched(text, section) : done),
      false,
    );
    if (after === false) continue;
    if (section.status === 'renamed') overlay.set(section.oldPath, null);
    overlay.set(section.path, after);
  }
  return overlay;
}

const patchOf = ({ hunks }: FileChange): StructuredPatch => ({
  oldFileName: '',
  newFileName: '',
  oldHeader: '',
  newHeader: '',
  hunks,
});

/** The file may have the patch in it already, as after `git diff > patch`. */
function patched(text: string, section: FileChange): string | false {
  const [patch, { added, status }] = [patchOf(section), section];
  const already = () => applyPatch(text, reversePatch(patch)) !== false && text;
  // An addition at the end of a file would apply a second time, as would the reverse of a deletion there.
  if (added > 0 && status !== 'added' && already()) return text;
  const after = applyPatch(text, patch);
  return after === false ? already() : after;
}

async function readPlainFile(path: string): Promise<string | undefined> {
  if ((await realpath(path).catch(() => undefined)) !== path) return undefined;
  const stats = await stat(path);
  return stats.isFile() && stats.size <= DIFF_LIMIT ? decode(await readFile(path)) : undefined;
}
