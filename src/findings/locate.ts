// Checks the file, line and quote of a finding against the snapshot and the diff, and finds where that code really is.

import { posix } from 'node:path';
import type { Place } from '../../schemas/report.ts';
import { type FileDiff, linesOnSide } from '../change/change.ts';
import { unique } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { toRealPath } from '../workspace/inert-names.ts';
import type { Workspace } from '../workspace/prepare.ts';
import type { Snapshot } from '../workspace/snapshot.ts';
import { CodeView, type Match, normalizeCode } from './code-view.ts';

export type Pointer = { file: string; line: number | null; quote: string };
export type Locate = (pointer: Pointer) => Place;

type Views = { added: CodeView; removed: CodeView; whole: CodeView; file?: FileDiff };

const CONTEXT_LINES = 2;

export const unplaced = ({ file, line }: Pick<Pointer, 'file' | 'line'>, location: 'none' | 'not_found'): Place => ({
  file,
  line,
  location,
  side: 'new',
  in_diff: false,
  excerpt: null,
});

export function createLocator({
  snapshot,
  files,
  newCommits,
}: Pick<Workspace, 'snapshot' | 'files' | 'newCommits'>): Locate {
  const inChange = locatorFor(snapshot, files);
  const inNewCommits = newCommits && locatorFor(snapshot, newCommits.files);
  // A line that one round added and the next deleted is only in the diff of the new commits.
  return (pointer) => {
    const place = inChange(pointer);
    return place.location === 'not_found' && inNewCommits ? { ...inNewCommits(pointer), in_diff: false } : place;
  };
}

function locatorFor(snapshot: Pick<Snapshot, 'modes' | 'read'>, files: FileDiff[]): Locate {
  const renamed = files.filter(({ status }) => status === 'renamed').map((file) => [file.oldPath, file] as const);
  const changed = new Map([...renamed, ...files.map((file) => [file.path, file] as const)]);
  const cache = new Map<string, Views>();
  const viewsOf = (path: string): Views => {
    const file = changed.get(path);
    const lines = snapshot.read(path)?.replace(/\n$/, '').split('\n') ?? [];
    const whole = new CodeView(lines.map((text, index) => ({ number: index + 1, text, changed: false })));
    return {
      file,
      whole,
      added: new CodeView(linesOnSide(file?.hunks ?? [], 'new')),
      removed: new CodeView(linesOnSide(file?.hunks ?? [], 'old')),
    };
  };

  return (pointer) => {
    if (!pointer.file) return unplaced(pointer, 'none');
    const spellings = spellingsOf(pointer.file);
    const ending = (paths: Iterable<string>) => {
      const [only, ...others] = [...paths].filter((known) => known.endsWith(`/${spellings[1]}`));
      return others.length === 0 ? only : undefined;
    };
    const known =
      spellings.find((path) => changed.has(path) || snapshot.modes.has(path)) ??
      ending(changed.keys()) ??
      ending(snapshot.modes.keys());
    const path = changed.get(known ?? '')?.path ?? known;
    if (path === undefined) return unplaced({ ...pointer, file: spellings[1] ?? '' }, 'not_found');
    const views = cache.get(path) ?? viewsOf(path);
    cache.set(path, views);
    return placeIn(views, { ...pointer, file: path });
  };
}

