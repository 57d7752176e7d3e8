// Finds the scope of each line of a file. A scope is the code that a decision about that line rests on: the outermost
// function that holds it or, outside any function, its statement and those around it.

import { digest } from '../platform/digest.ts';
import { countWhile, groupBy, unique } from '../platform/lists.ts';
import { MASK } from '../platform/secrets.ts';
import { type Range, shapeOf, statementsIn } from './statements.ts';
import { type Style, styleOf, type Token, tokenize } from './tokens.ts';

export type Scope = {
  /** Changes when the code is edited, but not when it is moved or reformatted. */
  hash: string;
  /** For a function, a hash of its name and of the names of the classes around it. */
  name?: string;
  /** If the file has this very code several times, which one it is, such as `2/3`. */
  copy?: string;
  /** The tokens whose scope it is. */
  own: Range;
};

// Outside a function, this many statements on each side count. They often hold the check that makes a line safe.
const NEIGHBOURS = 2;
const MAX_NESTING = 8;

export class FileScopes {
  readonly byHash: Map<string, [Scope, ...Scope[]]>;
  readonly byName: Map<string | undefined, [Scope, ...Scope[]]>;
  readonly #all: Scope[];
  readonly #tokens: Token[];
  readonly #style: Style;
  readonly #contentId: string;

  /** Masking hides an edit of a secret, so a scope with a mask in it also depends on the `contentId` of its file. */
  constructor(text: string, path: string, contentId = '') {
    this.#tokens = tokenize(text, path);
    this.#style = styleOf(path);
    this.#contentId = contentId;
    this.#all = numberCopies(this.#scopesIn({ from: 0, to: this.#tokens.length }, []));
    this.byHash = groupBy(this.#all, ({ hash }) => hash);
    this.byName = groupBy(this.#all, ({ name }) => name);
  }

  hashOfFile(): string {
    return digest([this.#contentOf({ from: 0, to: this.#tokens.length })], 12);
  }

  /** The scope of a line, and which of its tokens the line holds. A blank line counts as the end of the one before. */
  at(line: number): { scope: Scope; span: [number, number] } | undefined {
    const last = Math.max(0, countWhile(this.#tokens, (token) => token.line <= line) - 1);
    const first = Math.min(
      last,
      countWhile(this.#tokens, (token) => token.line < line),
    );
    const scope = this.#all[countWhile(this.#all, ({ own }) => own.from <= first) - 1];
    return scope && { scope, span: [first - scope.own.from, last - scope.own.from] };
  }

  /** The line of a scope's token, counted from its first. */
  lineOf({ own }: Scope, offset: number): number {
    return this.#tokens[Math.min(own.from + offset, own.to - 1)]?.line ?? 1;
  }

  #scopesIn(range: Range, containers: string[]): Scope[] {
    const statements = statementsIn(this.#tokens, range, this.#style).map((own) => ({
      own,
      shape: shapeOf(this.#tokens, own, this.#style),
      text: this.#contentOf(own),
    }));
    const code = statements.filter(({ own }) => !this.#tokens[own.from]?.isComment);
    // In TOML and INI files, a heading in brackets says what the lines after it are about.
    let heading = '';
    return statements.flatMap(({ own, shape, text }): Scope[] => {
      if (this.#style === 'other' && this.#tokens[own.from]?.text === '[') heading = text;
      if (shape.kind === 'function')
        return [{ own, hash: digest([text], 12), name: digest([...containers, shape.name], 8) }];
      if (shape.kind === 'container' && containers.length < MAX_NESTING) {
        // A finding on the first or the last line of a class is about the class as a whole.
        const hash = digest([...containers, text], 12);
        return [
          { own: { from: own.from, to: shape.body.from }, hash },
          ...this.#scopesIn(shape.body, [...containers, digest([shape.name])]),
          ...(shape.body.to < own.to ? [{ own: { from: shape.body.to, to: own.to }, hash: digest([hash], 12) }] : []),
        ];
      }
      const before = countWhile(code, (other) => other.own.from < own.from);
      const after = countWhile(code, (other) => other.own.from <= own.from);
      const plainOf = (some: typeof code) =>
        some.filter((other) => other.shape.kind === 'plain').map((other) => other.text);
      const above = plainOf(code.slice(Math.max(0, before - NEIGHBOURS), before));
      const below = plainOf(code.slice(after, after + NEIGHBOURS));
      return [
        { own, hash: digest([[...containers, heading, above.length, ...above, text, ...below].join('\0\0')], 12) },
      ];
    });
  }

  /** A long text is hashed, because it counts in the scope of each statement around it. */
  #contentOf(range: Range): string {
    const text = this.#textOf(range);
    const whole = MASKED.test(text) ? `${text}\0${this.#contentId}` : text;
    return whole.length > 200 ? digest([whole]) : whole;
  }

  /** Where layout has a meaning, a line starts with the rank of its indentation, so that the width of a step has none. */
  #textOf({ from, to }: Range): string {
    const tokens = this.#tokens.slice(from, to);
    const hasLayout = ({ indent, depth, isComment }: Token) =>
      indent !== undefined && !isComment && (this.#style === 'other' || (this.#style === 'python' && depth === 0));
    const indents = unique(tokens.filter(hasLayout).map(({ indent = 0 }) => indent)).sort((a, b) => a - b);
    const ranks = new Map(indents.map((indent, rank) => [indent, rank]));
    return tokens
      .map((token) => (hasLayout(token) ? `\n${ranks.get(token.indent ?? 0)}\0${token.text}` : token.text))
      .join('\0');
  }
}

// Outside a string, the mask is several tokens.
const MASKED = new RegExp((MASK.match(/\w+/g) ?? []).join('[\\0 ]+'));

function numberCopies(scopes: Scope[]): Scope[] {
  const counts = new Map<string, number>();
  const keyOf = ({ hash, name }: Scope) => `${hash} ${name}`;
  const numbers = scopes.map((scope) => {
    const number = (counts.get(keyOf(scope)) ?? 0) + 1;
    counts.set(keyOf(scope), number);
    return number;
  });
  return scopes.map((scope, index) => {
    const count = counts.get(keyOf(scope));
    return count === 1 ? scope : { ...scope, copy: `${numbers[index]}/${count}` };
  });
}
