import type { StructuredPatchHunk } from 'diff';
import type { Env } from '../../backends/backend.ts';
import type { PullRequest } from '../../schemas/report.ts';
import type { Repository } from '../git/repository.ts';
import type { Workspace } from '../git/scratch.ts';

export type Hunk = StructuredPatchHunk;

export type FileChange = {
  path: string;
  oldPath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed' | 'copied';
  /** Lines such as `new mode 100755`. */
  modes: string[];
  binary: boolean;
  hunks: Hunk[];
  added: number;
  removed: number;
  /** Why its content may go to no reviewer. */
  withheld?: string;
};

/** What a target comes to. */
export type Change = {
  files: FileChange[];
  /** The commit it starts from, and the one that it is. Uncommitted work and patches have no head. */
  base: string | null;
  head: string | null;
  /** The snapshot is this tree of the scratch repository, with `overlay` written over it. Null there deletes. */
  tree: string | null;
  overlay?: Map<string, string | null>;
  /** A file as it was before a patch, which `base` may have in it already. */
  before?: (path: string) => string | undefined;
  /** What was added after a commit, or undefined if the change does not simply continue from there. */
  since?(commit: string): Promise<FileChange[] | undefined>;
  pull?: PullRequest & { title: string; body: string };
};

/** What a target is resolved with. */
export type Source = {
  repoDir: string;
  repository: Repository | undefined;
  workspace: Workspace;
  env: Env;
  signal?: AbortSignal;
  warnings: string[];
};

export type NumberedLine = { number: number; text: string; changed: boolean };

/** One side of a file, as far as its hunks show it, without the diff's markers. */
export function sideOf(hunks: Hunk[], side: 'old' | 'new'): NumberedLine[] {
  const marker = side === 'old' ? '-' : '+';
  return hunks.flatMap((hunk) => {
    const start = side === 'old' ? hunk.oldStart : hunk.newStart;
    return hunk.lines
      .filter((line) => line === '' || line[0] === ' ' || line[0] === marker)
      .map((line, index) => ({ number: start + index, text: line.slice(1), changed: line[0] === marker }));
  });
}
