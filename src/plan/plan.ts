// Plans a review: splits the diff into parts, and writes the brief of every seat. This is a pure function, so
// `--dry-run` prints the very plan that a run carries out.

import type { Panel } from '../../schemas/choices.ts';
import type { Finding } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { ChangedFile } from '../change/change.ts';
import type { Settings } from '../config/settings.ts';
import { unique } from '../platform/lists.ts';
import { KB } from '../platform/read-text.ts';
import type { Seat } from '../reviewers/runner.ts';
import { type Schedule, schedule } from '../reviewers/schedule.ts';
import { available, type Reviewer } from '../reviewers/select.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { type BriefExtras, createBriefContext, reviewBrief, roomForDiff } from './briefs/review.ts';
import { roomForSecondLook } from './briefs/second-look.ts';
import { assignRoles, type Panelists } from './panel.ts';
import { type Placement, splitIntoParts } from './parts.ts';
import { PLAIN_ROLE, type Role, SECOND_LOOK } from './roles.ts';
import { withWholeFunctions } from './whole-functions.ts';

export type ReviewSeat = Seat & {
  role: Role;
  /** Counted from 1. */
  part: number;
};

type PlannedFile = ChangedFile & Placement;

/** A diff, split into parts, and the reviewers that are sent it. */
type PlannedDiff = {
  files: PlannedFile[];
  /** Set if this is the diff of only the commits after this one. */
  since?: string;
  reviewers: Reviewer[];
  /** The numbers of the parts that this run reviews. With `--shard`, other runs have the rest. */
  ownParts: number[];
};

/** What earlier rounds of a tracked review left behind. */
export type EarlierRounds = {
  openFindings: Finding[];
  /** The commit up to which the change has been reviewed, and the `reviewerKey` of each reviewer that read all of that. */
  reviewed?: { commit: string; by: string[] };
  /** The reviewers that have read this very change with these settings, and whose findings are all known. */
  haveRead?: string[];
};

/** A reviewer that has changed its model has not seen what it read before. */
export const reviewerKey = ({ name, model }: Reviewer) => (model ? `${name}=${model}` : name);

/** In the order in which they run. Each is turned on by the setting of its name. */
const CHECKS = ['group', 'verify', 'prove'] as const;
export type CheckName = (typeof CHECKS)[number];

export type Plan = {
  panel: Panel;
  /** Every reviewer, including those that have no seat. */
  reviewers: Reviewer[];
  /** In order of their part, so that the riskiest part is asked first. */
  seats: ReviewSeat[];
  /** With `--deep`, one for each reviewer and part of `seats`. What the first round finds is still to be added to each brief. */
  secondLooks: ReviewSeat[];
  /** The seats that are not asked, because their reviewer has read this change before. */
  answered: ReviewSeat[];
  /** There are two if only some reviewers have read the earlier commits: the whole change first, then the new commits. */
  diffs: [PlannedDiff, ...PlannedDiff[]];
  /** The paths of the guidelines, and the names of the focus, that the briefs hold. */
  guidelines: string[];
  focus: string[];
  checks: CheckName[];
  schedule: Schedule;
  quorum: number | undefined;
  briefBytes: number;
  warnings: Warning[];
};