/** As given, then tidied, then without what may be a prefix. */
function spellingsOf(given: string): string[] {
  const slashed = posix.normalize(given.replaceAll('\\', '/').replace(/^file:\/\//, ''));
  const tidy = toRealPath(slashed.replace(/^.*\/ws\/checkout\//, ''));
  const folders = tidy.split('/');
  const shorter = /^(\/|\w:\/)/.test(tidy) ? folders.map((_, index) => folders.slice(index).join('/')) : [];
  const bare = tidy.replace(/^([ab]\/)?(checkout\/)?/, '');
  return [given, tidy.replace(/^checkout\//, ''), tidy, bare, bare.replace(/(::?|#)[\w.]+(\(\))?$/, ''), ...shorter];
}

function placeIn(views: Views, pointer: Pointer): Place {
  const { file, line, quote } = pointer;
  const needles = needlesOf(quote);
  // There is no text to hold a quote against in a binary, or in a file that was withheld.
  const opaque =
    views.file && (views.file.binary || views.file.withheld || (!views.whole.at(1) && views.file.hunks.length === 0));
  if (opaque || (needles.length === 0 && line === null)) {
    return { ...unplaced(pointer, 'none'), location: views.file ? 'changed' : 'unchanged' };
  }
  const found = needles.length > 0 ? search(views, needles, line) : atLine(views, line ?? 0);
  if (!found) return unplaced(pointer, 'not_found');

  const { side, first, last } = found;
  const diff = side === 'old' ? views.removed : views.added;
  const span = Array.from({ length: Math.min(last - first + 1, 200) }, (_, index) => first + index);
  const at =
    line !== null && first <= line && line <= last ? line : (span.find((number) => diff.at(number)?.changed) ?? first);
  const shown = side === 'new' && !diff.at(at) ? [views.whole] : side === 'new' ? [diff, views.whole] : [diff];
  const context = Array.from({ length: 2 * CONTEXT_LINES + 1 }, (_, index) =>
    shown.map((view) => view.at(at - CONTEXT_LINES + index)).find(Boolean),
  );
  const lines = context.filter((one) => one !== undefined);
  return {
    file,
    line: at,
    side,
    location: span.some((number) => diff.at(number)?.changed) ? 'changed' : 'unchanged',
    in_diff: diff.at(at) !== undefined,
    excerpt: {
      start: lines[0]?.number ?? at,
      lines: lines.map(({ text }) => clip(text.replace(/\r$/, ''), 300)),
    },
  };
}

type Found = Match & { side: Place['side'] };

function atLine({ added, removed, whole }: Views, line: number): Found | undefined {
  const side = added.at(line) || whole.at(line) ? 'new' : removed.at(line) && 'old';
  return side && { side, first: line, last: line };
}

/** Of the best needle that occurs at all, the occurrence nearest to the line given. The diff wins a tie. */
function search({ added, removed, whole }: Views, needles: string[], line: number | null): Found | undefined {
  const distance = ({ first, last }: Match) => (line === null ? 0 : Math.max(first - line, line - last, 0));
  for (const needle of needles) {
    const within = (view: CodeView, side: Found['side']) =>
      view.around(line ?? 0, needle).map((match) => ({ ...match, side }));
    const present = [...within(added, 'new'), ...within(whole, 'new')];
    // Code that is still there is meant, unless the line given is the very one that was deleted.
    const gone = within(removed, 'old').filter(
      (match) => present.length === 0 || (distance(match) === 0 && removed.at(match.first)?.changed),
    );
    const [nearest] = [...present, ...gone].sort((a, b) => distance(a) - distance(b));
    if (nearest) return nearest;
  }
  return undefined;
}

/** The whole quote, then the same without diff markers and line numbers, then its longest stretches between ellipses and comments. */
function needlesOf(quote: string): string[] {
  const lines = quote.split('\n').filter((line) => !/^\s*```/.test(line));
  const bare = lines.map((line) => line.replace(/^(\s*\d+\s*[:|→\t]|[+-])/, '').replace(/^\s*`(.*)`\s*$/, '$1'));
  const fragments = bare
    .flatMap((line) => line.split(/\.{3}|…|\s(?:#|\/\/|<-+)\s/))
    .map(normalizeCode)
    .filter(({ length }) => length >= 10);
  const longest = fragments.sort((a, b) => b.length - a.length).slice(0, 6);
  return unique([normalizeCode(lines.join('')), normalizeCode(bare.join('')), ...longest]).filter(Boolean);
}
