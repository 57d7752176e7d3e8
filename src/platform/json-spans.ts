// Finds the pieces of JSON in a text that also holds prose, such as a model's reply.

import { jsonrepair } from 'jsonrepair';
import { tryParseJson } from './json.ts';

/** A stretch of a reply that looks like JSON. */
export type Span = {
  start: number;
  end: number;
  /** Undefined if it is cut off, repeats a key, or cannot be repaired. */
  value: unknown;
  repaired: boolean;
  /** For a span without a value, the values that lie whole inside it. */
  inside: unknown[];
};

type Node = { start: number; end: number; closed: boolean; children: Node[] };

// These bound the work on hostile text.
const MAX_DEPTH = 32;
const MAX_PARSES = 20_000;
const MAX_VALUES = 100_000;
const REPAIR_BUDGET = 200_000;

/** The JSON among a model's prose, in order. Takes time linear in the text. Undefined if there is too much of it. */
export function jsonSpans(text: string): Span[] | undefined {
  const whole = parseStrictly(text);
  if (whole !== undefined) return [{ start: 0, end: text.length, value: whole, repaired: false, inside: [] }];

  let [parses, parseBudget, repairBudget] = [0, 6 * text.length, REPAIR_BUDGET];
  const toSpan = ({ start, end, closed, children }: Node): Span => {
    const affordable = closed && ++parses <= MAX_PARSES && (parseBudget -= end - start) >= 0;
    const strict = affordable ? parseStrictly(text.slice(start, end)) : undefined;
    // Repairing what is cut off would turn `{"findings":[` into a clean review.
    const repaired = affordable && strict === undefined && (repairBudget -= end - start) >= 0;
    const value = repaired ? repair(text.slice(start, end)) : strict;
    const inside =
      value === undefined
        ? children.map(toSpan).flatMap((span) => (span.value === undefined ? span.inside : [span.value]))
        : [];
    return { start, end, value, repaired, inside };
  };
  const spans = outermost(text)?.map(toSpan);
  return parses > MAX_PARSES ? undefined : spans;
}

/** `JSON.parse` keeps only the last value of a repeated key, which would silently drop the others. */
function parseStrictly(text: string): unknown {
  const { colons, values } = countOutsideStrings(text);
  const value = values <= MAX_VALUES ? tryParseJson(text) : undefined;
  return keysIn(value) === colons ? value : undefined;
}

function keysIn(value: unknown): number {
  let keys = 0;
  for (const pending = [value]; pending.length > 0; ) {
    const next = pending.pop();
    if (typeof next !== 'object' || next === null) continue;
    const inner: unknown[] = Object.values(next);
    if (!Array.isArray(next)) keys += inner.length;
    for (const one of inner) pending.push(one);
  }
  return keys;
}

/** Each value takes far more memory than its text, so they are counted before they are parsed. */
function countOutsideStrings(json: string): { colons: number; values: number } {
  let [colons, values] = [0, 0];
  for (let index = 0, quoted = false; index < json.length; index++) {
    if (json[index] === '"') quoted = !quoted;
    else if (quoted) index += Number(json[index] === '\\');
    else if (json[index] === ':') colons++;
    else if (json[index] === ',' || json[index] === '[') values++;
  }
  return { colons, values };
}

function repair(text: string): unknown {
  try {
    // jsonrepair would drop the backslash of `\d`.
    return parseStrictly(
      jsonrepair(text.replace(/\\(.)/gs, (pair, next: string) => (/["'\\/bfnrtu]/.test(next) ? pair : `\\${pair}`))),
    );
  } catch {
    return undefined;
  }
}

const OPENER = /\{\s{0,200}(?:["'“]|\w{1,40} ?:)|\[\s{0,200}[{\]]/g;
// Valid JSON has neither of these inside a string, so each is a fresh start after prose with a stray quote.
const FRESH_START = /^[ \t]{0,8}```|\{\s{0,200}"findings"\s{0,8}:/gm;

function outermost(text: string): Node[] | undefined {
  const nodes: Node[] = [];
  const budget = { nodes: MAX_VALUES };
  let limit = 0;
  for (let opener = find(OPENER, text, 0); opener < text.length; ) {
    if (limit <= opener) limit = find(FRESH_START, text, opener + 1);
    const node = scan(text, opener, limit, budget);
    if (budget.nodes < 0) return undefined;
    nodes.push(node);
    opener = find(OPENER, text, node.end);
  }
  return nodes;
}

function find(pattern: RegExp, text: string, from: number): number {
  pattern.lastIndex = from;
  return pattern.exec(text)?.index ?? text.length;
}

/** Follows brackets and strings from an opening bracket to its partner, or as far as that works. */
function scan(text: string, start: number, limit: number, budget: { nodes: number }): Node {
  const root: Node = { start, end: limit, closed: false, children: [] };
  const open = [root];
  budget.nodes--;
  for (let index = start + 1, quoted = false; index < limit && budget.nodes >= 0; index++) {
    const character = text[index];
    if (character === '"') quoted = !quoted;
    else if (quoted) index += Number(character === '\\');
    else if (character === '{' || character === '[') {
      if (open.length >= MAX_DEPTH) return { ...root, end: index };
      const child: Node = { start: index, end: limit, closed: false, children: [] };
      open.at(-1)?.children.push(child);
      open.push(child);
      budget.nodes--;
    } else if (character === '}' || character === ']') {
      Object.assign(open.pop() ?? root, { end: index + 1, closed: true });
      if (open.length === 0) break;
    }
  }
  return root;
}
