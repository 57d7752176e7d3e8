// Writes the one summary that an account keeps on a pull request. Its marker has the current record of every finding.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Marker, PostedReviewed } from '../../schemas/marker.ts';
import type { Report } from '../../schemas/report.ts';
import { byRank, idsOf } from '../findings/merge.ts';
import { isPrivateDismissal } from '../known/dismissals.ts';
import { digest } from '../platform/digest.ts';
import { groupBy, sum, unique, uniqueBy } from '../platform/lists.ts';
import { clip, plural } from '../platform/text.ts';
import { appendixMarkdown, escapeMarkdown, summaryMarkdown } from '../report/formats/markdown.ts';
import { describeSpending, placeOf } from '../report/formats/wording.ts';
import { conclude, wouldApproveWithoutFindings } from '../report/verdict.ts';
import { disarm } from './disarm.ts';
import { sizeInMarker, writeMarker } from './marker.ts';
import { type PullRequestState, recordsAfter } from './plan.ts';
import { type Records, threadsOf } from './records.ts';

/** `state` changes whenever the summary has to be written again. */
export type Summary = { parts: string[]; state: string };

/** `unposted` has the ids of the findings that did not fit in the review. They get no record, so that the next post has them. */
export function writeSummary(
  report: Report,
  pull: Omit<PullRequestState, 'diff'>,
  unposted: string[],
  limit: number,
): Summary {
  const { records } = pull;
  const known = recordsAfter(report, pull).filter(({ finding }) => !unposted.includes(finding.id));
  const reviewed = reviewedAfter(report, known, unposted) ?? records.reviewed;
  const shared = asEveryoneSeesIt(report, known, unposted);
  const state = digest([
    JSON.stringify([
      shared.change?.head,
      shared.verdict,
      shared.gaps,
      shared.left_out_severities,
      reviewed,
      records.warnings,
    ]),
    ...known
      .map(({ finding, status, reason }) => JSON.stringify([finding.id, finding.reports.length, status, reason]))
      .sort(),
  ]);

  const contents = {
    ...records.contents,
    ...(report.change && report.basis?.contents && { [report.change.digest]: report.basis.contents }),
  };
  const needed = unique(
    known.flatMap(({ status, confirmed }) => (status === 'open' && contents[confirmed.digest] ? confirmed.digest : [])),
  );
  const first = { sequence: records.sequence + 1, known: [], summary: { part: 1, state, reviewed } };
  const items = [
    ...[...groupBy(known, ({ finding }) => finding.id).values()].map((own) => ({
      known: own,
      size: sum(own.map(sizeInMarker)),
    })),
    ...needed.map((key) => ({
      contents: { [key]: contents[key] ?? [] },
      size: Math.ceil((Buffer.byteLength(JSON.stringify(contents[key])) * 4) / 3) + 50,
    })),
  ];
  return { parts: inParts(summaryText(shared, known, records, limit), first, items, limit), state };
}

/** Undefined if a finding was not posted, because a later run would skip these commits and never learn of it. */
function reviewedAfter(report: Report, known: KnownFinding[], unposted: string[]): PostedReviewed | undefined {
  const { basis, change, left_out, set_aside } = report;
  const ids = unique(known.flatMap(({ finding }) => idsOf(finding))).sort();
  const isKeptBack =
    left_out || unposted.length > 0 || set_aside.some(({ why, id }) => why === 'dismissed' && !ids.includes(id));
  if (!basis || !change?.head || isKeptBack || !wouldApproveWithoutFindings(report)) return undefined;
  return { base: change.base, head: change.head, settings: basis.settings, diff: basis.diff, by: basis.read_by, ids };
}

/** The verdict follows from the records, in which the user's own dismissals play no part. */
function asEveryoneSeesIt(report: Report, known: KnownFinding[], unposted: string[]): Report {
  const open = known.filter(({ status }) => status === 'open').map(({ finding }) => finding);
  const findings = [...open, ...report.findings.filter(({ id }) => unposted.includes(id))].sort(byRank);
  const shared = conclude({ ...report, findings, left_out: undefined });
  const keepsVerdict = report.left_out && shared.verdict !== 'request_changes';
  return { ...shared, left_out: report.left_out, verdict: keepsVerdict ? report.verdict : shared.verdict };
}

