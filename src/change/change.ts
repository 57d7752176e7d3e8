// The types that describe a change: its files and their hunks, and the commits that it lies between.
import type { StructuredPatchHunk } from 'diff';
import type { FileKind, Omission, PullRequest } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { PullRequestDetails } from '../forge/forge.ts';
import type { Repository } from '../git/repository.ts';
import type { ScratchRepository } from '../git/scratch.ts';
import { sum } from '../platform/lists.ts';

/** `heading` is the line that git names as the start of the function that the hunk is in. */
export type Hunk = StructuredPatchHunk & { heading?: string };

/** What is known of a changed file before its diff is loaded. */
export type FileEntry = {
  path: string;
  oldPath: string;
  status: 'added' | 'deleted' | 'modified' | 'renamed' | 'copied';
  /** Git's modes, such as `100755`, where they are known. */
  oldMode?: string;
  newMode?: string;
  /** Changes whenever the file's new content does. */
  contentId: string;
  /** The size of the new content, or 0 if it is not known. */
  size: number;
  /** The least and the most that its diff can weigh. */
  diffBytes: { least: number; most: number };
  /** Why no reviewer can read its content. */
  unread?: Omission;
};

/** A changed file with its diff. A file that is excluded or too large has no hunks, and counts no lines. */
export type FileDiff = FileEntry & {
  binary: boolean;
  hunks: Hunk[];
  /** The same edits with their whole functions around them. Only a small change has these. */
  wideHunks?: Hunk[];
  added: number;
  removed: number;
  /** Set for a notebook whose hunks leave out its outputs, and says whether those changed. */
  outputs?: 'changed' | 'same';
};

/** A file's diff, and what kind of file it is. The kind decides whether, and how early, reviewers are sent it. */
export type ChangedFile = FileDiff & { kind: FileKind };

/** The files of a diff. Their content is loaded only on request, because most of a huge diff can never be sent. */
export type DiffSource = {
  entries: FileEntry[];
  /** Returns one diff for each entry, in order. A diff of more than `maxBytes` comes back as `over_budget`, unless it is a notebook's. */
  read(entries: FileEntry[], maxBytes: number): Promise<FileDiff[]>;
  /** Returns the `wideHunks` of each entry, in order. A patch has none. */
  readWide?(entries: FileEntry[]): Promise<(Hunk[] | undefined)[]>;
};

export function withHunks(entry: FileEntry, hunks: Hunk[] = []): FileDiff {
  const count = (marker: string) => sum(hunks.map(({ lines }) => lines.filter((line) => line[0] === marker).length));
  return { ...entry, binary: false, hunks, added: count('+'), removed: count('-') };
}

/** The entry of a path of which we know only that it changed, and why it cannot be read. */
export const unreadEntry = (path: string, unread: Omission): FileEntry => ({
  path,
  oldPath: path,
  status: 'modified',
  contentId: unread,
  size: 0,
  diffBytes: { least: 0, most: 0 },
  unread,
});

/** What the author says about the change. `commits` holds the commit messages. */
export type Description = { title: string; body: string; commits: string };

/** One of the project's files of standards, such as REVIEW.md. With `paths`, it is only about the files that those globs match. */
export type Guideline = { path: string; text: string; paths?: string[] };

/** Where a target is looked up: the user's folder, its repository if it has one, and our scratch repository. */
export type Sources = { folder: string; repository: Repository | undefined; scratch: ScratchRepository };

/** What `--target` refers to. */
export type ResolvedTarget = {
  diff: DiffSource;
  /** The commit that the change starts from. */
  base: string | null;
  /** Set if `base` is known to be on the trunk. */
  baseIsOnTrunk?: boolean;
  /** What is compared with what, in words, such as `feat/status against main`. */
  compared: string;
  /** A local branch that the change is stacked on, and whose commits it therefore includes. */
  branchBelow?: string;
  /** The commit that it ends at. Uncommitted work and patches have none. */
  head: string | null;
  /** The git tree that the snapshot is made from. */
  tree: string | null;
  /** For a patch: applies the loaded files' part of it, and returns what to write over `tree`. */
  applyPatch?: (files: ChangedFile[]) => Promise<{ overlay: Overlay; warnings: Warning[] }>;
  /** The diff from an earlier commit of this change to its head, or undefined if the head does not descend from it. */
  diffSince?: (commit: string) => Promise<DiffSource | undefined>;
  pullRequest?: PullRequest;
  /** The same pull request on its forge, from which its comments can be read. */
  pull?: PullRequestDetails;
  /** Set if the pull request is to be merged into another branch than the trunk. */
  isStacked?: boolean;
  /** For a pull request: the commit at the trunk's tip, if it could be fetched. */
  trunk?: string;
  /** A pull request's own title and body. */
  description?: Omit<Description, 'commits'>;
  /** The messages of the commits from `base` to the end of the change. */
  commitMessages?: string;
  warnings: Warning[];
};

/** The new text of some files, by path. Null deletes a file. */
export type Overlay = Map<string, string | null>;

/** A loaded change. Its text is as the author wrote it: no secret has been masked yet. */
export type Change = Pick<ResolvedTarget, 'base' | 'head' | 'compared' | 'tree' | 'pullRequest' | 'pull' | 'warnings'> &
  Sources & {
    target: string;
    /** What `--base` or `--stack` chose. */
    givenBase?: string;
    files: ChangedFile[];
    overlay?: Overlay;
    description: Description;
    guidelines: Guideline[];
    /** For a partial review, the paths that the user named, relative to the repository. */
    paths?: string[];
    /** A hash of what changed. It does not depend on the settings. */
    digest: string;
    /** Loads another diff of this repository, by the same rules as `files`. */
    loadFiles: (diff: DiffSource) => Promise<ChangedFile[]>;
    /** The files that changed after an earlier commit, or undefined if the head does not descend from it. */
    filesSince: (commit: string) => Promise<ChangedFile[] | undefined>;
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

/** Whether a file has changed lines that were not loaded, as when it is excluded. */
export const hasUnloadedDiff = ({ hunks, unread, diffBytes }: FileDiff) =>
  hunks.length === 0 && (unread !== undefined || diffBytes.most > 0);
