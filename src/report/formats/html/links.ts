// Gives findings, files and lines their ids in the page, and links to them. The page links to nothing outside itself.

import type { Finding, Report } from '../../../../schemas/report.ts';
import { placeOf } from '../wording.ts';
import type { Row } from './code/rows.ts';
import type { Layout } from './layout.ts';
import { type Content, element } from './markup.ts';

export type Links = {
  /** The id of a finding, of a file's section, or of a row that some finding refers to. */
  idOf(target: Finding | Row | string): string | undefined;
  /** A link to the target, or the bare content if the target is not on the page. */
  to(target: Finding | Row | string, content: Content, className?: string): Content;
  /** `file:line`, as a link to that line, or else to its file. */
  toPlace: (place: Pick<Finding, 'file' | 'line'>) => Content;
};

/**
 * Whether an id from a report can stand in an address or a command as it is. Our own ids all can. Quoting the others
 * would not be enough, because shells differ, and a leading dash or a comma would still change what the command does.
 */
export const isPlainId = (id: string) => /^\w[\w.:-]{0,99}$/.test(id);

export function createLinks({ findings, set_aside }: Report, { files }: Layout): Links {
  const ids = new Map<Finding | Row | string, string>();
  const taken = new Set<string>();
  const everyFinding = [...findings, ...set_aside];
  for (const [index, finding] of everyFinding.entries()) {
    ids.set(finding, isPlainId(finding.id) && !taken.has(finding.id) ? `finding-${finding.id}` : `entry-${index + 1}`);
    taken.add(finding.id);
  }

  const referredTo = new Set(everyFinding.flatMap(({ related = [] }) => related.map(placeOf)));
  const rowAt = new Map<string, Row>();
  for (const [index, { path, blocks }] of files.entries()) {
    ids.set(path, `file-${index + 1}`);
    for (const row of blocks.flatMap(({ rows }) => rows)) {
      const place = row.new !== undefined && placeOf({ file: path, line: row.new });
      if (!place || !referredTo.has(place) || rowAt.has(place)) continue;
      rowAt.set(place, row);
      ids.set(row, `file-${index + 1}-line-${row.new}`);
    }
  }

  const to: Links['to'] = (target, content, className) =>
    element(
      ids.has(target) ? 'a' : 'span',
      { class: className, href: ids.has(target) && `#${ids.get(target)}` },
      content,
    );
  return {
    idOf: (target) => ids.get(target),
    to,
    toPlace: (place) => to(rowAt.get(placeOf(place)) ?? place.file, placeOf(place), 'path'),
  };
}
