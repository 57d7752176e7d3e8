// Compares two git trees in the scratch repository. It lists the changed files with their sizes first, and has git make
// a file's diff only when that is asked for.

import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { exists, type GitBlob, MODE, readBlob, readBlobSizes, readBlobStart, readBlobStarts } from '../git/blobs.ts';
import type { Git } from '../git/git.ts';
import { explainMissingObjects, type ScratchRepository } from '../git/scratch.ts';
import { splitArgs } from '../platform/args.ts';
import { UsageError } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { OUTPUT_LIMIT } from '../platform/process.ts';
import { decode, MB } from '../platform/read-text.ts';
import { firstLine } from '../platform/text.ts';
import { binaryDiff, inspectContent, textOfBlob } from './binary.ts';
import { type DiffSource, type FileDiff, type FileEntry, type Hunk, withHunks } from './change.ts';
import { diffNotebook, isNotebook } from './notebook.ts';
import { parseHunks } from './parse-diff.ts';

/** A file on one side of the diff is a blob. A side that does not exist has an id of zeros and a size of 0. */
type Blobs = { old: GitBlob; new: GitBlob };

// Git would load a larger file whole just to call it binary, so we look at its first bytes instead.
const LARGE_BLOB = MB;

/** With `from` null, every file counts as added. */
export async function diffTrees(scratch: ScratchRepository, from: string | null, to: string): Promise<DiffSource> {
  const { git } = scratch;
  const base = from ?? (await git(['hash-object', '-t', 'tree', '--stdin']));
  const diffTree = [...splitArgs('--literal-pathspecs diff-tree -r -M --no-ext-diff --no-textconv'), base, to];
  const blobsOf = await listChanges(git, diffTree).catch(explainMissingObjects);
  const entries = [...blobsOf.keys()];

  const printDiff = (files: FileEntry[], flags: string[], limit = {}) => {
    const paths = files.length === entries.length ? [] : unique(files.flatMap(({ path, oldPath }) => [path, oldPath]));
    return git([...diffTree, '-p', '--full-index', ...flags, '--', ...paths], limit).catch(explainMissingObjects);
  };

  /** The hunks of these files, by the pair of blobs that they turn into each other. Null stands for a binary. */
  const readHunks = async (files: FileEntry[], maxBytes: number) => {
    if (files.length === 0) return new Map<string, Hunk[] | null>();
    // A batch of several files is small enough. A single file may turn out to be too large.
    const limit = files.length === 1 ? { maxBytes, truncate: true } : {};
    const text = await printDiff(files, [], limit);
    return files.length === 1 && Buffer.byteLength(text) >= maxBytes - 1 ? undefined : hunksByBlobs(text);
  };

  const read: DiffSource['read'] = async (wanted, maxBytes) => {
    const files = wanted.flatMap((entry) => {
      const blobs = blobsOf.get(entry);
      return blobs ? { entry, blobs } : [];
    });
    const diffs = new Map<FileEntry, FileDiff>();
    const differing = files.filter(({ blobs }) => blobs.old.id !== blobs.new.id);
    for (const { entry, blobs } of maxBytes > 0 ? differing : []) {
      const notebook = isNotebook(entry.path) && (await readNotebook(git, entry, blobs));
      if (notebook) diffs.set(entry, notebook);
    }
    const changed = differing.filter(({ entry }) => !diffs.has(entry));
    const large = changed.filter(({ blobs }) => Math.max(blobs.old.size, blobs.new.size) > LARGE_BLOB);
    const largeBinaries = new Set<FileEntry>();
    for (const { entry, blobs } of large) {
      if ((await readBlobStart(git, contentOf(blobs))).includes(0)) largeBinaries.add(entry);
    }
    const toDiff = changed.filter(({ entry }) => !largeBinaries.has(entry) && entry.diffBytes.least < maxBytes);
    const hunks = await readHunks(
      toDiff.map(({ entry }) => entry),
      maxBytes,
    );

    const undecided = changed.filter(({ entry }) => largeBinaries.has(entry));
    for (const file of hunks ? toDiff : []) {
      const found = hunks?.get(pairOf(file.blobs));
      // Git also prints no such pair for a file that changed its type, or whose name is not valid UTF-8.
      if (found) diffs.set(file.entry, withHunks(file.entry, found));
      else undecided.push(file);
    }
    const starts = await readBlobStarts(
      git,
      undecided.map(({ blobs }) => contentOf(blobs)),
    );
    for (const [index, { entry, blobs }] of undecided.entries()) {
      diffs.set(entry, await diffByContent(scratch, entry, blobs, starts[index] ?? Buffer.alloc(0), maxBytes));
    }
    return files.map(
      ({ entry, blobs }) =>
        diffs.get(entry) ?? withHunks(blobs.old.id === blobs.new.id ? entry : { ...entry, unread: 'over_budget' }),
    );
  };
  const readWide: DiffSource['readWide'] = async (wanted) => {
    const hunks = hunksByBlobs(await printDiff(wanted, ['--function-context']));
    return wanted.map((entry) => hunks.get(pairOf(blobsOf.get(entry))) ?? undefined);
  };
  return { entries, read, readWide };
}

