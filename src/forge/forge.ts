// The `Forge` interface: what we need from a site that hosts pull requests. Nothing outside this folder knows which
// site it is talking to.

import type { ForgeName } from '../../schemas/choices.ts';
import type { Context } from '../platform/context.ts';
import type { Env } from '../platform/env.ts';

export type Forge = {
  /** The most that one posted review may hold. */
  limits: { bodyLength: number; inlineComments: number };
  /**
   * The word after the fence that opens a suggestion, which replaces this many lines above and below the comment's
   * own. It is undefined if the forge's suggestions do not reach so far. A forge without any has no such method.
   */
  suggestionTag?(above: number, below: number): string | undefined;
  /** The host that the forge's own CLI would use when nothing names one. */
  defaultHost?(env: Env): Promise<string>;
  /** Whether the forge's own CLI has stored a login for this host. A forge that we call directly has no such method. */
  hasStoredLogin?(host: string, context: Context): Promise<boolean>;
  readPullRequest(project: Project, number: number, context: Context): Promise<PullRequestDetails>;
  /** Opens a draft for a branch that has been pushed, and returns its URL. It is no error if there is one already. */
  openDraft(project: Project, draft: DraftPullRequest, context: Context): Promise<string | null>;
};

/** A repository on a forge. */
export type Project = {
  forge: ForgeName;
  /** In lower case, and with its port if that is not the usual one. */
  host: string;
  /** The address of the site, such as `https://example.com/git`. */
  siteUrl: string;
  repo: string;
};

/** A pull request as it is now, and what can be asked of it or done to it. */
export type PullRequestDetails = {
  /** The repository's full name, as the forge spells it. */
  repo: string;
  url: string;
  title: string;
  body: string;
  head: string;
  /** How many commits it has, if the forge says. */
  commitCount?: number;
  /** Where git fetches its commits, the ref of its head there, and the git settings and variables that log it in. */
  remote: { url: string; headRef: string; gitConfig: [string, string][]; env: Env };
  findMergeBase(): Promise<string>;
  descendsFrom(commit: string): Promise<boolean>;
  /** The forge's own diff, which decides where a comment can stand. */
  readDiff(): Promise<ForgeFileDiff[]>;
  /** What the current account has published on it, oldest first. */
  readOwnPosts(): Promise<OwnPosts>;
  /** Posts a review as a comment, never an approval. */
  postReview(review: ForgeReview): Promise<PostedReview>;
};

/** `patch` starts at the first `@@` line. It is empty if the forge shows no lines, as for a very large file. */
export type ForgeFileDiff = { path: string; oldPath: string; patch: string };

export type OwnPosts = {
  posts: { body: string; url: string }[];
  /** Set if the account has begun a review that keeps us from posting, or that posting would publish. */
  hasPendingReview: boolean;
};

/** A line of the diff. An added line has only a new number, a deleted line only an old one, and any other has both. */
export type Position = { path: string; oldPath: string; oldLine: number | null; newLine: number | null };

export type InlineComment = Position & {
  body: string;
  /** The new lines that its suggestion replaces. They include its own line. */
  replaces?: { first: number; last: number };
};

export type ForgeReview = {
  comments: InlineComment[];
  /** Writes the review's own text, which takes in the comments whose place the forge refused. */
  writeBody(refused: InlineComment[]): string;
};

export type PostedReview = { url: string; refused: InlineComment[] };

/** `cwd` is the checkout of the branch. Without a `base`, the repository's default branch is meant. */
export type DraftPullRequest = { cwd: string; branch: string; base: string | undefined; title: string; body: string };
