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
  /** How `/reopen` has to be written where the forge would take it for a command of its own. */
  reopenCommand?: string;
  /** The number of the open pull request whose newest commit this is. */
  findByHead(project: Project, head: string, context: Context): Promise<number | undefined>;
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
export type PullRequestDetails = Conversation & {
  /** The repository's full name, as the forge spells it. */
  repo: string;
  url: string;
  title: string;
  body: string;
  head: string;
  author: Person;
  /** The branch that it is to be merged into, and the repository's default branch, if the forge says. */
  branches: { base?: string | null; trunk?: string | null };
  /** How many commits it has, if the forge says. */
  commitCount?: number;
  /** Where git fetches its commits, the ref of its head there, and the git settings and variables that log it in. */
  remote: { url: string; headRef: string; gitConfig: [string, string][]; env: Env };
  findMergeBase(): Promise<string>;
  descendsFrom(commit: string): Promise<boolean>;
  /** The forge's own diff, which decides where a comment can stand. */
  readDiff(): Promise<ForgeFileDiff[]>;
};

/** Reading and writing what is said on a pull request. */
export type Conversation = {
  /** Everything that anybody has written on it, in any order. */
  readPosts(): Promise<Post[]>;
  /** The account that we act as. */
  readOwnAccount(): Promise<Person>;
  /** `bot` is the account of the repository's own CI. It throws if the forge will not say. */
  accessOf(person: Person): Promise<'write' | 'bot' | 'none'>;
  /** Posts a review as a comment, never an approval. */
  postReview(review: ForgeReview): Promise<PostedReview>;
  /** Adds a comment outside any thread or, given one of ours, replaces its text. Returns its URL. */
  comment(body: string, replacing?: Post): Promise<string>;
  remove(post: Post): Promise<unknown>;
  /** These take the post that started a thread. */
  reply(start: Post, body: string): Promise<unknown>;
  resolve(start: Post): Promise<unknown>;
};

/** An account that has been deleted has an empty id. */
export type Person = { id: string; name: string };

export type Post = {
  id: number;
  /** An `inline` post is on a line. A `review` is the text that comes with such posts, and a `comment` is any other. */
  kind: 'inline' | 'review' | 'comment';
  /** The same for all the posts of one thread. A post that cannot be replied to has none. */
  thread?: string;
  author: Person;
  body: string;
  url: string;
  /** When it was written, and when it was last edited, in milliseconds. */
  created: number;
  updated: number;
  /** Set for a review that its author has begun. If it is ours, it keeps us from posting, or posting would publish it. */
  isPending?: boolean;
};

/** `patch` starts at the first `@@` line. It is empty if the forge shows no lines, as for a very large file. */
export type ForgeFileDiff = { path: string; oldPath: string; patch: string };

/** A line of the diff. An added line has only a new number, a deleted line only an old one, and any other has both. */
export type Position = { path: string; oldPath: string; oldLine: number | null; newLine: number | null };

export type InlineComment = Position & {
  body: string;
  /** The new lines that its suggestion replaces. They include its own line. */
  replaces?: { first: number; last: number };
};

export type ForgeReview = {
  comments: InlineComment[];
  /** Writes the review's own text, which takes in the comments whose place the forge refused. It may be empty. */
  writeBody: (refused: InlineComment[]) => string;
};

export type PostedReview = { refused: InlineComment[] };

/** `cwd` is the checkout of the branch. Without a `base`, the repository's default branch is meant. */
export type DraftPullRequest = { cwd: string; branch: string; base: string | undefined; title: string; body: string };
