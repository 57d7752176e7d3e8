// Makes the versions of the code that a finding's test runs on: the change itself, and the change with a fix. Each is
// a git tree. One that cannot be made throws a `UsageError` that says why.

import { createTwoFilesPatch } from 'diff';
import type { Finding } from '../../../schemas/report.ts';
import type { Change, ChangedFile } from '../../change/change.ts';
import { createClassifier } from '../../change/kinds.ts';
import { applyEdit } from '../../findings/suggestions/edit.ts';
import { UsageError } from '../../platform/errors.ts';
import { listSome } from '../../platform/text.ts';
import type { Trees } from '../../sandbox/trees.ts';
import type { Snapshot } from '../../workspace/snapshot.ts';

/** A file's kind by its name alone, whatever `--exclude` and `--include` made of it. */
export const kindByName = createClassifier({ exclude: [], include: [], generated: new Set() });

/** The snapshot will not do, because it renames files, flattens links and masks secrets. */
export async function headTree({ tree, overlay, files }: Change, trees: Trees): Promise<string> {
  if (!tree) throw new UsageError('the patch has no commit to be applied to; review it in a clone of its project');
  if (!overlay) return tree;
  const unapplied = files.filter(({ path }) => !overlay.has(path)).map(({ path }) => path);
  if (unapplied.length > 0) throw new UsageError(`the patch could not be applied to ${listSome(unapplied)}`);
  const modes = new Map(files.map(({ path, newMode }) => [path, newMode]));
  return trees.edit(
    tree,
    [...overlay].map(([path, content]) => ({ path, content, mode: modes.get(path) })),
  );
}

/** A patch that could edit a test, a runner's config or any other file could make a test pass without fixing anything. */
export async function patchedTree(head: string, patch: string, finding: Finding, files: ChangedFile[], trees: Trees) {
  const allowed = new Set([
    ...[finding, ...finding.reports, ...(finding.related ?? [])].map(({ file }) => file),
    ...files.filter((file) => kindByName(file) === 'source').map(({ path }) => path),
  ]);
  const patched = await trees.patch(head, patch);
  const edits = await trees.compare(head, patched);
  if (edits.length === 0) throw new UsageError('it changes nothing');
  const refused = edits.find(({ path, contentOnly }) => !contentOnly || !allowed.has(path));
  if (refused) throw new UsageError(`it may only edit the code that is at fault, but it touches ${refused.path}`);
  return patched;
}

/** A finding's suggestion as a unified diff. It has no context lines, because those could hold a masked secret. */
export function suggestionPatch({ suggestion }: Finding, snapshot: Snapshot): string | undefined {
  const text = suggestion && snapshot.read(suggestion.file);
  if (!suggestion || text === undefined) return undefined;
  const { file } = suggestion;
  const edited = applyEdit(text, suggestion);
  return createTwoFilesPatch(`a/${file}`, `b/${file}`, text, edited, undefined, undefined, { context: 0 });
}

/** The finding's file or, if the change does not have it, every changed file, under the name that it has among `paths`. */
export function filesToBreak(
  { file }: Finding,
  files: ChangedFile[],
  headPaths: ReadonlySet<string>,
  paths: ReadonlySet<string>,
): string[] {
  const meant = headPaths.has(file) ? [file] : files.map(({ path }) => path);
  const nameOf = (path: string) => (paths.has(path) ? path : files.find((one) => one.path === path)?.oldPath);
  return meant.flatMap((path) => nameOf(path) ?? []).filter((path) => paths.has(path));
}
