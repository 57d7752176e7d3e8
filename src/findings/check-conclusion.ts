// Decides whether a reply whose findings were all read is an answer. It is one if it is nothing but its JSON, or if its
// `conclusion` fits its findings. Otherwise the words around the JSON could hold a finding or a refusal.

import { isDeepStrictEqual } from 'node:util';
import { at } from '../platform/json.ts';
import type { Span } from '../platform/json-spans.ts';
import { entriesOf, textOf, textsOf } from '../reviewers/reply-fields.ts';
import { type JsonContents, searchJson } from './search-json.ts';

/** Returns why the reply is no answer, if it is none. */
export function checkConclusion(
  text: string,
  spans: Span[],
  contents: JsonContents,
  findingCount: number,
): string | undefined {
  const { objects } = contents;
  const isEmptyList = spans.length === 1 && isDeepStrictEqual(spans[0]?.value, []);
  if (objects.length === 0 && findingCount === 0 && !isEmptyList)
    return 'it holds no JSON object with a "findings" list';
  // A repair can turn anything into an empty list, such as a placeholder or a comment.
  const wasRepairedToNothing = ({ repaired, value, start, end }: Span) =>
    repaired &&
    isDeepStrictEqual(at(value, 'findings'), []) &&
    !/findings["']?\s*:\s*\[\s*\]/.test(text.slice(start, end));
  if (spans.some(wasRepairedToNothing)) return 'its JSON is broken';

  const stated = objects.flatMap((object) => conclusionOf(object, findingCount) ?? []);
  if (stated.includes('could_not_review') || onlyExcuses(objects)) return 'it says that it could not review the change';
  const fitting: string[] =
    findingCount > 0
      ? ['problems_found']
      : ['no_problems', ...(raisesOtherProblems(objects) ? ['problems_found'] : [])];
  if (stated.some((conclusion) => !fitting.includes(conclusion))) return 'its "conclusion" does not fit its findings';

  const concludes = (span: Span) =>
    !isQuoted(text, span) && searchJson([span.value]).objects.some((object) => conclusionOf(object, findingCount));
  return !hasProse(text, spans, contents) || spans.some(concludes)
    ? undefined
    : 'it has other text beside its findings, and no "conclusion"';
}

export const hasProse = (text: string, spans: Span[], { hasUnknownText }: JsonContents) =>
  hasUnknownText || hasWordsOutside(text, spans) || spans.some((span) => hasComment(text, span));

function conclusionOf(object: Record<string, unknown>, findingCount: number): string | undefined {
  const given = object.conclusion ?? object.overall_correctness;
  if (given === undefined) return undefined;
  const word = textOf(given, 100).toLowerCase().replace(/[ -]/g, '_');
  // These are the words of `codex review`, for which a patch with only minor findings is still correct.
  if (word === 'patch_is_incorrect') return 'problems_found';
  if (word === 'patch_is_correct') return findingCount > 0 ? 'problems_found' : 'no_problems';
  return word || 'unreadable';
}

/** A reviewer may rightly say `problems_found` with no finding, if it keeps an earlier one open or has a framing note. */
export const raisesOtherProblems = (objects: unknown[]) =>
  textsOf(objects, 'framing_notes').length > 0 ||
  entriesOf(objects, 'rulings').some((ruling) => at(ruling, 'result') === 'still_open');

/** A wrapper that holds its model to the schema of version 1, which has no `conclusion`, leaves it only `checked` to refuse in. */
function onlyExcuses(objects: Record<string, unknown>[]): boolean {
  const checked = objects.some(({ conclusion }) => conclusion) ? [] : textsOf(objects, 'checked');
  return (
    checked.length > 0 &&
    checked.every((entry) => /^\W*(I )?(am |was )?(unable|cannot|can.t|could ?n.t|could not|sorry)\b/i.test(entry))
  );
}

/** The name of a language after a code fence does not count. */
function hasWordsOutside(text: string, spans: Span[]): boolean {
  const json = spans.filter(({ value }) => value !== undefined);
  return [0, ...json.map(({ end }) => end)].some((from, index) =>
    /(?<![\p{L}\p{N}])(?!(?<=```)json\w?(?![\p{L}\p{N}]))[\p{L}\p{N}]/iu.test(text.slice(from, json[index]?.start)),
  );
}

/** A repair drops comments, which are prose too. */
const hasComment = (text: string, { repaired, start, end }: Span) =>
  repaired && /\/[/*]/.test(text.slice(start, end).replace(/"[^"\n]*"/g, ''));

/** JSON in the middle of a sentence is being talked about, as when a model quotes a change that tells it what to reply. */
const isQuoted = (text: string, { start, end }: Span) =>
  /\p{L}[ `'"]*$/u.test(text.slice(Math.max(0, start - 10), start)) &&
  /^[ `'",]*\p{Ll}/u.test(text.slice(end, end + 10));
