// Cuts a file's tokens into statements, and tells a function from a container such as a class. It goes by brackets,
// indentation and the first line. Where that misleads it, a statement comes out too long, which only ends a dismissal
// sooner.

import type { Style, Token } from './tokens.ts';

/** The tokens from `from` up to, but not including, `to`. */
export type Range = { from: number; to: number };

// A line that starts with one of these belongs to the statement before it, however it is indented.
const CONTINUES = /^([)\]}{.?:]|end|else|elif|elsif|except|finally|catch|rescue|ensure|fi|done|esac|where|then|do)$/;

export function statementsIn(tokens: Token[], { from, to }: Range, style: Style): Range[] {
  const first = tokens.slice(from, Math.min(to, from + 1000)).find(({ isComment }) => !isComment) ?? tokens[from];
  const { depth: level = 0, indent: margin = 0 } = first ?? {};
  const starts: number[] = [];
  // A comment at the margin is a statement of its own, unless the statement before it goes on after it.
  let comments: number[] = [];
  let afterDecorator = false;
  for (let index = from; index < to; index++) {
    const { depth, indent, isComment } = tokens[index]!;
    if (indent === undefined) continue;
    const isAtMargin = depth <= level && indent <= margin;
    if (isAtMargin && isComment) {
      comments.push(index);
      continue;
    }
    const continues = continuesStatement(tokens, index, starts.at(-1) ?? index, style);
    const isStart = starts.length === 0 || (isAtMargin && !continues && !afterDecorator);
    if (isStart) for (const start of [...comments, index]) starts.push(start);
    comments = [];
    if (isAtMargin) afterDecorator = style !== 'other' && isDecorator(tokens, index);
  }
  return [...starts, ...comments].map((start, index, all) => ({ from: start, to: all[index + 1] ?? to }));
}

function continuesStatement(tokens: Token[], index: number, start: number, style: Style): boolean {
  const textAt = (offset: number) => tokens[index + offset]?.text ?? '';
  // YAML need not indent a list below its key.
  if (style === 'other' && textAt(0) === '-') return tokens[start]?.text !== '-';
  const isNextObject = textAt(0) === '{' && textAt(-1) === ',' && textAt(-2) === '}';
  return CONTINUES.test(textAt(0)) && !isNextObject;
}

const isDecorator = (tokens: Token[], index: number) =>
  tokens[index]?.text === '@' || (tokens[index]?.text === '#' && tokens[index + 1]?.text === '[');

const FUNCTION_WORD = /^(def|defp|function|func|fn|fun|sub|proc|=>)$/;
const CONTROL_WORD = /^(if|for|foreach|while|switch|try|do|with|using|match|when|loop|unless|case)$/;
const CONTAINER_WORD = /^(class|struct|impl|trait|interface|namespace|module|mod|extension|object|enum|defmodule)$/;

export type Shape =
  { kind: 'function'; name: string } | { kind: 'container'; name: string; body: Range } | { kind: 'plain' };

export function shapeOf(tokens: Token[], statement: Range, style: Style): Shape {
  const { from, to } = headerOf(tokens, statement, style);
  const header = tokens.slice(from, to).filter(({ text, isComment }) => text !== ' ' && !isComment);
  const all = header.map(({ text }) => text);
  const outer = header.filter(({ depth }) => depth === header[0]?.depth).map(({ text }) => text);
  if (CONTROL_WORD.test(all[0] ?? '')) return { kind: 'plain' };

  const keyword = outer.findIndex((text) => CONTAINER_WORD.test(text));
  const parenthesis = outer.indexOf('(');
  const declares = keyword >= 0 && /^[\p{L}_<]/u.test(outer[keyword + 1] ?? '');
  const isData = /(^|[=:]|default) ?[[{]$/.test(all.slice(-2).join(' ')) && parenthesis < 0;
  const isKey = style === 'other' && all.at(-1) === ':';
  const hasFunctionWord = outer.some((text) => FUNCTION_WORD.test(text));
  // `class A(B)` is a container, but in C#, `object Get(int id)` is a method.
  const hasBases = parenthesis === keyword + 2 && outer[keyword] !== 'object';
  if (!hasFunctionWord && ((declares && (parenthesis < 0 || hasBases)) || isData || isKey)) {
    const body = bodyOf(tokens, statement, to);
    if (body) return { kind: 'container', name: all.join(' '), body };
  }

  const hasSignature = style !== 'python' && parenthesis > 0 && outer.at(-1) === '{';
  const takesCallback = all.some((text, at) => text === 'function' || (text === '=>' && all[at + 1] === '{'));
  if (!hasFunctionWord && !hasSignature && !takesCallback) return { kind: 'plain' };
  // The name is what stands before the parameters, with the title of a test or the path of a route.
  const end = all.findIndex((text, at) => text === '(' && !(at === 1 && all[0] === 'func'));
  const title = /^["'`]/.test(all[end + 1] ?? '') ? all[end + 1] : '';
  return { kind: 'function', name: [...(end < 0 ? all : all.slice(0, end)), title].join(' ') };
}

/** What follows the decorators, up to the bracket that opens a block or, in a language without those, the line's end. */
function headerOf(tokens: Token[], { from, to }: Range, style: Style): Range {
  const level = tokens[from]?.depth;
  const startsLine = (index: number) => tokens[index]?.indent !== undefined && tokens[index]?.depth === level;
  let start = from;
  for (let index = from + 1; index < to && isDecorator(tokens, start); index++) if (startsLine(index)) start = index;
  for (let index = start; index < to; index++) {
    const { text, depth } = tokens[index]!;
    if (style !== 'braces' && index > start && startsLine(index)) return { from: start, to: index };
    const opensBlock = (text === '{' || text === '[') && tokens[index + 1]?.indent !== undefined;
    if (depth === level && (opensBlock || (text === '{' && style === 'braces'))) return { from: start, to: index + 1 };
  }
  return { from: start, to };
}

/** The lines after the header, without those that close the block. */
function bodyOf(tokens: Token[], statement: Range, headerEnd: number): Range | undefined {
  const margin = tokens[statement.from]?.indent ?? 0;
  let [from, to] = [headerEnd, statement.to];
  while (from < to && tokens[from]?.indent === undefined) from++;
  for (let index = to - 1; index >= from; index--) {
    const { text, indent } = tokens[index]!;
    if (indent === undefined) continue;
    if (indent <= margin && CONTINUES.test(text)) to = index;
    break;
  }
  return from < to ? { from, to } : undefined;
}
