// What a suggestion does to a file. It replaces whole lines, and one whose `after` is empty removes them.

import type { Suggestion } from '../../../schemas/report.ts';
import type { FileScopes } from '../scopes.ts';

export const linesOfEdit = ({ before, after }: Pick<Suggestion, 'before' | 'after'>) => ({
  before: before.split(/\r?\n/),
  after: after === '' ? [] : after.split(/\r?\n/),
});

/** The new lines get the line end that the file has there. Every other character stays as it is. */
export function applyEdit(text: string, edit: Pick<Suggestion, 'line' | 'before' | 'after'>): string {
  const { before, after } = linesOfEdit(edit);
  const lines = text.split(/(?<=\n)/);
  const [from, to] = [edit.line - 1, edit.line - 1 + before.length];
  const endOf = (line = '') => /\r?\n$/.exec(line)?.[0] ?? '';
  const lineEnd = endOf(lines[from]) || endOf(lines[from - 1]) || '\n';
  const added = after.length > 0 ? after.join(lineEnd) + endOf(lines[to - 1]) : '';
  return lines.slice(0, from).join('') + added + lines.slice(to).join('');
}

/** The numbers of the lines at which these lines stand in a file. */
export function occurrencesOf(wanted: string[], text: string): number[] {
  const lines = text.split(/\r?\n/);
  return lines.flatMap((_, at) => (wanted.every((line, offset) => lines[at + offset] === line) ? at + 1 : []));
}

/** The same, within the function that has the line `near` or, if that is in none, outside all functions. */
export function occurrencesNear(wanted: string[], near: number, text: string, scopes: FileScopes): number[] {
  const functionAt = (line: number) => scopes.at(line)?.scope.name;
  return occurrencesOf(wanted, text).filter((line) =>
    wanted.some((_, offset) => functionAt(line + offset) === functionAt(near)),
  );
}
