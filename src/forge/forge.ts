// The `Forge` interface: what we need from a site that hosts pull requests. Nothing outside this folder knows which
// site it is talking to.

import type { PullRequest } from '../../schemas/report.ts';
import type { Context } from '../platform/context.ts';

export type Forge = {
  /** The host that is meant when an address names none. */
  defaultHost: string;
  /** The most that one posted review may hold. */
  limits: { bodyLength: number; inlineComments: number };
  /** The pull request that `--target` and `--repo` name, or undefined if the target is none of this forge's. */
  parseAddress(target: string, repo: string | undefined): PullRequest | undefined;
  /** `cwd` is the user's checkout, whose remotes fill in what the address leaves out. */
  readPullRequest(address: PullRequest, cwd: string, context: Context): Promise<PullRequestDetails>;
  findMergeBase(address: PullRequest, commits: [string, string], context: Context): Promise<string>;
  /** The bodies of the reviews and comments that the current account has posted on a pull request. */
  listOwnComments(address: PullRequest, context: Context): Promise<string[]>;
  /** Posts a review as a comment, never an approval. Throws for any failure but a refused inline comment. */
  postReview(address: PullRequest, review: ForgeReview, context: Context): Promise<'posted' | 'inline_refused'>;
  /** Opens a draft for a branch that has been pushed, and returns its URL. It is no error if there is one already. */
  openDraft(draft: DraftPullRequest, cwd: string, context: Context): Promise<string | null>;
};

export type PullRequestDetails = {
  /** The address, with the repository's full name filled in. */
  address: PullRequest;
  title: string;
  body: string;
  head: string;
  /** The newest commit of the branch that it would be merged into. */
  baseTip: string;
  /** How many commits it has, if the forge says. */
  commitCount?: number;
  /** Where git fetches its commits, the ref of its head there, and the git settings that log the fetch in. */
  remote: { url: string; headRef: string; gitConfig: [string, string][] };
};

export type ForgeReview = {
  commit: string;
  body: string;
  comments: { file: string; line: number | null; side: 'new' | 'old'; body: string }[];
};

export type DraftPullRequest = { branch: string; base: string | undefined; title: string; body: string };
