// Lists what a reviewer may have meant by a path or a quote. Models add prefixes, diff markers, line numbers and ellipses.

import { posix } from 'node:path';
import { unique } from '../platform/lists.ts';
import { toRealPath } from '../workspace/inert-names.ts';
import { normalizeCode } from './code-view.ts';

/** The path as given, then tidied, then without a prefix from the diff, then without a function's name after it. */
export function spellingsOf(given: string): string[] {
  const slashed = posix.normalize(given.replaceAll('\\', '/').replace(/^file:\/\//, ''));
  const tidy = toRealPath(slashed.replace(/^.*\/ws\/checkout\//, ''));
  const bare = tidy.replace(/^([ab]\/)?(checkout\/|base\/)?/, '');
  return [given, tidy.replace(/^checkout\//, ''), tidy, bare, bare.replace(/(?<=\.\w+)[:#(, ][^/]*$/, '')];
}

export const tidyPath = (given: string) => spellingsOf(given)[1] ?? given;

const quotedLines = (quote: string) => quote.split('\n').filter((line) => !/^\s*```/.test(line));

const withoutMarkers = (line: string) => line.replace(/^(\s*\d+\s*[:|→\t]|[+-])/, '').replace(/^\s*`(.*)`\s*$/, '$1');

/** The quote as it is, without diff markers and line numbers, and as the lines of a cell stand in a notebook. */
export function wholeQuoteForms(quote: string): string[] {
  const lines = quotedLines(quote);
  const inNotebook = JSON.stringify(lines.map((line) => `${line}\n`)).slice(2, -4);
  return unique([lines.join(''), lines.map(withoutMarkers).join(''), inNotebook].map(normalizeCode)).filter(Boolean);
}

/** The whole quote, and then its longest stretches between ellipses and comments. */
export function quoteForms(quote: string): string[] {
  const fragments = quotedLines(quote)
    .flatMap((line) => withoutMarkers(line).split(/\.{3}|…|\s(?:#|\/\/|<-+)\s/))
    .map(normalizeCode)
    .filter(({ length }) => length >= 10);
  return unique([...wholeQuoteForms(quote), ...fragments.sort((a, b) => b.length - a.length).slice(0, 6)]);
}
