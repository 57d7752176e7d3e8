// Checks a user's input, and words the error when it is wrong.

import { closest } from 'fastest-levenshtein';
import type * as z from 'zod';
import { messageOf, UsageError } from './errors.ts';
import { clip } from './text.ts';

/** Checks what a user handed us. `where` turns the path of the first problem into words that locate it. */
export function validate<T>(schema: z.ZodType<T>, value: unknown, where: (key: string) => string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw new UsageError(`${where(issue?.path.join('.') ?? '')}: ${issue?.message}`);
}

export const inFile = (file: string) => (key: string) => (key ? `${file}: ${key}` : file);

export function parseJson(text: string, file: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new UsageError(`${file} is not JSON: ${messageOf(error)}`);
  }
}

/** The error for a name that is not known, with the nearest one that is. `file` is where the name was read. */
export function unknownName(what: string, name: string, known: readonly string[], file = ''): UsageError {
  const shown = clip(name, 80);
  const hint = known.length > 0 ? ` Did you mean "${closest(shown.toLowerCase(), [...known])}"?` : '';
  const list = known.length <= 16 ? ` Known: ${known.join(', ') || 'none'}` : '';
  return new UsageError(`${file && `${file}: `}unknown ${what} "${shown}".${hint}${list}`);
}
