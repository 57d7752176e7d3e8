// `findings apply`: makes the suggested edits in the working tree, all of them or none.

import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import type { Finding, Suggestion } from '../../schemas/report.ts';
import { applyEdit, linesOfEdit } from '../findings/suggestions/edit.ts';
import { createSyntaxCheck } from '../findings/suggestions/syntax.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { groupBy, uniqueBy } from '../platform/lists.ts';
import { MASK, maskSecrets } from '../platform/secrets.ts';
import { causeOfFailedWrite, writeWhole } from '../platform/write-whole.ts';
import { placeEdit } from './place-edit.ts';
import { editBytes, readWorkingFile, type WorkingFile } from './working-file.ts';

export type FileEdit = { file: WorkingFile; edited: Buffer; diff: string };

type Placed = Suggestion & { id: string };

/** Reads and checks everything, and writes nothing. */
export async function planEdits(findings: Finding[], root: string): Promise<FileEdit[]> {
  const isSound = createSyntaxCheck();
  const suggested = findings.map((finding) => ({
    finding,
    suggestion: naming([finding], () => suggestionOf(finding)),
  }));
  const planned: FileEdit[] = [];
  for (const [path, own] of groupBy(suggested, ({ suggestion }) => suggestion.file)) {
    const named = own.map(({ finding }) => finding);
    const file = naming(named, () => readWorkingFile(root, path));
    const edits = inOrder(
      own.map(({ finding, suggestion }) => ({
        ...naming([finding], () => placeEdit(finding, suggestion, file.text)),
        id: finding.id,
      })),
    );
    const text = edits.reduce(applyEdit, file.text);
    if (!(await isSound(path, file.text, text))) throw refusal(named, `that would add a syntax error to ${path}`);
    const diff = createTwoFilesPatch(`a/${path}`, `b/${path}`, file.text, text, undefined, undefined, {
      context: 3,
      headerOptions: FILE_HEADERS_ONLY,
    });
    planned.push({ file, edited: naming(named, () => editBytes(file, edits)), diff: maskSecrets(diff) });
  }
  return planned;
}

/** If one file cannot be written, those before it get their old bytes back. */
export async function writeEdits(edits: FileEdit[]): Promise<void> {
  for (const [index, { file, edited }] of edits.entries()) {
    try {
      await writeWhole(file.path, edited);
    } catch (error) {
      for (const done of edits.slice(0, index)) await writeWhole(done.file.path, done.file.bytes);
      throw new UsageError(`cannot write ${file.path} (${causeOfFailedWrite(error)}), so nothing was applied`);
    }
  }
}

function suggestionOf({ suggestion, reports }: Finding): Suggestion {
  const { advice } = reports.find((report) => report.advice) ?? {};
  if (!suggestion)
    throw new UsageError(
      advice ? `its suggestion is only advice, because ${advice.why}` : 'it has no suggestion on record',
    );
  if ((suggestion.before + suggestion.after).includes(MASK)) throw new UsageError('a masked secret is involved');
  return suggestion;
}

/** The last line comes first, so that no edit moves another. Two findings may well suggest the very same edit. */
function inOrder(edits: Placed[]): Placed[] {
  const distinct = uniqueBy(edits, ({ line, before, after }) => JSON.stringify([line, before, after]));
  const ordered = distinct.sort((a, b) => b.line - a.line);
  for (const [index, edit] of ordered.entries()) {
    const below = ordered[index - 1];
    if (below && edit.line + linesOfEdit(edit).before.length > below.line)
      throw refusal([edit, below], `their suggestions overlap at ${edit.file}:${below.line}`);
  }
  return ordered;
}

const refusal = (findings: { id: string }[], why: string) =>
  new UsageError(`cannot apply ${findings.map(({ id }) => id).join(' and ')}, because ${why}; nothing was changed`);

/** Adds the ids to the reason for a refusal. */
function naming<T>(findings: Finding[], work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw refusal(findings, messageOf(error));
  }
}
