// What reviewers may see of a change.

import type { Warning } from '../../schemas/warning.ts';
import type { ChangedFile, Description, Guideline } from '../change/change.ts';
import type { Focus } from '../config/focus.ts';
import type { OldVersions } from './old-versions.ts';
import type { Snapshot } from './snapshot.ts';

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