export function planReview(
  workspace: Pick<Workspace, 'files' | 'newCommits' | 'description' | 'guidelines' | 'focus'>,
  panelists: Panelists,
  settings: Settings,
  earlier: EarlierRounds = { openFindings: [] },
  extras?: BriefExtras,
): Plan {
  const { panel, roles, reviewers } = panelists;
  const briefBytes = settings.brief_kb * KB;
  const shard = settings.shard ?? { index: 1, count: 1 };
  const assignments = assignRoles(panelists);

  const planDiff = (recipients: Reviewer[], files: ChangedFile[], since?: string) => {
    const shared = createBriefContext({ ...workspace, files }, earlier.openFindings, extras, briefBytes);
    const room = settings.deep
      ? roomForDiff([...roles, SECOND_LOOK], shared, briefBytes - roomForSecondLook(briefBytes))
      : roomForDiff(roles, shared, briefBytes);
    const split = splitIntoParts(withWholeFunctions(files, room), room, settings.max_parts * shard.count);
    const partCount = split.parts.length;
    const ownParts = split.parts.flatMap((_, index) => (index % shard.count === shard.index - 1 ? index + 1 : []));
    const seatFor = (reviewer: Reviewer, role: Role, part: number): ReviewSeat => {
      const label = [role !== PLAIN_ROLE && role.name, partCount > 1 && `part ${part}/${partCount}`].filter(Boolean);
      const brief = reviewBrief(role, shared, split.parts[part - 1] ?? '', part, partCount);
      return { reviewer, role, part, access: 'read', label: label.join(', '), ...brief };
    };
    const own = assignments.filter(({ reviewer }) => recipients.includes(reviewer));
    const seats = ownParts.flatMap((part) => own.map(({ reviewer, role }) => seatFor(reviewer, role, part)));
    const secondLooks = settings.deep
      ? ownParts.flatMap((part) => recipients.map((reviewer) => seatFor(reviewer, SECOND_LOOK, part)))
      : [];
    return { diff: { files: split.files, since, reviewers: recipients, ownParts }, seats, secondLooks, shared };
  };

  // A reviewer that failed in an earlier round, or has just been added, is sent the whole change.
  const { newCommits } = workspace;
  const seated = unique(assignments.map(({ reviewer }) => reviewer));
  const caughtUp = seated.filter((reviewer) => newCommits && earlier.reviewed?.by.includes(reviewerKey(reviewer)));
  const behind = seated.filter((reviewer) => !caughtUp.includes(reviewer));
  const onlyNew =
    newCommits && caughtUp.length > 0 ? planDiff(caughtUp, newCommits.files, newCommits.commit) : undefined;
  const first = onlyNew && behind.length === 0 ? onlyNew : planDiff(behind, workspace.files);
  const others = onlyNew && onlyNew !== first ? [onlyNew] : [];

  const all = [first, ...others].flatMap(({ seats }) => seats).sort((a, b) => a.part - b.part);
  const answered = all.filter(({ reviewer }) => earlier.haveRead?.includes(reviewerKey(reviewer)));
  const seats = all.filter((seat) => !answered.includes(seat));
  const checks = answered.length > 0 && seats.length === 0 ? [] : CHECKS.filter((name) => settings[name]);
  return {
    panel,
    reviewers,
    seats,
    secondLooks: [first, ...others]
      .flatMap(({ secondLooks }) => secondLooks)
      .filter((look) => seats.some((seat) => isSamePart(seat, look))),
    answered,
    diffs: [first.diff, ...others.map(({ diff }) => diff)],
    guidelines: first.shared.guidelines,
    focus: workspace.focus.map(({ name }) => name),
    checks,
    schedule: schedule(settings),
    quorum: settings.quorum,
    briefBytes,
    warnings: [
      ...panelists.warnings,
      ...singleVendorWarning(panelists),
      ...[first, ...others].flatMap(({ shared }) => shared.warnings),
    ],
  };
}

export const isSamePart = (a: ReviewSeat, b: ReviewSeat) => a.reviewer === b.reviewer && a.part === b.part;

/** A plan has at least this many parts, because its briefs hold more than the diff. */
export function leastParts({ files, newCommits }: Pick<Workspace, 'files' | 'newCommits'>, settings: Settings): number {
  const shards = settings.shard?.count ?? 1;
  const { parts } = splitIntoParts(newCommits?.files ?? files, settings.brief_kb * KB, settings.max_parts * shards);
  return Math.floor(parts.length / shards);
}

function singleVendorWarning({ panel, reviewers }: Panelists): Warning[] {
  const [vendor, ...others] = unique(available(reviewers).map((reviewer) => reviewer.vendor));
  return panel !== 'plain' && vendor && others.length === 0 ? [{ code: 'single_vendor', vendor }] : [];
}
