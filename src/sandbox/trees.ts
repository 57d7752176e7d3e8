// Makes the versions of the code that the sandbox runs. Each is a git tree in the scratch repository, so an untrusted path
// or patch only ever changes an index, and is never used as a path on the host.

import { chmod, mkdtemp, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { MODE } from '../git/blobs.ts';
import { nulSeparated } from '../git/git.ts';
import { explainMissingObjects, type ScratchRepository } from '../git/scratch.ts';
import { splitArgs } from '../platform/args.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { foldersAbove, staysInTree, writeFiles } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import { firstLine } from '../platform/text.ts';

/** Null deletes the file. Without a mode, a file stays executable if it was, and is otherwise a plain one. */
export type FileEdit = { path: string; content: string | Buffer | null; mode?: string };

const MODES = [MODE.file, MODE.executable, MODE.link];

/** A tree is named by its full id, and that of a commit will do too. */
export type Trees = ReturnType<typeof createTrees>;

/** `folder` is a private temp folder. */
export function createTrees({ git }: ScratchRepository, folder: string, { signal }: Context) {
  /** Calls `use` with an empty index and work tree, so that the review's snapshot is neither read nor changed. */
  async function inEmptyFolder<T>(use: (options: GitOptions) => Promise<T>): Promise<T> {
    const cwd = await mkdtemp(join(folder, 'tree-'));
    const env = { GIT_INDEX_FILE: join(cwd, 'index'), GIT_WORK_TREE: cwd };
    return use({ cwd, env, signal }).finally(() => rm(cwd, { recursive: true, force: true }));
  }

  const changeIndex = (tree: string, change: (options: GitOptions) => Promise<void>) =>
    inEmptyFolder(async (options) => {
      await git(['read-tree', '--end-of-options', tree], options);
      await change(options);
      return git(['write-tree', '--missing-ok'], options);
    });

  async function readModes(tree: string): Promise<Map<string, string>> {
    const entries = await git.list([...splitArgs('ls-tree -r -z --end-of-options'), tree], { signal });
    return new Map(entries.map((entry) => [entry.slice(entry.indexOf('\t') + 1), entry.slice(0, 6)]));
  }

  async function storeBlobs(contents: (string | Buffer)[], options: GitOptions): Promise<string[]> {
    await writeFiles(options.cwd, Object.fromEntries(contents.entries()));
    const input = contents.map((_, index) => `${index}\n`).join('');
    const ids = await git(splitArgs('hash-object -w --no-filters --stdin-paths'), { ...options, input });
    return ids.split('\n');
  }

  const trees = {
    /** The paths of its files, links and submodules. */
    list: async (tree: string) => [...(await readModes(tree)).keys()],

    /** Returns a tree with these edits. Throws a `UsageError` for a file that the tree cannot hold. */
    async edit(tree: string, edits: FileEdit[]): Promise<string> {
      if (edits.length === 0) return tree;
      const modes = await readModes(tree);
      const deleted = edits.filter(({ content, path }) => content === null && modes.delete(path));
      const written = edits.flatMap(({ path, content, mode }) => {
        const usual = modes.get(path) === MODE.executable ? MODE.executable : MODE.file;
        return content === null ? [] : { path, content, mode: mode ?? usual };
      });
      const isBlocked = blockedPaths([...modes.keys(), ...written.map(({ path }) => path)]);
      const refused = written.find(({ path, mode }) => !staysInTree(path) || isBlocked(path) || !MODES.includes(mode));
      if (refused) throw new UsageError(`the repository cannot have a file at ${refused.path}`);

      return changeIndex(tree, async (options) => {
        const ids = await storeBlobs(
          written.map(({ content }) => content),
          options,
        );
        // An entry with the mode 0 removes its path.
        const entries = [
          ...deleted.map(({ path }) => `0 ${'0'.repeat(tree.length)}\t${path}`),
          ...written.map(({ path, mode }, index) => `${mode} ${ids[index]}\t${path}`),
        ];
        const input = nulSeparated(entries);
        // Git passes over a path that it does not accept, and exits 0.
        const { stderr } = await git.raw(splitArgs('update-index -z --index-info'), { ...options, input });
        if (stderr) throw new UsageError(`git refuses a path: ${firstLine(stderr)}`);
      });
    },

    /** Returns a tree in which these files have `text` before and after their own bytes. */
    async wrap(tree: string, paths: string[], text: string): Promise<string> {
      const edits: FileEdit[] = [];
      for (const path of paths) {
        const { exit, stdout } = await git.raw(['cat-file', 'blob', `${tree}:${path}`], { signal });
        if (exit !== 0) throw new UsageError(`${path} is too large, or no plain file`);
        edits.push({ path, content: Buffer.concat([Buffer.from(text), stdout, Buffer.from(text)]) });
      }
      return trees.edit(tree, edits);
    },

    /** Returns a tree with a unified diff applied. Models miscount a hunk's lines, so its numbers are only hints. */
    patch: (tree: string, patch: string) =>
      changeIndex(tree, async (options) => {
        const apply = splitArgs('apply --cached --recount --unidiff-zero --whitespace=nowarn');
        const { exit, stderr } = await git.raw(apply, { ...options, input: patch.replace(/\n*$/, '\n') });
        if (exit !== 0) throw new UsageError(`it does not apply (${firstLine(stderr)})`);
      }),

    /** The paths that differ. `contentOnly` is false for a file that was added or deleted, or has another mode. */
    async compare(before: string, after: string): Promise<{ path: string; contentOnly: boolean }[]> {
      const fields = await git.list([...splitArgs('diff-tree -r -z --raw --no-renames'), before, after], { signal });
      return fields.flatMap((field, index) =>
        index % 2 === 0 ? { path: fields[index + 1] ?? '', contentOnly: /^:(100\d+) \1 /.test(field) } : [],
      );
    },

    /** Calls `use` with a tar file of the tree, and then deletes it. */
    withArchive: <T>(tree: string, use: (file: string, bytes: number) => Promise<T>) =>
      inEmptyFolder(async (options) => {
        const file = join(options.cwd, 'copy.tar');
        // Attributes then come from the empty work tree, so `export-ignore` in the change cannot leave a file out.
        const archive = splitArgs('-c tar.umask=022 archive --worktree-attributes --format=tar');
        await git([...archive, '-o', file, '--end-of-options', tree], options).catch(explainMissingObjects);
        await chmod(file, 0o644);
        return use(file, (await stat(file)).size);
      }),
  };
  return trees;
}

type GitOptions = { cwd: string; env: Record<string, string>; signal: AbortSignal | undefined };

/** Every folder that holds one of these files, at any depth, and `.` for the top. */
export const foldersOf = (files: string[]) =>
  new Set(['.', ...unique(files.map(dirname)).flatMap((folder) => [folder, ...foldersAbove(folder)])]);

/** Returns a test of whether a path is a folder among these files, or lies below one of them, such as a link. */
export function blockedPaths(files: string[]): (path: string) => boolean {
  const [isFile, isFolder] = [new Set(files), foldersOf(files)];
  return (path) => isFolder.has(path) || foldersAbove(path).some((folder) => isFile.has(folder));
}
