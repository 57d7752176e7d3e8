// Renders the files of the change, each with its diff and with its findings under their lines.

import type { Finding } from '../../../../schemas/report.ts';
import { plural } from '../../../platform/text.ts';
import { type PageTools, renderRows } from './code/listing.ts';
import type { Block } from './code/rows.ts';
import { isGap } from './coverage.ts';
import { findingCard } from './finding.ts';
import type { FileLayout, Layout } from './layout.ts';
import { type Content, element, joined, type Markup } from './markup.ts';
import { badge, lineCounts, section } from './widgets.ts';

export function filesSection(layout: Layout, tools: PageTools): Content {
  const { hasDiff, general, notFound, files, filesLeftOut } = layout;
  if (general.length + notFound.length + files.length === 0) return undefined;
  const withoutFile = (heading: string, findings: Finding[]) =>
    findings.length > 0 && panel({ open: true }, element('h3', {}, heading), cards(findings, tools));
  return section(
    'changes',
    hasDiff ? 'Changes' : 'Code',
    !hasDiff &&
      element('p', { class: 'muted' }, 'This report has no saved diff, so it shows the code around each finding.'),
    withoutFile('The change as a whole', general),
    files.map((file) => filePanel(file, tools)),
    filesLeftOut > 0 &&
      element(
        'p',
        { class: 'muted' },
        `The page has no room for ${plural(filesLeftOut, 'more file')} without findings.`,
      ),
    withoutFile('About code that was not found', notFound),
  );
}

const panel = (attributes: { id?: string; open: boolean }, heading: Content, ...content: Content[]) =>
  element('details', { class: 'box file', ...attributes }, element('summary', {}, heading), content);

const cards = (findings: Finding[] | undefined, tools: PageTools) =>
  findings &&
  element(
    'div',
    { class: 'cards' },
    findings.map((finding) => findingCard(finding, tools)),
  );

const CLOSED_KINDS = new Set(['lockfile', 'generated', 'vendored', 'minified']);

function filePanel(file: FileLayout, tools: PageTools): Content {
  const { path, coverage, findings, findingsAt, blocks } = file;
  const isClosed = findings.length === 0 && !coverage?.omitted && CLOSED_KINDS.has(coverage?.kind ?? '');
  return panel(
    { id: tools.links.idOf(path), open: !isClosed },
    fileHeading(file),
    noticesOn(file).map((notice) => element('p', { class: 'notice' }, notice)),
    cards(findingsAt.get(undefined), tools),
    blocks.map((block) => renderBlock(block, file, tools)),
  );
}

function fileHeading({ path, diff, coverage }: FileLayout): Content {
  const isMoved = diff?.status === 'renamed' || diff?.status === 'copied';
  return joined(
    [
      element('h3', { class: 'path' }, isMoved ? `${diff.oldPath} → ${path}` : path),
      diff && diff.status !== 'modified' && badge(diff.status),
      coverage && CLOSED_KINDS.has(coverage.kind) && badge(coverage.kind),
      coverage?.omitted && badge('not reviewed', isGap(coverage) ? 'warning' : 'neutral'),
      diff && diff.added + diff.removed > 0 && lineCounts(diff),
    ],
    ' ',
  );
}

function noticesOn({ diff, coverage, tooLarge, findings }: FileLayout): string[] {
  const instead = findings.length > 0 ? ', so only the code around its findings is shown' : '';
  return [
    coverage?.omitted && `Not reviewed: ${coverage.omitted}.`,
    tooLarge && `The page has no room for this diff${instead}.`,
    !coverage?.omitted && diff?.hunks.length === 0 && 'There are no changed lines to show.',
  ].filter((notice) => typeof notice === 'string');
}

// On a large page, the browser skips each group of rows that is far from the screen.
const ROWS_IN_GROUP = 100;

function renderBlock({ heading, rows }: Block, { path, findingsAt }: FileLayout, tools: PageTools): Content {
  const content: Content[] = [element('div', { class: 'hunk-heading' }, heading)];
  let group: Markup[] = [];
  for (const [index, rendered] of renderRows(path, rows, tools).entries()) {
    group.push(rendered);
    const findings = findingsAt.get(rows[index]);
    if (!findings && group.length < ROWS_IN_GROUP && index < rows.length - 1) continue;
    content.push(element('div', { class: 'rows' }, group), cards(findings, tools));
    group = [];
  }
  return content;
}
