// The accounts of known findings, each as it stands in the code under review, and the rule for when one is repeated.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Finding } from '../../schemas/report.ts';
import type { ReviewedCode } from '../findings/locate.ts';
import { unmerge } from '../findings/merge.ts';
import { claimKey, type LocatedFinding } from '../findings/to-finding.ts';
import { digest } from '../platform/digest.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { type Followed, followAccount } from './follow.ts';

/** `hasLine` is set if the line that the account was about is in the code under review. */
export type KnownAccount = {
  known: KnownFinding;
  account: LocatedFinding;
  state: Followed['state'];
  hasLine?: boolean;
};

/** For a report whose code is not at hand. Each account is taken as it is stored, so only an equal anchor matches it. */
export const storedAccounts = (known: KnownFinding[]): KnownAccount[] =>
  known.flatMap((one) => unmerge(one.finding).map((account) => ({ known: one, account, state: 'same' as const })));

/** Follows the findings that are `carried`, and the others that these fresh findings could be about. */
export function followKnown(
  known: KnownFinding[],
  carried: KnownFinding[],
  fresh: Finding[],
  reviewed: ReviewedCode,
  ruledFixed: Set<string>,
): KnownAccount[] {
  const listed = [...fresh, ...carried.map(({ finding }) => finding)].flatMap(({ reports }) => reports);
  const cluesOf = ({ file, claim, anchor }: Finding['reports'][number]) => [
    file,
    claimKey(claim),
    anchor?.scope ?? file,
  ];
  const clues = new Set(listed.flatMap(cluesOf));
  const files = unique(fresh.flatMap(({ reports }) => reports.map(({ file }) => file)));
  const near = known.filter(({ finding }) => finding.reports.flatMap(cluesOf).some((clue) => clues.has(clue)));
  const all = storedAccounts(near).map(({ known: one, account: stored }) => {
    const found = followAccount(stored, reviewed.code, files);
    // If its line is gone and a reviewer calls it fixed, the same claim about another line is another finding.
    const hasLostLine =
      found.state === 'edited' && stored.place.excerpt && stored.place.side === 'new' && found.line === undefined;
    const followed =
      hasLostLine && one.status === 'open' && ruledFixed.has(one.finding.id) ? ({ state: 'gone' } as const) : found;
    const account = moved(stored, followed, reviewed);
    return {
      known: one,
      account,
      state: followed.state,
      hasLine: followed.state !== 'gone' && followed.line !== undefined,
      hasMoved: stored.report.anchor !== undefined && codeKey(stored) !== codeKey(account),
    };
  });
  // Dismissed code may seem to have moved to a place where the same finding was open already. That place is a copy, so
  // the dismissal does not follow it there.
  const wasThere = new KnownAccounts(all.filter((one) => one.known.status === 'open' && !one.hasMoved));
  return all.map(({ hasMoved, ...one }) =>
    hasMoved && one.state === 'same' && one.known.status === 'dismissed' && wasThere.repeatedBy(one.account).length > 0
      ? { ...one, state: 'gone' }
      : one,
  );
}

function moved(account: LocatedFinding, followed: Followed, { locator }: ReviewedCode): LocatedFinding {
  // The related places are about the lines of the review that made them. So is a suggestion, unless its code is as it was.
  const { related: _related, suggestion, ...report } = account.report;
  const stale = { ...account.place, in_diff: false };
  if (followed.state === 'gone') return { ...account, report, place: stale };
  const { file, line, anchor } = followed;
  const place = line === undefined ? { ...stale, file } : locator.locate({ file, line, quote: '' }).place;
  const isInPlace = followed.state === 'same' && place.file === account.place.file && place.line === account.place.line;
  return {
    ...account,
    place,
    report: { ...report, ...(isInPlace && suggestion && { suggestion }), file: place.file, line: place.line, anchor },
  };
}

/** Equal for two accounts that are about the same code. */
export const codeKey = ({ report: { anchor }, place }: LocatedFinding) =>
  anchor ? JSON.stringify([place.file, anchor.scope, anchor.name, anchor.copy]) : excerptKey(place);

function excerptKey({ file, line, location, excerpt }: LocatedFinding['place']): string {
  return digest([file, location, `${excerpt ? (line ?? 0) - excerpt.start : line}`, ...(excerpt?.lines ?? [])]);
}

/** Two lines of one function are different spots. An account without a line of its own is about all of its code. */
export function isSameSpot({ report: a }: LocatedFinding, { report: b }: LocatedFinding): boolean {
  const [one, other] = [a.anchor?.span, b.anchor?.span];
  return !one || !other || (one[0] <= other[1] && other[0] <= one[1]);
}

export const isSameClaim = (a: LocatedFinding, b: LocatedFinding) =>
  claimKey(a.report.claim) === claimKey(b.report.claim);

/** Whether two accounts make the same claim about the same spot of the same code. Likeness of words plays no part. */
export const isRepeat = (a: LocatedFinding, b: LocatedFinding) =>
  codeKey(a) === codeKey(b) && isSameSpot(a, b) && isSameClaim(a, b);

const withClaim = (key: string, { report }: LocatedFinding) => `${key} ${claimKey(report.claim)}`;

/** Known accounts, indexed so that looking one up does not take longer as the ledger grows. */
export class KnownAccounts {
  readonly all: KnownAccount[];
  readonly #byCode: Map<string, KnownAccount[]>;
  readonly #byClaim: Map<string, KnownAccount[]>;
  readonly #byExcerpt: Map<string, KnownAccount[]>;
  readonly #lapsed: Map<string, KnownAccount[]>;

  constructor(all: KnownAccount[]) {
    this.all = all;
    const present = all.filter(({ state }) => state !== 'gone');
    const lapsed = all.filter(({ known, state }) => known.status === 'dismissed' && state !== 'same');
    this.#byCode = groupBy(present, ({ account }) => codeKey(account));
    this.#byClaim = groupBy(present, ({ account }) => withClaim(codeKey(account), account));
    this.#byExcerpt = groupBy(present, ({ account }) => withClaim(excerptKey(account.place), account));
    this.#lapsed = groupBy(lapsed, ({ account }) => withClaim(account.place.file, account));
  }

  onCodeOf(account: LocatedFinding): KnownAccount[] {
    return this.#byCode.get(codeKey(account)) ?? [];
  }

  /** An account in a report of an earlier release has no anchor, so its excerpt stands for its code. */
  repeatedBy(account: LocatedFinding): KnownAccount[] {
    const index = account.report.anchor ? this.#byClaim : this.#byExcerpt;
    return index.get(withClaim(codeKey(account), account))?.filter((old) => isSameSpot(old.account, account)) ?? [];
  }

  /** The dismissed accounts with this claim and in this file, whose code has been edited or is gone. */
  lapsedFor(account: LocatedFinding): KnownAccount[] {
    return this.#lapsed.get(withClaim(account.place.file, account)) ?? [];
  }
}
