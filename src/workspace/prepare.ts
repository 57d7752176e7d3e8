// The second step of a review: lays out what reviewers may see. That is a snapshot of the tree, the diff and the
// description, with secrets masked in all three.

import type { Warning } from '../../schemas/warning.ts';
import type { Change, ChangedFile, Description } from '../change/change.ts';
import { hasReviewableFiles } from '../change/kinds.ts';
import type { Settings } from '../config/settings.ts';
import { maskWorkspace } from './masking.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';

export type Workspace = {
  snapshot: Snapshot;
  /** The diff of the whole change. */
  files: ChangedFile[];
  /** The diff of the commits after `commit`, if an earlier round reviewed the change up to there. */
  newCommits?: { commit: string; files: ChangedFile[] };
  /** Undefined in a blind review. */
  description: Description | undefined;
  /** The files whose text in the snapshot differs from the real one, because a secret was masked. */
  maskedPaths: ReadonlySet<string>;
  warnings: Warning[];
};

export async function prepareWorkspace(
  change: Change,
  settings: Pick<Settings, 'secrets' | 'blind'>,
  reviewedCommit?: string,
): Promise<Workspace> {
  const [snapshot, newFiles = []] = await Promise.all([
    takeSnapshot(change),
    reviewedCommit === undefined ? undefined : change.filesSince(reviewedCommit),
  ]);
  const hasNewCommits = reviewedCommit !== undefined && [newFiles, change.files].every(hasReviewableFiles);
  const workspace = {
    snapshot,
    files: change.files,
    newCommits: hasNewCommits ? { commit: reviewedCommit, files: newFiles } : undefined,
    description: settings.blind ? undefined : change.description,
    maskedPaths: new Set<string>(),
    warnings: [],
  };
  return settings.secrets === 'mask' ? maskWorkspace(workspace) : workspace;
}
