// Reads a prover's reply: for each finding, a test or the reason why there is none.

import { at, listAt } from '../../platform/json.ts';
import { entriesOf, objectsWith, textOf } from '../../reviewers/reply-fields.ts';
import type { Reading } from '../../reviewers/runner.ts';
import type { ProofTest } from '../../sandbox/proof-test.ts';

export type WrittenTest = ProofTest & { patch?: string };

export type ProverAnswer = { id: string } & ({ written: WrittenTest } | { untestable: string });

const MAX_CODE_LENGTH = 20_000;
const MAX_PATH_LENGTH = 300;
const MAX_COMMAND_LENGTH = 4000;

const MALFORMED = `a test needs a "path", a "content" of at most ${MAX_CODE_LENGTH} characters, and a "command" that is a list of strings`;

/** `ids` are those of the findings that the seat was asked about. */
export function readTests(text: string, ids: string[]): Reading<ProverAnswer[]> {
  const entries = (key: string) =>
    entriesOf(objectsWith(key, text), key)
      .map((entry) => ({ id: textOf(at(entry, 'id'), 100), entry }))
      .filter(({ id }) => ids.includes(id));
  const tests = entries('tests').map(({ id, entry }) => ({ id, written: readTest(entry) }));
  const answers: ProverAnswer[] = [
    ...tests.flatMap(({ id, written }) => (written ? { id, written } : [])),
    ...entries('untestable').map(({ id, entry }) => ({ id, untestable: textOf(at(entry, 'reason'), 1000) })),
  ];
  const problem = tests.some(({ written }) => !written)
    ? MALFORMED
    : 'every id of FINDINGS has to be under "tests" or "untestable"';
  const isWhole = ids.every((id) => answers.some((answer) => answer.id === id));
  return { value: answers, ...(answers.length === 0 ? { error: problem } : !isWhole && { retryHint: problem }) };
}

/** Code that was cut short would be other code, so what is too long is refused. */
function readTest(entry: unknown): WrittenTest | undefined {
  const [path, content, patch] = [at(entry, 'path'), at(entry, 'content'), at(entry, 'patch')];
  const command = listAt(entry, 'command');
  const isText = (value: unknown, length: number): value is string =>
    typeof value === 'string' && value.length <= length && value.isWellFormed() && !value.includes('\0');
  if (!isText(path, MAX_PATH_LENGTH) || !isText(content, MAX_CODE_LENGTH) || !path || !content) return undefined;
  if (!command.every((arg) => isText(arg, MAX_COMMAND_LENGTH))) return undefined;
  if (!command[0] || command.join(' ').length > MAX_COMMAND_LENGTH) return undefined;
  return {
    test: { path: path.replace(/^\.\//, ''), content },
    command,
    ...(isText(patch, MAX_CODE_LENGTH) && patch.trim() && { patch }),
  };
}
