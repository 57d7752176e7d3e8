// Decides whether a reply that lists no findings really means that the reviewer found none.

import { at, listAt } from '../../backends/json.ts';
import type { Span } from '../platform/json-spans.ts';
import { textOf } from '../reviewers/reply-fields.ts';

const UNABLE = String.raw`(cannot|can['’]?t|could ?n[o'’]t|did ?n[o'’]t|won['’]?t|will not|unable to|not able to|failed to)`;
const THE_JOB =
  '(review|help|assist|comply|do|perform|provide|complete|continue|proceed|read|access|open|see the|analy[sz]e|examine)';
const REFUSAL = new RegExp(
  String.raw`\b${UNABLE} (\w+ly )?${THE_JOB}\b|\bI(['’]m| am)? (sorry|apologi[sz]e|(must |have to )?(decline|refuse))|^sorry\b|\bno review\b|\bnot (been )?reviewed\b|抱歉|无法(审|访|读)|申し訳`,
  'im',
);

/** A finding in words, such as `HIGH: a.py:3 …`. */
export const PROSE_FINDING =
  /\b(critical|high|major|blocker)\W{0,3}[:\])–—]|\bseverity\W{1,4}(critical|high|medium)\b/i;

const INTRODUCES_AN_EXAMPLE = /\b(example|e\.g\.|such as|format|template|would|if)\b[^.\n]*\s*(```\w*\s*|`)?$/i;

/** Why a text whose `replies` list no findings is not a clean review, if it is not. */
export function doubtAboutNone(text: string, spans: Span[], replies: Span[]): string | undefined {
  if (!text.trim()) return 'it is empty';
  const prose = [0, ...spans.map(({ end }) => end)]
    .map((from, index) => text.slice(from, spans[index]?.start))
    .join(' ');
  const meant = replies.some(({ start, end, value, repaired }) => {
    if (repaired && !/findings["']?\s*:\s*\[\s*\]/.test(text.slice(start, end))) return false;
    if (Array.isArray(value)) return spans.length === 1 && !/\p{L}/u.test(prose.replace(/```\w*/g, ''));
    const sentenceGoesOn = /^[ `'",;)]*\p{Ll}/u.test(text.slice(end, end + 200));
    return !sentenceGoesOn && !INTRODUCES_AN_EXAMPLE.test(text.slice(Math.max(0, start - 200), start));
  });
  if (!meant)
    return replies.length > 0 ? 'it only quotes an empty list' : 'it holds no JSON object with a "findings" list';
  if (PROSE_FINDING.test(prose) || /(?<!\\)"claim"\s{0,8}:/.test(text))
    return 'its list is empty, but it speaks of a finding';
  return REFUSAL.test(prose) || replies.some(({ value }) => refusesInside(value)) ? 'it reads as a refusal' : undefined;
}

/** A model that is held to the schema has only `checked` to refuse in. */
function refusesInside(reply: unknown): boolean {
  const checked = listAt(reply, 'checked').map((entry) => textOf(entry, 500));
  const isExcuse = (entry: string) =>
    /^\W*(I|unable|cannot|could|sorry|nothing|no review|none)\b/i.test(entry) && REFUSAL.test(entry);
  return Boolean(at(reply, 'error')) || (checked.length > 0 && checked.every(isExcuse));
}
