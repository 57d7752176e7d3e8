// Tells whether an edit leaves a file's syntax as sound as it was. A parser is loaded only when a file needs it.

import { createRequire } from 'node:module';
import { extname } from 'node:path';
import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import { tryParseJson } from '../../platform/json.ts';

const GRAMMARS = {
  bash: 'sh bash',
  'c-sharp': 'cs',
  cpp: 'c h cc cpp cxx hh hpp',
  css: 'css',
  go: 'go',
  java: 'java',
  javascript: 'js jsx mjs cjs',
  php: 'php',
  powershell: 'ps1 psm1',
  python: 'py pyi',
  ruby: 'rb',
  rust: 'rs',
  tsx: 'tsx',
  typescript: 'ts mts cts',
};

// A hostile file can keep a parser busy for minutes. What is not parsed in this time is not offered.
const PARSING_MS = 10_000;

/** Returns a test of an edit. All the edits that it is asked about share one time limit. */
export function createSyntaxCheck() {
  const endsAt = performance.now() + PARSING_MS;
  return async (path: string, before: string, after: string): Promise<boolean> => {
    const errors = await countErrors(path, after, endsAt);
    if (errors === 0) return true;
    // Without a parser, or in a file that has errors already, a new error can go unnoticed. Brackets still tell.
    const isNoWorse = errors === undefined || errors <= ((await countErrors(path, before, endsAt)) ?? 0);
    return errors !== Infinity && isNoWorse && openBrackets(before) === openBrackets(after);
  };
}

export type SyntaxCheck = ReturnType<typeof createSyntaxCheck>;

const openBrackets = (text: string) =>
  ['()', '[]', '{}'].map(([open = '', close = '']) => text.split(open).length - text.split(close).length).join();

/** Undefined if there is no parser for the file, and infinite if time ran out. */
async function countErrors(path: string, text: string, endsAt: number): Promise<number | undefined> {
  const isLate = () => performance.now() > endsAt;
  if (isLate()) return Infinity;
  const extension = extname(path).slice(1).toLowerCase();
  if (extension === 'json' || extension === 'ipynb') return tryParseJson(text) === undefined ? 1 : 0;
  if (extension === 'yaml' || extension === 'yml')
    return (await import('yaml')).parseAllDocuments(text, { logLevel: 'silent' }).flatMap(({ errors }) => errors)
      .length;
  if (extension === 'toml') return countTomlErrors(text);

  const [grammar] = Object.entries(GRAMMARS).find(([, known]) => known.split(' ').includes(extension)) ?? [];
  if (!grammar) return undefined;
  const parser = await parserFor(grammar);
  // A parser that was stopped would otherwise go on with its last text.
  parser.reset();
  const tree = parser.parse(text, null, { progressCallback: isLate });
  if (!tree) return Infinity;
  const errors = countErrorNodes(tree.rootNode) + (grammar === 'python' ? countMisindented(tree.rootNode) : 0);
  tree.delete();
  return errors;
}

async function countTomlErrors(text: string): Promise<number> {
  const { parse } = await import('smol-toml');
  try {
    parse(text);
    return 0;
  } catch {
    return 1;
  }
}

const parsers = new Map<string, Promise<Parser>>();
let started: Promise<void> | undefined;

function parserFor(grammar: string): Promise<Parser> {
  const load = async () => {
    const { Language, Parser } = (await import('@vscode/tree-sitter-wasm')).default;
    await (started ??= Parser.init());
    const file = createRequire(import.meta.url).resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${grammar}.wasm`);
    return new Parser().setLanguage(await Language.load(file));
  };
  const parser = parsers.get(grammar) ?? load();
  parsers.set(grammar, parser);
  return parser;
}

function countErrorNodes(root: Node): number {
  const broken = root.hasError ? [root] : [];
  let count = 0;
  for (const node of broken) {
    const inner = node.children.filter((child): child is Node => child?.hasError === true);
    if (node.isError || inner.length === 0) count++;
    for (const child of inner) broken.push(child);
  }
  return count;
}

/** Python's grammar accepts an empty block, and statements that do not line up, both of which Python refuses. */
function countMisindented(root: Node): number {
  const columnOf = (node: Node | null | undefined) => node?.startPosition.column ?? 0;
  const blocks = [root, ...root.descendantsOfType('block')].filter((block) => block !== null);
  const misindented = blocks.filter((block) => {
    const statements = block.namedChildren.filter((child): child is Node => child !== null && !child.isExtra);
    const column = block === root ? 0 : columnOf(statements[0]);
    const startsLine = (one: Node, index: number) => one.startPosition.row !== statements[index - 1]?.endPosition.row;
    const isIndented = block === root || column > columnOf(block.parent);
    return !isIndented || statements.filter(startsLine).some((one) => columnOf(one) !== column);
  });
  const clauses = root.descendantsOfType(['elif_clause', 'else_clause', 'except_clause', 'finally_clause']);
  return misindented.length + clauses.filter((clause) => columnOf(clause) !== columnOf(clause?.parent)).length;
}
