// Splits source code into tokens, so that two versions of it can be compared apart from their formatting. It knows no
// grammar, only each family of languages' strings, comments and brackets.

import { extname } from 'node:path';

export type Token = {
  text: string;
  line: number;
  /** How many brackets are open before it. */
  depth: number;
  /** Set for the first token of a line. */
  indent?: number;
  isComment?: boolean;
};

/** In `braces` no white space has a meaning. In `python` indentation has one, and in `other` all of it may. */
export type Style = 'braces' | 'python' | 'other';

const isScript = (path: string) => /\.[cm]?[jt]sx?$/i.test(path);
const BRACES = /^\.(c|cc|cpp|cxx|h|hh|hpp|cs|java|kts?|scala|swift|go|rs|dart|zig|proto|json|jsonc|php|groovy)$/;

export function styleOf(path: string): Style {
  const extension = extname(path).toLowerCase();
  if (/^\.pyi?$/.test(extension)) return 'python';
  return isScript(path) || BRACES.test(extension) ? 'braces' : 'other';
}

// A string that is never closed ends with its line or the file, so no text is scanned twice.
const inLine = (quote: string) => String.raw`${quote}[^${quote}\\\n]*(?:\\[^][^${quote}\\\n]*)*${quote}?`;
const overLines = (quote: string) => `${quote}[^]*?(?:${quote}|$)`;
const TEMPLATE = '`[^`\\\\]*(?:\\\\[^][^`\\\\]*)*`?';
// Rust also writes a lifetime with an apostrophe.
const CHARACTER = String.raw`'(?:\\.|[^\\'\n])'`;

// A slash starts a regular expression where no value stands before it.
const REGULAR_EXPRESSION = String.raw`(?<=[(,=:[!&|?] ?|return )/[^/\\\n]*(?:\\.[^/\\\n]*)*/?`;

function patternFor(path: string): RegExp {
  const style = styleOf(path);
  const comment = style === 'braces' ? String.raw`//[^\n]*|/\*[^]*?(?:\*/|$)` : String.raw`#[^\n]*`;
  const strings = [
    overLines('"""'),
    ...(style === 'python' ? [overLines("'''")] : []),
    ...(style === 'braces' ? [TEMPLATE] : []),
    ...(isScript(path) ? [REGULAR_EXPRESSION] : []),
    inLine('"'),
    path.endsWith('.rs') ? CHARACTER : inLine("'"),
  ];
  return new RegExp(String.raw`(\s+)|(${comment})|${strings.join('|')}|[\p{L}\p{N}_$]+|=>|[^]`, 'gu');
}

const OPENER_OF: Record<string, string | undefined> = { ')': '(', ']': '[', '}': '{' };

/** What a formatter may change is left out or made uniform: spaces, the kind of quotes, last commas and semicolons. */
export function tokenize(text: string, path: string): Token[] {
  const style = styleOf(path);
  const inScript = isScript(path);
  const tokens: Token[] = [];
  const open: string[] = [];
  let line = 1;
  let indent: number | undefined = 0;
  for (const [raw, space, comment] of text.replace(/\r\n/g, '\n').matchAll(patternFor(path))) {
    const breaks = raw.includes('\n') ? raw.split('\n') : undefined;
    if (space) {
      // In JavaScript, a line break ends a `return`.
      if (inScript && breaks && tokens.at(-1)?.text === 'return') tokens.push({ text: ';', line, depth: open.length });
      if (breaks || tokens.length === 0) indent = (breaks?.at(-1) ?? raw).length;
      else if (style === 'other') tokens.push({ text: ' ', line, depth: open.length });
    } else if (!(inScript && raw === ';' && tokens.at(-1)?.text !== 'return')) {
      const closes = raw.length === 1 && open.length > 0 && OPENER_OF[raw] === open.at(-1);
      if (closes && indent !== undefined && style !== 'other' && tokens.at(-1)?.text === ',') tokens.pop();
      const uniform = inScript || style === 'python' ? withDoubleQuotes(raw) : raw;
      const isDocstring = style === 'python' && breaks && indent !== undefined && open.length === 0;
      const written = comment || isDocstring ? uniform.replace(/\s+/g, ' ').trim() : uniform;
      tokens.push({ text: written, line, depth: open.length, indent, isComment: comment !== undefined });
      indent = undefined;
      if (closes) open.pop();
      else if (raw === '(' || raw === '[' || raw === '{') open.push(raw);
    }
    line += (breaks?.length ?? 1) - 1;
  }
  return tokens;
}

const withDoubleQuotes = (token: string) =>
  token[0] === "'" && !token.includes('"') ? token.replace(/^'+|'+$/g, (quotes) => '"'.repeat(quotes.length)) : token;
