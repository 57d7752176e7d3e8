// Masks secrets in everything that reviewers are given: the snapshot's changed files, the diff and the description.

import type { Warning } from '../../schemas/warning.ts';
import { type ChangedFile, type Description, linesOnSide } from '../change/change.ts';
import { unique } from '../platform/lists.ts';
import { MASK, maskSecrets } from '../platform/secrets.ts';
import type { Workspace } from './prepare.ts';
import type { Snapshot } from './snapshot.ts';

/** Rewrites the snapshot's files on disk, and returns the workspace with its diffs and description masked. */
export async function maskWorkspace(workspace: Workspace): Promise<Workspace> {
  const { snapshot, files, newCommits } = workspace;
  const secrets = new Map(scanFiles(snapshot, [...files, ...(newCommits?.files ?? [])]));
  const maskDiffs = (diffs: ChangedFile[]) => diffs.map((file) => maskDiff(file, secrets.get(file)));

  const rewritten = new Map<string, string>();
  for (const [{ path, binary }, lines] of secrets) {
    const text = binary ? undefined : snapshot.read(path);
    const masked = text
      ?.split('\n')
      .map((line) => lines.get(line)?.masked ?? line)
      .join('\n');
    if (masked !== undefined && masked !== text) rewritten.set(path, masked);
  }
  await snapshot.write(rewritten);

  const places = [...secrets].flatMap(([{ path }, lines]) =>
    [...lines.values()].filter(({ startsSecret }) => startsSecret).map(({ number }) => `${path}:${number}`),
  );
  const { description, warnings } = maskDescription(workspace.description);
  return {
    snapshot,
    files: maskDiffs(files),
    newCommits: newCommits && { ...newCommits, files: maskDiffs(newCommits.files) },
    description,
    maskedPaths: new Set(rewritten.keys()),
    warnings: places.length > 0 ? [{ code: 'secrets_masked', places: unique(places) }, ...warnings] : warnings,
  };
}

/** The lines of one file that hold a secret, by their text. */
type SecretLines = Map<string, { masked: string; number: number; startsSecret: boolean }>;

function maskDiff(file: ChangedFile, secretLines: SecretLines | undefined): ChangedFile {
  if (!secretLines) return file;
  const maskLine = (line: string) => line.charAt(0) + (secretLines.get(line.slice(1))?.masked ?? line.slice(1));
  return { ...file, hunks: file.hunks.map((hunk) => ({ ...hunk, lines: hunk.lines.map(maskLine) })) };
}

function maskDescription(given: Description | undefined): { description?: Description; warnings: Warning[] } {
  if (!given) return { warnings: [] };
  const description = { title: maskSecrets(given.title), body: maskSecrets(given.body) };
  const warnings = (['title', 'body'] as const).flatMap((field): Warning[] => {
    const lines = given[field].split('\n');
    const index = description[field].split('\n').findIndex((line, position) => line !== lines[position]);
    return index < 0 ? [] : [{ code: 'description_masked', field, line: index + 1 }];
  });
  return { description, warnings };
}

/**
 * Scans each whole file, because a hunk may show only the middle of a key. Also scans the hunks, which hold deleted
 * lines, and does so without their markers, because a key behind plus signs is not recognised.
 */
function* scanFiles(snapshot: Snapshot, files: ChangedFile[]): Generator<[ChangedFile, SecretLines]> {
  for (const file of files) {
    const text = (file.binary ? undefined : snapshot.read(file.path)) ?? '';
    // Few files hold a secret, and splitting a file into lines costs far more memory than scanning it.
    const whole = maskSecrets(text) === text ? [] : text.split('\n');

    const found = findSecretLines([
      whole.map((line, index) => ({ number: index + 1, text: line })),
      linesOnSide(file.hunks, 'new'),
      file.removed > 0 ? linesOnSide(file.hunks, 'old') : [],
    ]);
    if (found.size > 0) yield [file, found];
  }
}

function findSecretLines(texts: { number: number; text: string }[][]): SecretLines {
  const found: SecretLines = new Map();
  for (const lines of texts.filter(({ length }) => length > 0)) {
    const joined = lines.map(({ text }) => text).join('\n');
    const scanned = maskSecrets(joined);
    if (scanned === joined) continue;
    const masked = scanned.split('\n');
    for (const [index, { number, text }] of lines.entries()) {
      if (masked[index] === text || found.has(text)) continue;
      // A private key covers many lines, and only its first is worth naming in the warning.
      const startsSecret = masked[index]?.trim() !== MASK || masked[index - 1]?.trim() !== MASK;
      found.set(text, { masked: masked[index] ?? '', number, startsSecret });
    }
  }
  return found;
}
