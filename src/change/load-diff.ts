// Loads the hunks of a diff, riskiest files first, and stops once it has more than reviewers can be sent. Memory then
// follows what is sent, however large the change is. An excluded file is never loaded.

import type { FileKind } from '../../schemas/report.ts';
import { MODE } from '../git/blobs.ts';
import { UsageError } from '../platform/errors.ts';
import { sum } from '../platform/lists.ts';
import { formatSize, MB } from '../platform/read-text.ts';
import { DIFF_LIMIT } from '../platform/run-tool.ts';
import { isMedia } from './binary.ts';
import { type ChangedFile, type DiffSource, type FileDiff, type FileEntry, withHunks } from './change.ts';
import { riskOf } from './kinds.ts';
import { isNotebook } from './notebook.ts';

// Limits on one request to the diff's source. They bound what is in memory at once, and the length of a command line.
const BATCH_BYTES = 4 * MB;
const BATCH_FILES = 1000;

/** `briefCount` is how many briefs one reviewer can be sent. */
export async function loadDiff(
  source: DiffSource,
  kindOf: (file: FileEntry) => FileKind,
  briefBytes: number,
  briefCount: number,
): Promise<ChangedFile[]> {
  const sendableBytes = briefBytes * briefCount;
  // Somewhat more than can be sent is loaded, so that planning can fill the briefs with the start of a large file.
  const maxFileBytes = Math.max(sendableBytes, 2 * MB);
  const kinds = new Map(source.entries.map((entry) => [entry, kindOf(entry)]));
  const rank = (entry: FileEntry) =>
    (entry.diffBytes.least > sendableBytes && !isNotebook(entry.path) ? 100 : 0) +
    riskOf({ kind: kinds.get(entry) ?? 'source' });
  const wanted = source.entries
    .filter((entry) => !entry.unread && kinds.get(entry) !== 'excluded')
    .sort((a, b) => rank(a) - rank(b));

  const readAll = async () => {
    const loaded = new Map<FileEntry, FileDiff | undefined>();
    let loadedBytes = 0;
    for (const batch of inBatches(wanted)) {
      const files = await source.read(batch, loadedBytes < 1.5 * sendableBytes ? maxFileBytes : 0);
      for (const [index, entry] of batch.entries()) loaded.set(entry, files[index]);
      loadedBytes += sum(files.map(bytesOf));
    }
    return { loaded, loadedBytes };
  };
  // Whole functions are shown only in a change that may fit one brief, and only of code that was there before.
  const isEditedCode = (entry: FileEntry) =>
    ['source', 'test'].includes(kinds.get(entry) ?? '') &&
    !['added', 'deleted'].includes(entry.status) &&
    !isNotebook(entry.path) &&
    entry.diffBytes.most <= MB;
  const mayFit = sum(wanted.map(({ diffBytes }) => diffBytes.least)) < briefBytes;
  const [toWiden = []] = mayFit ? inBatches(wanted.filter(isEditedCode)) : [];
  const [{ loaded, loadedBytes }, wideHunks] = await Promise.all([
    readAll(),
    toWiden.length > 0 ? source.readWide?.(toWiden) : undefined,
  ]);
  const widened = new Map(
    toWiden.map((entry, index) => [entry, loaded.get(entry)?.hunks.length ? wideHunks?.[index] : undefined]),
  );

  const files = source.entries.map((entry): ChangedFile => {
    const file = markIndirectContent(loaded.get(entry) ?? withHunks(entry));
    return { ...file, wideHunks: widened.get(entry), kind: file.binary ? 'binary' : (kinds.get(entry) ?? 'source') };
  });
  const unloadedBytes = sum(files.map(({ unread, diffBytes }) => (unread === 'over_budget' ? diffBytes.least : 0)));
  if (loadedBytes + unloadedBytes > DIFF_LIMIT) {
    throw new UsageError(
      `the change is over the limit of ${formatSize(DIFF_LIMIT)}; review it in smaller ranges, or --exclude its large files`,
    );
  }
  return files;
}

/** About what a file's diff takes in a brief, with its headers. */
const bytesOf = ({ path, hunks }: FileDiff) =>
  sum(hunks.map(({ lines }) => 4 * path.length + 80 + lines.length + sum(lines.map(({ length }) => length))));

function inBatches(entries: FileEntry[]): FileEntry[][] {
  const batches: FileEntry[][] = [];
  let bytes = Infinity;
  for (const entry of entries) {
    bytes += entry.diffBytes.most;
    if (bytes > BATCH_BYTES || batches.at(-1)?.length === BATCH_FILES) {
      batches.push([]);
      bytes = entry.diffBytes.most;
    }
    batches.at(-1)?.push(entry);
  }
  return batches;
}

const POINTER = /^(version https:\/\/(git-lfs|hawser)\.github\.com\/spec\/|(\S*\/)?annex\/objects\/)/;

/** Some diffs show only a reference to the new content. Reviewers are sent that, but cannot read what it stands for. */
function markIndirectContent(file: FileDiff): FileDiff {
  const { status, oldMode, newMode, hunks, unread } = file;
  if (unread || status === 'deleted' || hunks.length === 0) return file;
  const firstLine =
    hunks
      .findLast(({ newStart }) => newStart <= 1)
      ?.lines.find((line) => line[0] !== '-')
      ?.slice(1) ?? '';
  if (newMode === MODE.submodule || /^Subproject commit \w{40}/.test(firstLine))
    return { ...file, unread: 'submodule' };
  const becameLink = newMode === MODE.link && oldMode !== undefined && oldMode !== MODE.link;
  if (!becameLink && !POINTER.test(firstLine)) return file;
  return { ...file, unread: isMedia(file) ? 'media' : 'pointer' };
}