async function readNotebook(git: Git, entry: FileEntry, blobs: Blobs): Promise<FileDiff | undefined> {
  // A submodule, a link or a script can have a notebook's name.
  const isPlainFile = [entry.oldMode, entry.newMode].every((mode) => !mode || mode === MODE.file);
  if (!isPlainFile || Math.max(blobs.old.size, blobs.new.size) > OUTPUT_LIMIT) return undefined;
  const diff = diffNotebook(decode(await readBlob(git, blobs.old)), decode(await readBlob(git, blobs.new)));
  return diff && { ...withHunks(entry, diff.hunks), outputs: diff.outputsDiffer ? 'changed' : 'same' };
}

const pairOf = (blobs: Blobs | undefined) => `${blobs?.old.id}..${blobs?.new.id}`;

const contentOf = (blobs: Blobs) => (exists(blobs.new) ? blobs.new : blobs.old);

const STATUS: Record<string, FileEntry['status']> = { A: 'added', D: 'deleted', R: 'renamed' };

async function listChanges(git: Git, diffTree: string[]): Promise<Map<FileEntry, Blobs>> {
  const fields = await git.list([...diffTree, '--raw', '-z']);
  const records = [];
  for (let index = 0; index < fields.length; ) {
    const [oldMode = '', newMode = '', oldId = '', newId = '', letter = ''] =
      fields[index++]?.slice(1).split(' ') ?? [];
    const status = STATUS[letter.charAt(0)] ?? 'modified';
    const oldPath = fields[index++] ?? '';
    const path = status === 'renamed' ? (fields[index++] ?? '') : oldPath;
    records.push({ path, oldPath, status, oldMode, newMode, oldId, newId });
  }
  const sizes = await readBlobSizes(
    git,
    records.flatMap(({ oldId, newId }) => [oldId, newId]),
  );
  return new Map(
    records.map(({ oldId, newId, oldMode, newMode, ...names }) => {
      const [oldSize = 0, size = 0] = [sizes.get(oldId), sizes.get(newId)];
      const entry: FileEntry = {
        ...names,
        oldMode: Number(oldMode) ? oldMode : undefined,
        newMode: Number(newMode) ? newMode : undefined,
        contentId: newId,
        size,
        diffBytes: { least: Math.abs(size - oldSize), most: oldId === newId ? 0 : size + oldSize },
      };
      return [entry, { old: { id: oldId, size: oldSize }, new: { id: newId, size } }];
    }),
  );
}

function hunksByBlobs(diff: string): Map<string, Hunk[] | null> {
  const sections = diff.split(/(?:^|\n)diff --git [^\n]*/).map((section) => {
    const start = section.indexOf('\n@@ ');
    const header = start < 0 ? section : section.slice(0, start);
    const blobs = /\nindex (\w+\.\.\w+)/.exec(header)?.[1] ?? '';
    return [
      blobs,
      header.includes('\nBinary files ') ? null : parseHunks(start < 0 ? '' : section.slice(start + 1)),
    ] as const;
  });
  return new Map(sections);
}

/** For a file that git gave no text diff of. If it is text after all, the decoded texts are compared. */
async function diffByContent(
  { git, folder }: ScratchRepository,
  entry: FileEntry,
  blobs: Blobs,
  start: Buffer,
  maxBytes: number,
): Promise<FileDiff> {
  if (entry.newMode === MODE.submodule) return withHunks({ ...entry, unread: 'submodule' });
  const content = inspectContent(entry, start);
  if (!content.showAsText) return binaryDiff(entry, content.isProgram);
  if (entry.diffBytes.least >= maxBytes || entry.diffBytes.most > 8 * maxBytes)
    return withHunks({ ...entry, unread: 'over_budget' });

  const [oldFile, newFile] = [join(folder, 'old-text'), join(folder, 'new-text')];
  for (const [file, blob] of [
    [oldFile, blobs.old],
    [newFile, blobs.new],
  ] as const) {
    await writeFile(file, textOfBlob(entry, await readBlob(git, blob)));
  }
  const { exit, stdout, stderr } = await git.raw([
    ...splitArgs('diff --no-index --text --no-ext-diff --'),
    oldFile,
    newFile,
  ]);
  if (exit !== 0 && exit !== 1) throw new UsageError(`git failed: ${firstLine(stderr)}`);
  const hunks = [...hunksByBlobs(stdout.toString()).values()].flatMap((found) => found ?? []);
  return withHunks(content.hasBinaryPart && entry.status !== 'deleted' ? { ...entry, unread: 'binary' } : entry, hunks);
}
