// The types that describe a change: its files and their hunks, and the commits that it lies between.
import type { StructuredPatchHunk } from 'diff';
import type { FileKind, PullRequest } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { Repository } from '../git/repository.ts';
import type { ScratchRepository } from '../git/scratch.ts';

export type Hunk = StructuredPatchHunk;

/** One file's part of a diff. */
export type FileDiff = {
  path: string;
  oldPath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed' | 'copied';
  /** Lines such as `new mode 100755`. */
  modes: string[];
  binary: boolean;
  hunks: Hunk[];
  added: number;
  removed: number;
  /** Why no reviewer may be sent its content. */
  withheld?: 'encrypted' | 'binary_in_patch';
};

/** A file's diff, and what kind of file it is. The kind decides whether, and how early, reviewers are sent it. */
export type ChangedFile = FileDiff & { kind: FileKind };

export type Description = { title: string; body: string };

/** Where a target is looked up: the user's folder, its repository if it has one, and our scratch repository. */
export type Sources = { folder: string; repository: Repository | undefined; scratch: ScratchRepository };

/** What `--target` refers to. */
export type ResolvedTarget = {
  files: FileDiff[];
  /** The commit that the change starts from. */
  base: string | null;
  /** The commit that it ends at. Uncommitted work and patches have none. */
  head: string | null;
  /** The git tree that the snapshot is made from. */
  tree: string | null;
  /** For a patch: the files to write over `tree`, by path. Null deletes a file. */
  overlay?: Map<string, string | null>;
  /** For a patch: a file's text before it. `base` does not tell, because it may already contain the patch. */
  readOldFile?: (path: string) => string | undefined;
  /** The diff from an earlier commit of this change to its head, or undefined if the head does not descend from it. */
  diffSince?: (commit: string) => Promise<FileDiff[] | undefined>;
  pullRequest?: PullRequest;
  /** A pull request's own title and body. */
  description?: Description;
  warnings: Warning[];
};

/** A loaded change. Its text is as the author wrote it: no secret has been masked yet. */
export type Change = Omit<ResolvedTarget, 'files'> &
  Sources & {
    target: string;
    files: ChangedFile[];
    description: Description;
    /** A hash of the diff. */
    digest: string;
    /** Gives other diffs of this repository their kinds, by the rules that `files` got theirs. */
    classify: (files: FileDiff[]) => ChangedFile[];
  };

export type NumberedLine = { number: number; text: string; changed: boolean };

/** The lines of one side of a file that its hunks show, without the diff's markers. */
export function linesOnSide(hunks: Hunk[], side: 'old' | 'new'): NumberedLine[] {
  const marker = side === 'old' ? '-' : '+';
  return hunks.flatMap((hunk) => {
    const start = side === 'old' ? hunk.oldStart : hunk.newStart;
    return hunk.lines
      .filter((line) => line === '' || line[0] === ' ' || line[0] === marker)
      .map((line, index) => ({ number: start + index, text: line.slice(1), changed: line[0] === marker }));
  });
}
