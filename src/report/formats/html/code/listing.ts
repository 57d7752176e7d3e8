// Renders rows of code with their line numbers and colours. The diff, excerpts, suggestions and tests all use it.

import type { Finding } from '../../../../../schemas/report.ts';
import { plural } from '../../../../platform/text.ts';
import type { Links } from '../links.ts';
import { type Content, element, type Markup, shorten } from '../markup.ts';
import { editedRanges, type Range } from './edited-ranges.ts';
import type { Highlighter, Token } from './highlight.ts';
import { MAX_LINE_LENGTH, type Row } from './rows.ts';

/** What every part of the page that shows code needs. */
export type PageTools = { links: Links; highlight: Highlighter; folded: Set<Finding>; hasCommands: boolean };

const TAGS = { context: 'code', added: 'ins', removed: 'del', remark: 'em' };

/** One element for each row. The numbers and the sign are drawn by the styles, so copied code does not hold them. */
export function renderRows(path: string, rows: Row[], { links, highlight }: PageTools): Markup[] {
  const tokens = tokensOf(path, rows, highlight);
  const edited = editedRanges(rows);
  return rows.map((row) => {
    const coloured = row.text.length <= MAX_LINE_LENGTH ? tokens.get(row) : undefined;
    const code = paint(coloured ?? [{ text: shorten(row.text, MAX_LINE_LENGTH) }], edited.get(row));
    const attributes = { class: `row ${row.kind}`, id: links.idOf(row), 'data-old': row.old, 'data-new': row.new };
    return element('div', attributes, element(TAGS[row.kind], {}, code));
  });
}

const MAX_LISTING_ROWS = 500;

/** Code in a frame of its own, inside a finding. */
export function listing(path: string, rows: Row[], tools: PageTools): Markup {
  const hidden = rows.length - MAX_LISTING_ROWS;
  const remark: Row[] = hidden > 0 ? [{ kind: 'remark', text: `… (${plural(hidden, 'more line')})` }] : [];
  const hasNumbers = rows.some((row) => (row.old ?? row.new) !== undefined);
  return element(
    'div',
    { class: hasNumbers ? 'listing' : 'listing unnumbered' },
    renderRows(path, [...rows.slice(0, MAX_LISTING_ROWS), ...remark], tools),
  );
}

export const splitLines = (text: string) => text.split(/\r?\n/);

export const plainRows = (text: string) =>
  splitLines(text.trimEnd()).map((line): Row => ({ kind: 'context', text: line }));

/** Each side is coloured as a whole, because a comment or a string may span lines. */
function tokensOf(path: string, rows: Row[], highlight: Highlighter): Map<Row, Token[] | undefined> {
  const tokens = new Map<Row, Token[] | undefined>();
  const sides = rows.some(({ kind }) => kind === 'removed') ? ['removed', 'added'] : ['added'];
  for (const changed of sides) {
    const side = rows.filter(({ kind }) => kind === 'context' || kind === changed);
    const lines = highlight(
      path,
      side.map(({ text }) => text),
    );
    for (const [index, row] of side.entries()) tokens.set(row, lines?.[index]);
  }
  return tokens;
}

function paint(tokens: Token[], edited: Range | undefined): Content {
  const spans = (some: Token[]) =>
    some.map(({ text, colour }) => (colour ? element('span', { class: colour }, text) : text));
  if (!edited || edited.from === edited.to) return spans(tokens);
  return [
    spans(sliceTokens(tokens, 0, edited.from)),
    element('mark', {}, spans(sliceTokens(tokens, edited.from, edited.to))),
    spans(sliceTokens(tokens, edited.to, Infinity)),
  ];
}

function sliceTokens(tokens: Token[], from: number, to: number): Token[] {
  let offset = 0;
  return tokens.flatMap(({ text, colour }) => {
    const part = text.slice(Math.max(0, from - offset), Math.max(0, to - offset));
    offset += text.length;
    return part ? { text: part, colour } : [];
  });
}
