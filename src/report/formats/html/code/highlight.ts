// Splits lines of code into coloured tokens with highlight.js. Colours are given up before the page would be slow.

import { basename } from 'node:path';
import { createContext, Script } from 'node:vm';
import { all, common, createLowlight } from 'lowlight';
import { sum } from '../../../../platform/lists.ts';
import { missingOpener } from './missing-opener.ts';
import { MAX_LINE_LENGTH } from './rows.ts';

/** `colour` is a class in styles/code.css. */
export type Token = { text: string; colour?: string };

/** Returns the tokens of each line, or undefined if the lines get no colours. */
export type Highlighter = (path: string, lines: string[]) => Token[][] | undefined;

type Tree = ReturnType<ReturnType<typeof createLowlight>['highlight']>;

const MAX_CHARACTERS = 1_000_000;
const MAX_MILLISECONDS = 3000;

const MORE_LANGUAGES = new Set(
  'clojure cmake dart dockerfile elixir erlang fsharp groovy haskell julia nix ocaml powershell protobuf scala'.split(
    ' ',
  ),
);

// The endings that highlight.js does not know by itself.
const ALIASES = { python: ['pyi'], xml: ['htm', 'vue', 'svelte'], ruby: ['gemfile', 'rakefile'], groovy: ['gradle'] };

const SCOPES = {
  keyword: 'keyword doctag template-tag',
  string: 'string regexp char code link',
  comment: 'comment quote',
  constant: 'number literal attr attribute meta symbol bullet variable template-variable selector-class selector-id',
  name: 'title section',
  type: 'type built_in',
  tag: 'name selector-tag selector-pseudo',
  plain: 'subst',
};
const COLOURS = new Map(
  Object.entries(SCOPES).flatMap(([colour, scopes]) => scopes.split(' ').map((scope) => [`hljs-${scope}`, colour])),
);

/** The limits hold for all calls of one highlighter together. */
export function createHighlighter(): Highlighter {
  const more = Object.entries(all).filter(([name]) => MORE_LANGUAGES.has(name));
  const lowlight = createLowlight({ ...common, ...Object.fromEntries(more) });
  lowlight.registerAlias(ALIASES);
  const runInTime = createTimeLimit(MAX_MILLISECONDS);
  let room = MAX_CHARACTERS;

  return (path, lines) => {
    const language = basename(path).toLowerCase().split('.').at(-1) ?? '';
    // A line end inside a line would put every later colour on the wrong row.
    const usable = lines.map((line) => (line.length > MAX_LINE_LENGTH || line.includes('\n') ? '' : line));
    const size = sum(usable.map(({ length }) => length));
    if (size > room || !lowlight.registered(language)) return undefined;
    room -= size;
    const code = [missingOpener(language, usable), ...usable].join('\n');
    const tokens = runInTime(() => toLines(lowlight.highlight(language, code)).slice(1));
    return tokens?.map((line, index) => (usable[index] ? line : [{ text: lines[index] ?? '' }]));
  };
}

/**
 * A grammar's regular expressions can take very long on hostile code, and only `vm` can interrupt one. The function
 * that this returns gives undefined if the work fails, or once all its work together has used up the time.
 */
function createTimeLimit(milliseconds: number) {
  const [context, script] = [createContext(), new Script('work()')];
  let left = milliseconds;
  return <T>(work: () => T): T | undefined => {
    if (left < 1) return undefined;
    const started = performance.now();
    try {
      return script.runInContext(Object.assign(context, { work }), { timeout: Math.ceil(left) }) as T;
    } catch {
      return undefined;
    } finally {
      left -= performance.now() - started;
    }
  };
}

/** Flattens the tree. A token has the colour of the innermost scope that has one. */
function toLines(tree: Tree): Token[][] {
  const lines: Token[][] = [[]];
  const visit = (node: Tree['children'][number], colour: string | undefined) => {
    if (node.type === 'element') {
      const [scope] = [node.properties.className].flat();
      for (const child of node.children) visit(child, COLOURS.get(`${scope}`) ?? colour);
    } else if (node.type === 'text') {
      for (const [index, text] of node.value.split('\n').entries()) {
        if (index > 0) lines.push([]);
        if (text) lines.at(-1)?.push({ text, colour });
      }
    }
  };
  for (const node of tree.children) visit(node, undefined);
  return lines;
}
