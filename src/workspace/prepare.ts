// The second step of a review: lays out what reviewers may see. That is a snapshot of the tree, the old versions of
// the changed files, the diff, the description and the guidelines, with secrets masked in all of them.

import type { Change } from '../change/change.ts';
import { hasReviewableFiles } from '../change/kinds.ts';
import type { Focus } from '../config/focus.ts';
import type { Settings } from '../config/settings.ts';
import { maskWorkspace } from './masking.ts';
import { writeOldVersions } from './old-versions.ts';
import { takeSnapshot } from './snapshot.ts';
import type { Workspace } from './workspace.ts';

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
