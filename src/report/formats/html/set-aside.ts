// Renders the findings that do not count, each with the reason why.

import type { Report, SetAside } from '../../../../schemas/report.ts';
import { listing, type PageTools } from './code/listing.ts';
import { joinExcerpts } from './code/rows.ts';
import { findingDetails } from './finding.ts';
import { type Content, element } from './markup.ts';
import { inlineProse } from './prose.ts';
import { badge, disclosure, muted, section } from './widgets.ts';

export const setAsideSection = ({ set_aside }: Report, tools: PageTools): Content =>
  set_aside.length > 0 &&
  section(
    'set-aside',
    'Set aside',
    element(
      'ul',
      { class: 'box set-aside' },
      set_aside.map((finding) => entry(finding, tools)),
    ),
  );

function entry(finding: SetAside, tools: PageTools): Content {
  const { why, reason, severity, claim, file } = finding;
  const code = joinExcerpts([finding], '').blocks.map(({ rows }) => listing(file, rows, tools));
  return element(
    'li',
    { id: tools.links.idOf(finding) },
    disclosure([badge(why), ' ', inlineProse(claim), muted(` (${severity})`)], [code, findingDetails(finding, tools)]),
    // The reason for a dismissal is the user's private note, and the page may be passed on.
    why !== 'dismissed' && element('p', { class: 'reason muted' }, inlineProse(reason)),
  );
}
