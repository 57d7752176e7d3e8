// Renders who read what: a table of files against reviewers, and what each reviewer says that it checked.

import type { Coverage, Report } from '../../../../schemas/report.ts';
import { unique } from '../../../platform/lists.ts';
import { plural } from '../../../platform/text.ts';
import { needsReader, omissionOf } from '../../coverage.ts';
import type { Links } from './links.ts';
import { type Content, element } from './markup.ts';
import { inlineProse } from './prose.ts';
import { bullets, disclosure, icon, muted, section } from './widgets.ts';

const MAX_ROWS = 1000;

/** Whether nobody read a file that needs a reader. */
export const isGap = (entry: Coverage) => needsReader(omissionOf(entry));

export function coverageSection({ coverage, reviewers }: Report, links: Links): Content {
  if (coverage.length === 0) return undefined;
  const names = unique([...reviewers.map(({ name }) => name), ...coverage.flatMap((entry) => entry.reviewers)]);
  // The files that nobody read come first, then those that the fewest read.
  const rank = (entry: Coverage) => (isGap(entry) ? -2 : entry.omitted ? -1 : entry.reviewers.length);
  const sorted = coverage.toSorted((a, b) => rank(a) - rank(b));
  const rest = sorted.slice(MAX_ROWS);
  const unreadInRest = rest.filter(({ omitted }) => omitted).length;
  const head = ['File', ...names].map((heading) => element('th', { scope: 'col' }, heading));
  const body = sorted.slice(0, MAX_ROWS).map((entry) => row(entry, names, links));
  return section(
    'coverage',
    'Who read what',
    element(
      'div',
      { class: 'box matrix', role: 'group', 'aria-label': 'Files against reviewers', tabindex: 0 },
      element('table', {}, element('thead', {}, element('tr', {}, head)), element('tbody', {}, body)),
    ),
    rest.length > 0 &&
      element(
        'p',
        { class: 'muted' },
        `And ${plural(rest.length, 'more file')}, of which ${unreadInRest} went unreviewed.`,
      ),
    reviewers.map(
      ({ name, checked }) =>
        checked.length > 0 &&
        disclosure(['What ', element('b', {}, name), ' says it checked'], bullets(checked.map(inlineProse))),
    ),
  );
}

function row(entry: Coverage, names: string[], links: Links): Content {
  const { file, omitted } = entry;
  return element(
    'tr',
    { class: isGap(entry) && 'gap' },
    element('th', { scope: 'row' }, links.to(file, file, 'path'), omitted && muted(`Not reviewed: ${omitted}`)),
    names.map((name) => element('td', {}, cell(entry, name))),
  );
}

/** A large file is sent in pieces, and a reviewer may have answered for only some of them. */
function cell(entry: Coverage, name: string): Content {
  const { pieces, reviewers } = entry;
  const read = pieces.filter((readers) => readers.includes(name)).length;
  if (read > 0 && read < pieces.length) {
    return icon(`${read}/${pieces.length}`, `read ${read} of ${pieces.length} pieces`, 'warning');
  }
  if (reviewers.includes(name) || read > 0) return icon('✓', 'read', 'good');
  return isGap(entry) ? icon('✕', 'not read', 'bad') : icon('–', 'not read', 'neutral');
}
