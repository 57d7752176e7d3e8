// Renders the accounts of a finding that differ from the one in its heading: in severity, place, claim or evidence.

import type { Finding, ReviewerFinding } from '../../../../schemas/report.ts';
import { groupBy, unique } from '../../../platform/lists.ts';
import { evidenceOf } from '../finding-notes.ts';
import { placeOf, speaker } from '../wording.ts';
import type { PageTools } from './code/listing.ts';
import { type Content, element } from './markup.ts';
import { inlineProse, prose } from './prose.ts';
import { badge, disclosure, labelled, muted } from './widgets.ts';

type Account = Pick<ReviewerFinding, 'severity' | 'claim' | 'evidence'>;

const keyOf = ({ severity, claim, evidence }: Account) => JSON.stringify([severity, claim, evidence]);

export function otherAccounts(finding: Finding, tools: PageTools): Content {
  const groups = groupBy(finding.reports, keyOf);
  const severity = finding.promoted_from ?? finding.severity;
  groups.delete(keyOf({ severity, claim: finding.claim, evidence: evidenceOf(finding) }));
  const accounts = [...groups.values()].map((alike) => account(alike, finding, tools));
  return accounts.length > 0 && labelled(accounts.length === 1 ? 'Another account' : 'Other accounts', accounts);
}

function account(alike: [ReviewerFinding, ...ReviewerFinding[]], finding: Finding, tools: PageTools): Content {
  const [report] = alike;
  const otherLine = report.line !== null && report.line !== finding.line && `line ${report.line}`;
  const place = report.file && report.file !== finding.file ? placeOf(report) : otherLine;
  const heading = [
    element('b', {}, unique(alike.map(speaker)).join(', ')),
    report.severity !== finding.severity && [' ', badge(report.severity, report.severity)],
    muted(place && ` at ${place}`, ' · '),
    report.claim === finding.claim ? muted('the same claim') : inlineProse(report.claim),
  ];
  return report.evidence && report.evidence !== evidenceOf(finding)
    ? disclosure(heading, prose(report.evidence, tools))
    : element('p', {}, heading);
}