const HOW_TO_DISMISS =
  'Anyone with write access can dismiss a finding by replying `/dismiss REASON` in its thread, or with the comment `/dismiss ID REASON`.';

function summaryText(report: Report, known: KnownFinding[], records: Records, limit: number): string {
  const shorten = (text: string) =>
    text.length <= limit / 10 ? text : `${text.slice(0, text.lastIndexOf('\n', limit / 10) + 1)}\n…`;
  const list = (heading: string, lines: string[]) =>
    lines.length > 0 && shorten(`### ${heading}\n\n${lines.map((line) => `- ${line}`).join('\n')}`);
  const withStatus = (wanted: KnownFinding['status']) =>
    uniqueBy(
      known.filter(({ status }) => status === wanted),
      ({ finding }) => finding.id,
    ).sort((a, b) => byRank(a.finding, b.finding));
  const describe = ({ finding }: KnownFinding) => {
    const { url } = threadsOf(records, finding).at(-1) ?? records.versions.get(finding.id)?.[0]?.post ?? {};
    const place = escapeMarkdown(placeOf(finding)) || 'the change as a whole';
    const linked = url && /^https?:\/\/[^\s()<>]+$/.test(url) ? `[${place}](${url})` : place;
    return `${finding.severity}: ${escapeMarkdown(clip(finding.claim, 200))} (${linked}, ${escapeMarkdown(finding.id)})`;
  };
  const isOpen = (id: string) => known.some(({ status, finding }) => status === 'open' && finding.id === id);
  const dismissed = withStatus('dismissed').map(
    (one) =>
      `${describe(one)}, by ${escapeMarkdown(one.decision?.by ?? '')}: ${escapeMarkdown(one.reason)}${isOpen(one.finding.id) ? ' (this no longer covers it)' : ''}`,
  );
  const privately = report.set_aside.filter(isPrivateDismissal).length;
  const neverPosted = report.set_aside.filter(
    ({ why, id }) => why === 'uncited' || (why === 'refuted' && !records.versions.has(id)),
  );
  const blocks = [
    shorten(summaryMarkdown(report)),
    escapeMarkdown([`Commit ${report.change?.head ?? ''}`, describeSpending(report)].filter(Boolean).join(' · ')),
    list('Open', withStatus('open').map(describe)),
    list('Fixed', withStatus('fixed').map(describe)),
    list('Refuted', withStatus('refuted').map(describe)),
    list('Dismissed', dismissed),
    privately > 0 && `The user who ran this review dismissed ${plural(privately, 'finding')}, for themselves alone.`,
    report.findings.length > 0 && HOW_TO_DISMISS,
    shorten(appendixMarkdown({ ...report, set_aside: neverPosted })),
  ];
  return disarm(blocks.filter(Boolean).join('\n\n'));
}

type Item = Partial<Pick<Marker, 'known' | 'contents'>> & { size: number };

/** Records that outgrow the summary go on in further comments. */
function inParts(text: string, first: Omit<Marker, 'version'>, items: Item[], limit: number): string[] {
  let part = { text, marker: first };
  const parts = [part];
  const roomIn = (one: typeof part) => limit - one.text.length - writeMarker(one.marker).length - 100;
  let room = roomIn(part);
  for (const { known = [], contents, size } of items) {
    if (size > room) {
      const number = parts.length + 1;
      const marker = {
        sequence: first.sequence,
        known: [],
        summary: { part: number, state: first.summary?.state ?? '' },
      };
      part = { text: `The summary's hidden records go on here (part ${number}).`, marker };
      parts.push(part);
      room = roomIn(part);
    }
    room -= size;
    part.marker = {
      ...part.marker,
      known: [...part.marker.known, ...known],
      ...(contents && { contents: { ...part.marker.contents, ...contents } }),
    };
  }
  return parts.map((one) => `${one.text}\n\n${writeMarker(one.marker)}`);
}
