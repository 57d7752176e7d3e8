// Renders the list beside the diff: the page's sections, and its files by folder.

import { posix } from 'node:path';
import type { Report } from '../../../../schemas/report.ts';
import { SEVERITIES } from '../../../../schemas/severity.ts';
import { groupBy } from '../../../platform/lists.ts';
import { plural } from '../../../platform/text.ts';
import { isGap } from './coverage.ts';
import type { FileLayout, Layout } from './layout.ts';
import type { Links } from './links.ts';
import { type Content, element } from './markup.ts';
import { disclosure, icon, muted } from './widgets.ts';

export function fileList({ findings, coverage, set_aside }: Report, { files }: Layout, links: Links): Content {
  const toSection = (id: string, name: string, count?: number) =>
    element('li', {}, element('a', { href: `#${id}` }, element('span', {}, name), count && muted(count)));
  const sections = [
    findings.length > 0 && toSection('findings', 'Findings', findings.length),
    coverage.length > 0 && toSection('coverage', 'Who read what'),
    set_aside.length > 0 && toSection('set-aside', 'Set aside', set_aside.length),
  ];
  if (files.length === 0 && !sections.some(Boolean)) return undefined;
  const folders = [...groupBy(files, ({ path }) => posix.dirname(path))].map(([folder, inside]) => [
    folder !== '.' && element('p', { class: 'folder' }, `${folder}/`),
    element(
      'ul',
      { class: folder !== '.' && 'in-folder' },
      inside.map((file) => element('li', {}, links.to(file.path, entry(file)))),
    ),
  ]);
  return element(
    'nav',
    { 'aria-label': 'Sections and files' },
    element('ul', { class: 'section-links' }, sections),
    files.length > 0 && disclosure(plural(files.length, 'file'), folders, true),
  );
}

function entry({ path, findings, coverage }: FileLayout): Content {
  const worst = SEVERITIES.find((severity) => findings.some((finding) => finding.severity === severity));
  return [
    element('span', {}, posix.basename(path) || path),
    coverage && isGap(coverage) && icon('!', 'not reviewed', 'warning'),
    worst && icon(`${findings.length}`, `${plural(findings.length, 'finding')}, the worst ${worst}`, worst),
  ];
}
