// Has git compare two trees in the scratch repository, and parses the diff.

import { splitArgs } from '../../backends/args.ts';
import { explainMissingObjects, type ScratchRepository } from '../git/scratch.ts';
import type { FileDiff } from './change.ts';
import { findPossibleText, readsAsText } from './hidden-text.ts';
import { joinSections, parseDiff } from './parse-diff.ts';

/** With `from` null, every file counts as added. */
export async function diffTrees({ git }: ScratchRepository, from: string | null, to: string): Promise<FileDiff[]> {
  const base = from ?? (await git(['hash-object', '-t', 'tree', '--stdin']));
  const diff = async (...more: string[]) => {
    const args = [
      ...splitArgs('--literal-pathspecs diff-tree -r -p -M --no-ext-diff --no-textconv'),
      base,
      to,
      ...more,
    ];
    return joinSections(parseDiff(await git(args).catch(explainMissingObjects)));
  };
  const files = await diff();
  const suspects = (await findPossibleText(git, to, files)).flatMap(({ path, oldPath }) => [path, oldPath]);
  const texts = suspects.length > 0 ? (await diff('--text', '--', ...suspects)).filter(readsAsText) : [];
  const asText = new Map(texts.map((file) => [file.path, file]));
  return files.map((file) => asText.get(file.path) ?? file);
}
