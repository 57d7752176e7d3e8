// Picks fields out of a model's reply. A model may write anything, so every value is bounded in size.
import * as z from 'zod';
import { at, isRecord, listAt } from '../platform/json.ts';
import { jsonSpans } from '../platform/json-spans.ts';
import { clip } from '../platform/text.ts';

const MAX_ENTRIES = 1000;

/**
 * The reply without the reasoning that some models print before it, whose drafts are not their answer. A block counts
 * only at the start of a line and before any JSON, so a tag that a finding quotes removes nothing.
 */
export function withoutReasoning(text: string): string {
  const opening = /^[ \t]{0,8}<(think|thinking|reasoning)>/im.exec(text);
  if (!opening || text.slice(0, opening.index).includes('{')) return text;
  const closing = new RegExp(`</${opening[1]}>`, 'i').exec(text.slice(opening.index));
  const after = closing ? text.slice(opening.index + closing.index + closing[0].length) : '';
  return text.slice(0, opening.index) + after;
}

/** The JSON objects in a reply's text that have this key. */
export const objectsWith = (key: string, text: string) =>
  (jsonSpans(withoutReasoning(text)) ?? []).map(({ value }) => value).filter((value) => at(value, key) !== undefined);

/** The entries of the lists that these objects hold under `key`. */
export const entriesOf = (objects: unknown[], key: string) =>
  objects.flatMap((object) => listAt(object, key)).slice(0, MAX_ENTRIES);

/** The texts that these objects hold under `key`, whether as one value or as a list. */
export const textsOf = (objects: unknown[], key: string) =>
  objects
    .flatMap((object) => [at(object, key)].flat())
    .slice(0, 100)
    .map((entry) => textOf(entry, 2000))
    .filter(Boolean);

/** A string, a number, or a list or object of those, as text of at most `length` characters. */
export function textOf(value: unknown, length: number): string {
  const parts: unknown[] = Array.isArray(value) ? value : isRecord(value) ? Object.values(value) : [value];
  const text = parts.filter((part) => typeof part === 'string' || typeof part === 'number').join('\n');
  return clip(text.trim(), length).toWellFormed();
}

/** For a schema that reads a reply: any value or none, as `textOf` gives it. */
export const anyText = (length: number) => z.preprocess((value) => textOf(value, length), z.string());

/** For a schema that reads a reply: one of these words, in any letter case. */
export const anyCase = <Words extends z.ZodEnum>(words: Words) =>
  z.preprocess((value) => textOf(value, 20).toLowerCase(), words);
