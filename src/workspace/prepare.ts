// The second step of a review: lays out what reviewers may see. That is a snapshot of the tree, the old versions of
// the changed files, the diff, the description and the guidelines, with secrets masked in all of them.

import type { Warning } from '../../schemas/warning.ts';
import type { Change, ChangedFile, Description, Guideline } from '../change/change.ts';
import { hasReviewableFiles } from '../change/kinds.ts';
import type { Focus } from '../config/focus.ts';
import type { Settings } from '../config/settings.ts';
import { maskWorkspace } from './masking.ts';
import { type OldVersions, writeOldVersions } from './old-versions.ts';
import { type Snapshot, takeSnapshot } from './snapshot.ts';

export type Workspace = {
  snapshot: Snapshot;
  oldVersions: OldVersions;
  /** The diff of the whole change. */
  files: ChangedFile[];
  /** The diff of the commits after `commit`, if an earlier round reviewed the change up to there. */
  newCommits?: { commit: string; files: ChangedFile[] };
  /** Undefined in a blind review. */
  description: Description | undefined;
  guidelines: Guideline[];
  focus: Focus[];
  language?: string;
  /** The files whose text in the snapshot differs from the real one, because a secret was masked. */
  maskedPaths: ReadonlySet<string>;
  warnings: Warning[];
};

export async function prepareWorkspace(
  {
    change,
    settings,
    focus,
  }: { change: Change; settings: Pick<Settings, 'secrets' | 'blind' | 'language'>; focus: Focus[] },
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
    guidelines: change.guidelines,
    focus,
    language: settings.language,
    maskedPaths: new Set<string>(),
    warnings: [],
  };
  const masked = settings.secrets === 'mask' ? await maskWorkspace(workspace) : workspace;
  return { ...masked, oldVersions: writeOldVersions(change.scratch, snapshot, masked.files) };
}
