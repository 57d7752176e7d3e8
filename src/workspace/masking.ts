import { type FileChange, type NumberedLine, sideOf } from '../change/change.ts';
import type { Description } from '../change/target.ts';
import { unique } from '../platform/lists.ts';
import { maskSecrets } from '../platform/secrets.ts';
import { some } from '../platform/text.ts';
import type { Snapshot } from './snapshot.ts';

/** Masks the snapshot's changed files, and returns the lists of files with their diffs masked alike. */
export async function maskChange(snapshot: Snapshot, lists: FileChange[][], warnings: string[]) {
  const rewritten = new Map<string, string>();
  const places: string[] = [];
  const masked = new Map<FileChange, FileChange>();

  for (const batch of batches(snapshot, lists.flat())) {
    // Starting a scan costs more than a small file does, so many are cleared at once.
    const together = batch.length > 1 ? batch.flatMap(({ texts }) => texts.map(plain)).join('\n') : undefined;
    if (together !== undefined && (await maskSecrets(together)) === together) continue;
    for (const { file, whole, texts } of batch) {
      const found = await secretLines(texts);
      if (found.size === 0) continue;
      const mask = (line: string) => found.get(line)?.masked ?? line;
      if (whole.some((line) => found.has(line))) rewritten.set(file.path, whole.map(mask).join('\n'));
      for (const { number, opens } of found.values()) if (opens) places.push(`${file.path}:${number}`);
      const hunks = file.hunks.map((hunk) => ({
        ...hunk,
        lines: hunk.lines.map((line) => line.charAt(0) + mask(line.slice(1))),
      }));
      masked.set(file, { ...file, hunks });
    }
  }
  await snapshot.write(rewritten);
  if (places.length > 0) warnings.push(`secrets were masked at ${some(unique(places), 50)}`);
  return {
    lists: lists.map((files) => files.map((file) => masked.get(file) ?? file)),
    paths: new Set(rewritten.keys()),
  };
}

export async function maskDescription(description: Description, warnings: string[]): Promise<Description> {
  const masked = { ...description };
  for (const key of ['title', 'body'] as const) {
    masked[key] = await maskSecrets(description[key]);
    const lines = description[key].split('\n');
    const index = masked[key].split('\n').findIndex((line, at) => line !== lines[at]);
    if (index >= 0) warnings.push(`secrets were masked in the ${key}, first at line ${index + 1}`);
  }
  return masked;
}

type Lines = Omit<NumberedLine, 'changed'>[];

const plain = (lines: Lines) => lines.map(({ text }) => text).join('\n');

const BATCH_LINES = 1500;

/**
 * What there is to scan of each file. The whole file, because a hunk may show only the middle of a key, and the hunks
 * without their markers, because a key behind plus signs goes unrecognised.
 */
function* batches(snapshot: Snapshot, files: FileChange[]) {
  let [batch, size]: [{ file: FileChange; whole: string[]; texts: Lines[] }[], number] = [[], 0];
  for (const file of files) {
    const whole = (file.binary ? undefined : snapshot.read(file.path)?.split('\n')) ?? [];
    const added = sideOf(file.hunks, 'new');
    const texts = [
      whole.map((text, index) => ({ number: index + 1, text })),
      added.every(({ number, text }) => whole[number - 1] === text) ? [] : added,
      file.removed > 0 ? sideOf(file.hunks, 'old') : [],
    ];
    batch.push({ file, whole, texts });
    size += whole.length + file.removed;
    if (size < BATCH_LINES) continue;
    yield batch;
    [batch, size] = [[], 0];
  }
  yield batch;
}

/** The lines that hold secrets, by their text. */
async function secretLines(texts: Lines[]) {
  const found = new Map<string, { masked: string; number: number; opens: boolean }>();
  for (const lines of texts) {
    const joined = plain(lines);
    const scanned = await maskSecrets(joined);
    if (scanned === joined) continue;
    const masked = scanned.split('\n');
    for (const [index, { number, text }] of lines.entries()) {
      if (masked[index] === text || found.has(text)) continue;
      // The further lines of a key are masked whole, and are not worth a warning each.
      const opens = masked[index] !== masked[index - 1] || !/^[\w+/=]+\s*$|^-----END/.test(text);
      found.set(text, { masked: masked[index] ?? '', number, opens });
    }
  }
  return found;
}
