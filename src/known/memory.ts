// What a review is told of earlier ones. It is plain data, which the caller loads before the review.

import type { KnownFinding, Ledger } from '../../schemas/ledger.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { EarlierRounds } from '../plan/plan.ts';

export type Memory = Pick<Ledger, 'known' | 'contents'> & {
  /** The branch or pull request under review. */
  subject: string;
  /** Whether open findings are carried into this review and ruled on. */
  track: boolean;
  /** False for another commit than the branch's newest. */
  isCurrent: boolean;
  earlier: EarlierRounds;
  /** Set if the review starts from the records on its pull request. `error` says why they could not be read. */
  records?: { warnings: Warning[]; error?: string };
};

export const NO_MEMORY: Memory = {
  known: [],
  contents: {},
  subject: '',
  track: false,
  isCurrent: true,
  earlier: { openFindings: [] },
};

/** The subject's own findings, and then the dismissals of all others. */
export const toMatch = ({ known, subject }: Memory): KnownFinding[] => [
  ...known.filter((one) => one.subject === subject && one.status !== 'uncited'),
  ...known.filter((one) => one.subject !== subject && one.status === 'dismissed'),
];

/**
 * Fixed findings are followed too, because one reopens when its fix is undone. So are dismissed and refuted ones, if a
 * reviewer that would raise them again is sent only the new commits, or on a pull request may not be asked at all.
 */
export const toCarry = ({ known, subject, track, earlier }: Memory): KnownFinding[] =>
  known.filter(
    (one) =>
      (track || one.posted) &&
      one.subject === subject &&
      one.status !== 'uncited' &&
      (one.status === 'open' || one.status === 'fixed' || one.decision || earlier.reviewed),
  );
