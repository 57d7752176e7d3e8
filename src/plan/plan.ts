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
import { available, type Reviewer } from '../reviewers/select.ts';
import type { Workspace } from '../workspace/prepare.ts';
import { type BriefExtras, createBriefContext, reviewBrief, roomForDiff } from './briefs/review.ts';
import { assignRoles, type Panelists } from './panel.ts';
import { type Placement, splitIntoParts } from './parts.ts';
import type { Role } from './roles.ts';

export type ReviewSeat = Seat & {
  role: Role;
  /** Counted from 1. */
  part: number;
};

export type PlannedFile = ChangedFile & Placement;

export type CheckName = 'verify';

export type Plan = {
  panel: Panel;
  /** Every reviewer, including those that have no seat. */
  reviewers: Reviewer[];
  /** In order of their part, so that the riskiest part is asked first. */
  seats: ReviewSeat[];
  files: PlannedFile[];
  /** Set if `files` holds only what was added after this commit. */
  since?: string;
  /** The numbers of the parts that this run reviews. With `--shard`, other runs have the rest. */
  ownParts: number[];
  checks: CheckName[];
  /** The share of each reviewer's time that the seats get. The checks get the rest. */
  timeShare: number;
  quorum: number | undefined;
  briefBytes: number;
  warnings: Warning[];
};

export function planReview(
  workspace: Pick<Workspace, 'files' | 'newCommits' | 'description'>,
  panelists: Panelists,
  settings: Settings,
  openFindings: Finding[] = [],
  extras?: BriefExtras,
): Plan {
  const { panel, roles, reviewers } = panelists;
  const { files, commit: since } = workspace.newCommits ?? { files: workspace.files };
  const briefBytes = settings.brief_kb * KB;
  const shard = settings.shard ?? { index: 1, count: 1 };
  const shared = createBriefContext({ ...workspace, files }, openFindings, extras, briefBytes);
  const split = splitIntoParts(files, roomForDiff(roles, shared, briefBytes), settings.max_parts * shard.count);
  const partCount = split.parts.length;
  const ownParts = split.parts.flatMap((_, index) => (index % shard.count === shard.index - 1 ? index + 1 : []));

  const seatsFor = (part: number) =>
    assignRoles(panelists).map(({ reviewer, role }): ReviewSeat => {
      const label = [panel !== 'plain' && role.name, partCount > 1 && `part ${part}/${partCount}`].filter(Boolean);
      const brief = reviewBrief(role, shared, split.parts[part - 1] ?? '', part, partCount);
      return { reviewer, role, part, access: 'read', label: label.join(', '), ...brief };
    });
  const checks: CheckName[] = settings.verify ? ['verify'] : [];
  return {
    panel,
    reviewers,
    seats: files.length > 0 ? ownParts.flatMap(seatsFor) : [],
    files: split.files,
    since,
    ownParts,
    checks,
    timeShare: checks.length > 0 ? 2 / 3 : 1,
    quorum: settings.quorum,
    briefBytes,
    warnings: [...panelists.warnings, ...singleVendorWarning(panelists), ...shared.warnings],
  };
}

function singleVendorWarning({ panel, reviewers }: Panelists): Warning[] {
  const [vendor, ...others] = unique(available(reviewers).map((reviewer) => reviewer.vendor));
  return panel !== 'plain' && vendor && others.length === 0 ? [{ code: 'single_vendor', vendor }] : [];
}
