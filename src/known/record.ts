// Records a review's report among the known findings. A finding that the report does not list stays as it is.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding, Report } from '../../schemas/report.ts';
import { fromAccounts, idsOf, partOf, unmerge, withIds } from '../findings/merge.ts';
import { claimKey } from '../findings/to-finding.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { codeKey, isRepeat } from './accounts.ts';
import { saysTheSame, withEarlierAccounts } from './combine.ts';
import { asFinding } from './dismissals.ts';
import type { Memory } from './memory.ts';

type Listed = Pick<KnownFinding, 'finding' | 'status' | 'reason' | 'fix'>;

export function recordReview(
  known: KnownFinding[],
  { findings, set_aside, change }: Pick<Report, 'findings' | 'set_aside' | 'change'>,
  { subject, track, isCurrent }: Pick<Memory, 'subject' | 'track' | 'isCurrent'>,
): KnownFinding[] {
  const digest = change?.digest ?? '';
  const listed: Listed[] = [
    ...findings.map((finding) => ({ finding, status: 'open' as const, reason: '' })),
    ...set_aside.map((one) => ({ finding: asFinding(one), status: one.why, reason: one.reason, fix: one.fix })),
  ].filter(({ finding }) => isCurrent || !finding.carried);
  const own = groupBy(
    known.filter((one) => one.subject === subject),
    ({ finding }) => finding.id,
  );
  const byClaim = groupBy(
    listed
      .filter(({ status }) => status !== 'uncited' && (isCurrent || status === 'open'))
      .flatMap(({ finding }) => unmerge(finding)),
    ({ report }) => claimKey(report.claim),
  );
  // A tracked review lists every account of an open finding. Any other lists only those that were raised again.
  const unlistedPart = ({ finding }: KnownFinding): Finding[] => {
    const left = unmerge(finding).filter(
      (old) => !byClaim.get(claimKey(old.report.claim))?.some((account) => saysTheSame(account, old)),
    );
    return (track && isCurrent) || left.length === 0 ? [] : [partOf(finding, left)];
  };

  const replaced = new Set<KnownFinding>();
  const updated = listed.flatMap(({ finding, status, reason, fix }): KnownFinding[] => {
    const sameId = idsOf(finding)
      .flatMap((id) => own.get(id) ?? [])
      .filter((one) => !replaced.has(one));
    if (status === 'uncited' && sameId.length > 0) return [];
    // A dismissal that has lapsed here stays, because it holds wherever its code is unchanged.
    const before = sameId.filter((one) => status === 'dismissed' || one.status !== 'dismissed');
    const open = before.filter((one) => one.status === 'open');
    for (const one of before) replaced.add(one);
    const rounds = unique([...before.flatMap((one) => one.rounds), ...(status === 'open' ? [digest] : [])]);
    const isConfirmed = status !== 'fixed' && !finding.carried;
    const record = (kept: Finding): KnownFinding => ({
      subject,
      finding: toStored(kept),
      status,
      reason,
      rounds,
      confirmed: (isConfirmed ? undefined : open[0]?.confirmed) ?? confirmedAt(digest, kept),
      ...(fix && { fix }),
    });
    if (status === 'open')
      return [
        record(
          track && isCurrent
            ? finding
            : withEarlierAccounts(
                finding,
                open.map((one) => one.finding),
              ),
        ),
      ];
    const stillOpen = open.flatMap((one) => unlistedPart(one).map((part) => ({ ...one, finding: part })));
    if (status !== 'dismissed') return [...stillOpen, record(finding)];
    const earlier = before.filter((one) => one.status === 'dismissed');
    return [
      ...stillOpen,
      ...withRewordings(earlier, record({ ...finding, severity: finding.promoted_from ?? finding.severity })),
    ];
  });
  return [...known.filter((one) => !replaced.has(one)), ...updated];
}

/** A dismissal gains the wordings that a model has found to be the same, so that nobody is asked about them again. */
function withRewordings(earlier: KnownFinding[], now: KnownFinding): KnownFinding[] {
  const accounts = unmerge(now.finding);
  const keys = new Set(accounts.map(codeKey));
  const same = earlier.find(({ finding }) => unmerge(finding).some((old) => keys.has(codeKey(old))));
  // One from an earlier release has no anchors, and gives way to this one, which has.
  if (!same)
    return [
      ...earlier.filter(({ finding }) => finding.reports.some(({ anchor }) => anchor && anchor.kind !== 'line')),
      now,
    ];
  const old = unmerge(same.finding);
  const added = accounts
    .filter((one) => !old.some((other) => isRepeat(one, other)))
    .map((one) => ({ ...one, report: { ...one.report, evidence: clip(one.report.evidence, 300) } }));
  const { severity } = same.finding;
  const whole = added.length === 0 ? same.finding : { ...fromAccounts([...old, ...added]), severity };
  const finding = withIds(whole, [same.finding, now.finding]);
  return earlier.map((one) => (one === same ? { ...one, finding } : one));
}

export const confirmedAt = (digest: string, { reports }: Finding): KnownFinding['confirmed'] => ({
  digest,
  scopes: unique(reports.flatMap(({ anchor }) => anchor?.scope ?? [])),
});

const toStored = ({ state: _state, rounds: _rounds, carried: _carried, ...finding }: Finding): Finding => finding;

/** For a finding of which it is not known when it was raised. */
export const toOpenRecord = (finding: Finding): KnownFinding => ({
  subject: '',
  finding: toStored(finding),
  status: 'open',
  reason: '',
  rounds: [''],
  confirmed: confirmedAt('', finding),
});
