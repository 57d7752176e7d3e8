// Renders a report as one self-contained web page.

import type { Report } from '../../../../schemas/report.ts';
import type { SavedDiff } from '../../../../schemas/saved-review.ts';
import { sum } from '../../../platform/lists.ts';
import { foldedAmong } from '../folded.ts';
import { summariseFindings, VERDICT_TEXT } from '../wording.ts';
import { createHighlighter } from './code/highlight.ts';
import { commandPanel } from './command-panel.ts';
import { coverageSection } from './coverage.ts';
import { toDocument } from './document.ts';
import { fileList } from './file-list.ts';
import { filesSection } from './files.ts';
import { filterBar } from './filter-bar.ts';
import { findingIndex } from './finding-index.ts';
import { type Layout, layOut } from './layout.ts';
import { createLinks } from './links.ts';
import { element } from './markup.ts';
import { setAsideSection } from './set-aside.ts';
import { summary } from './summary.ts';

export async function toHtml(report: Report, diff: SavedDiff | undefined): Promise<string> {
  const layout = layOut(report, diff);
  const tools = {
    links: createLinks(report, layout),
    highlight: createHighlighter(),
    folded: foldedAmong(report.findings),
  };
  const hasFindings = report.findings.length > 0;
  const sections = element(
    'div',
    { class: 'sections' },
    hasFindings && findingIndex(report, tools.links),
    filesSection(layout, tools),
    coverageSection(report, tools.links),
    setAsideSection(report, tools),
  );
  return toDocument(`${VERDICT_TEXT[report.verdict]}: ${summariseFindings(report)} · ${report.target}`, [
    summary(report, tools.links),
    element(
      'main',
      { class: isLarge(report, layout) && 'large' },
      hasFindings && filterBar(report),
      element('div', { class: 'columns' }, fileList(report, layout, tools.links), sections),
      hasFindings && commandPanel(report),
    ),
    element('footer', {}, report.note),
  ]);
}

/** A large page is laid out only near the screen. That makes its scroll bar inexact, so a small one is laid out whole. */
function isLarge({ findings, set_aside }: Report, { files }: Layout): boolean {
  const lines = sum(files.flatMap(({ blocks }) => blocks.map(({ rows }) => rows.length)));
  return lines > 2000 || files.length + findings.length + set_aside.length > 150;
}
