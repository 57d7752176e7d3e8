// Reads a prover's reply: for each finding, a test or the reason why there is none.

import type { Proof } from '../../../schemas/proof.ts';
import { at } from '../../platform/json.ts';
import { entriesOf, objectsWith, textOf } from '../../reviewers/reply-fields.ts';
import type { Reading } from '../../reviewers/runner.ts';

export type WrittenTest = Required<Pick<Proof, 'test' | 'command'>> & Pick<Proof, 'control' | 'patch'>;

export type ProverAnswer = { written: WrittenTest } | { untestable: string };

const MAX_CODE_LENGTH = 20_000;
const MAX_PATH_LENGTH = 300;
const MAX_COMMAND_LENGTH = 4000;

const MALFORMED = `a test needs a "path", a "content" of at most ${MAX_CODE_LENGTH} characters, a "command" that is a list of strings, and likewise a "control"`;

/** If a finding has both a test and a reason against one, the test counts. */
export function readTests<T extends { id: string }>(text: string, batch: T[]): Reading<Map<T, ProverAnswer>> {
  const entries = (key: string) =>
    entriesOf(objectsWith(key, text), key).flatMap((entry) => {
      const finding = batch.find(({ id }) => id === textOf(at(entry, 'id'), 100));
      return finding ? { finding, entry } : [];
    });
  const tests = entries('tests').map(({ finding, entry }) => ({ finding, written: readTest(entry) }));
  const answers = new Map<T, ProverAnswer>();
  for (const { finding, written } of tests) if (written && !answers.has(finding)) answers.set(finding, { written });
  for (const { finding, entry } of entries('untestable'))
    if (!answers.has(finding)) answers.set(finding, { untestable: textOf(at(entry, 'reason'), 1000) });
  const problem = tests.some(({ written }) => !written)
    ? MALFORMED
    : 'every id of FINDINGS has to be under "tests" or "untestable"';
  return {
    value: answers,
    ...(answers.size === 0 ? { error: problem } : answers.size < batch.length && { retryHint: problem }),
  };
}

/** Code that was cut short would be other code, so what is too long is refused. */
function readTest(entry: unknown): WrittenTest | undefined {
  const [path, content, patch] = [at(entry, 'path'), at(entry, 'content'), at(entry, 'patch')];
  const [command, control] = [at(entry, 'command'), at(entry, 'control') ?? []];
  const isText = (value: unknown, length: number): value is string =>
    typeof value === 'string' && value.length <= length && value.isWellFormed() && !value.includes('\0');
  const isArgv = (value: unknown): value is string[] =>
    Array.isArray(value) && value.every((arg) => isText(arg, Infinity)) && value.join(' ').length <= MAX_COMMAND_LENGTH;
  if (!isText(path, MAX_PATH_LENGTH) || !isText(content, MAX_CODE_LENGTH) || !path || !content) return undefined;
  if (!isArgv(command) || !isArgv(control) || !command[0]) return undefined;
  return {
    test: { path: path.replace(/^\.\//, ''), content },
    command,
    ...(control[0] && { control }),
    ...(isText(patch, MAX_CODE_LENGTH) && patch.trim() && { patch }),
  };
}
