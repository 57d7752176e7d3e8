// Renders a report as one self-contained web page.

import type { Report } from '../../../../schemas/report.ts';
import type { SavedDiff } from '../../../../schemas/saved-review.ts';
import type { Env } from '../../../platform/env.ts';
import { findProgram } from '../../../platform/find-program.ts';
import { sum } from '../../../platform/lists.ts';
import { foldedAmong } from '../folded.ts';
import { summariseFindings, VERDICT_TEXT } from '../wording.ts';
import { createHighlighter } from './code/highlight.ts';
import { commandPanel, PROGRAMS } from './command-panel.ts';
import { coverageSection } from './coverage.ts';
import { toDocument } from './document.ts';
import { fileList } from './file-list.ts';
import { filesSection } from './files.ts';
import { filterBar } from './filter-bar.ts';
import { findingIndex } from './finding-index.ts';
import { type Layout, layOut } from './layout.ts';
import { createLinks, isPlainId } from './links.ts';
import { element } from './markup.ts';
import { setAsideSection } from './set-aside.ts';
import { summary } from './summary.ts';

/** A review has its diff only where it is saved, and only there can a command act on its findings. */
export async function toHtml(report: Report, diff: SavedDiff | undefined, env: Env = {}): Promise<string> {
  const hasCommands = diff !== undefined && isPlainId(report.run_id ?? '');
  const layout = layOut(report, diff);
  const tools = {
    links: createLinks(report, layout),
    highlight: createHighlighter(),
    folded: foldedAmong(report.findings),
    hasCommands,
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
  return toDocument(
    `${VERDICT_TEXT[report.verdict]}: ${summariseFindings(report)} · ${report.change?.compared ?? report.target}`,
    [
      summary(report, tools.links),
      element(
        'main',
        { class: isLarge(report, layout) && 'large' },
        hasFindings && filterBar(report, hasCommands),
        element('div', { class: 'columns' }, fileList(report, layout, tools.links), sections),
        hasFindings &&
          hasCommands &&
          commandPanel(
            report,
            PROGRAMS.filter((name) => findProgram(name, env)),
          ),
      ),
      element('footer', {}, report.note),
    ],
  );
}

/** A large page is laid out only near the screen. That makes its scroll bar inexact, so a small one is laid out whole. */
function isLarge({ findings, set_aside }: Report, { files }: Layout): boolean {
  const lines = sum(files.flatMap(({ blocks }) => blocks.map(({ rows }) => rows.length)));
  return lines > 2000 || files.length + findings.length + set_aside.length > 150;
}
