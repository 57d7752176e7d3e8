// Masks secrets in everything that reviewers are given: the snapshot's changed files, the diff, the description and the guidelines.

import type { Warning } from '../../schemas/warning.ts';
import { type ChangedFile, type Description, type Hunk, linesOnSide } from '../change/change.ts';
import { unique } from '../platform/lists.ts';
import { MASK, maskSecrets } from '../platform/secrets.ts';
import { oldTextOf } from './old-versions.ts';
import type { Snapshot } from './snapshot.ts';
import type { Workspace } from './workspace.ts';

type Texts = Omit<Workspace, 'oldVersions'>;

/** Rewrites the snapshot's files on disk, and returns the workspace with its diffs and description masked. */
export async function maskWorkspace(workspace: Texts): Promise<Texts> {
  const { snapshot, files, newCommits } = workspace;
  const secrets = new Map(scanFiles(snapshot, [...files, ...(newCommits?.files ?? [])]));
  const maskDiffs = (diffs: ChangedFile[]) => diffs.map((file) => maskDiff(file, secrets.get(file), snapshot));

  const rewritten = new Map<string, string>();
  for (const [{ path, binary }, lines] of secrets) {
    const text = binary ? undefined : snapshot.read(path);
    const masked = text
      ?.split('\n')
      .map((line) => maskLine(line, lines))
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
    guidelines: workspace.guidelines.map((guideline) => ({ ...guideline, text: maskSecrets(guideline.text) })),
    focus: workspace.focus.map(({ name, text }) => ({ name, text: maskSecrets(text) })),
    language: workspace.language,
    maskedPaths: new Set(rewritten.keys()),
    warnings: places.length > 0 ? [{ code: 'secrets_masked', places: unique(places) }, ...warnings] : warnings,
  };
}

/** For a diff that reviewers were allowed to see as it is, and that is to be stored. */
export function maskedDiffs({ snapshot, files }: Pick<Texts, 'snapshot' | 'files'>): ChangedFile[] {
  const secrets = new Map(scanFiles(snapshot, files));
  return files.map((file) => maskDiff(file, secrets.get(file), snapshot));
}

/** The lines of one file that hold a secret, by their text without the white space at its ends. */
type SecretLines = Map<string, { masked: string; number: number; startsSecret: boolean }>;

function maskLine(line: string, secretLines: SecretLines): string {
  const secret = secretLines.get(line.trim());
  return secret ? line.replace(line.trim(), () => secret.masked) : line;
}

function maskDiff(file: ChangedFile, secretLines: SecretLines | undefined, { leftOut }: Snapshot): ChangedFile {
  const wasScanned = !leftOut.has(file.path);
  if (!secretLines && wasScanned) return file;
  const secrets: SecretLines = secretLines ?? new Map();
  const maskHunk = ({ heading = '', ...hunk }: Hunk): Hunk => ({
    ...hunk,
    lines: hunk.lines.map((line) => line.charAt(0) + maskLine(line.slice(1), secrets)),
    // Git cuts a heading short, so a secret in it can only be recognised by the line that it comes from.
    heading: wasScanned && ![...secrets.keys()].some((line) => line.startsWith(heading)) ? heading : undefined,
  });
  return { ...file, hunks: file.hunks.map(maskHunk), wideHunks: file.wideHunks?.map(maskHunk) };
}

function maskDescription(given: Description | undefined): { description?: Description; warnings: Warning[] } {
  if (!given) return { warnings: [] };
  const description = {
    title: maskSecrets(given.title),
    body: maskSecrets(given.body),
    commits: maskSecrets(given.commits),
  };
  const warnings = (['title', 'body', 'commits'] as const).flatMap((field): Warning[] => {
    const lines = given[field].split('\n');
    const index = description[field].split('\n').findIndex((line, position) => line !== lines[position]);
    return index < 0 ? [] : [{ code: 'description_masked', field, line: index + 1 }];
  });
  return { description, warnings };
}

/**
 * Scans each whole file, new and old, because a hunk may show only the middle of a key. If the hunks do not fit the
 * snapshot, they are scanned too, without their markers, because a key behind plus signs is not recognised.
 */
function* scanFiles(snapshot: Snapshot, files: ChangedFile[]): Generator<[ChangedFile, SecretLines]> {
  // Few files hold a secret, and splitting a file into lines costs far more memory than scanning it.
  const linesIfSecret = (text = '') =>
    !text || maskSecrets(text) === text
      ? []
      : text.split('\n').map((line, index) => ({ number: index + 1, text: line }));
  for (const file of files) {
    const text = file.binary ? undefined : snapshot.read(file.path);
    const old = file.hunks.length > 0 ? oldTextOf(file, { read: () => text }) : undefined;
    const texts = [linesIfSecret(text), linesIfSecret(old)];
    if (old === undefined) {
      const newSide = linesOnSide(file.hunks, 'new');
      const alreadyScanned = text?.includes(newSide.map((line) => line.text).join('\n'));
      texts.push(alreadyScanned ? [] : newSide, linesOnSide(file.hunks, 'old'));
    }
    const found = findSecretLines(texts);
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
      if (masked[index] === text || found.has(text.trim())) continue;
      // A private key covers many lines, and only its first is worth naming in the warning.
      const startsSecret = masked[index]?.trim() !== MASK || masked[index - 1]?.trim() !== MASK;
      found.set(text.trim(), { masked: masked[index]?.trim() ?? '', number, startsSecret });
    }
  }
  return found;
}
