// A pull request in memory. Its commits are reviewed and its posts are written by the real code, and it alone remembers.

import type { KnownFinding } from '../../schemas/ledger.ts';
import type { Report } from '../../schemas/report.ts';
import { mergeSettings } from '../../src/config/settings.ts';
import type { Conversation, Forge, InlineComment, Post, PullRequestDetails } from '../../src/forge/forge.ts';
import { github } from '../../src/forge/github/github.ts';
import { pullRequestName } from '../../src/forge/index.ts';
import type { OpenedPullRequest } from '../../src/forge/open.ts';
import { NO_MEMORY } from '../../src/known/memory.ts';
import { basisOf } from '../../src/plan/basis.ts';
import { wholeDiff } from '../../src/plan/diff-text.ts';
import { withContext } from '../../src/platform/context.ts';
import { digest } from '../../src/platform/digest.ts';
import { fetchRecords, preparePost, sendPost } from '../../src/post/send.ts';
import { memoryWithRecords, reportWithRecords } from '../../src/post/with-records.ts';
import type { Seat } from '../../src/reviewers/runner.ts';
import { type Account, isSummary } from '../forge/support/server.ts';
import {
  type Answer,
  type ConfigWithPaths,
  diffOf,
  type FileTexts,
  planOf,
  reviewInMemory,
  workspaceOf,
} from './in-memory.ts';

const ADDRESS = { forge: 'github', host: 'github.com', repo: 'o/r', number: 7 } as const;
const ACCESS = { me: 'write', writer: 'write', bot: 'bot', stranger: 'none' } as const;

/** `known` is the ledger of whoever runs the review. */
type ReviewOptions = { as?: Account; config?: ConfigWithPaths; full?: boolean; known?: KnownFinding[] };

export class PullRequestInMemory {
  posts: (Post & { place?: InlineComment })[] = [];
  readonly resolved: Post[] = [];
  /** Every call that a model was asked. */
  readonly calls: Seat[] = [];
  refusesInline = false;
  readonly #commits: FileTexts[];
  readonly #forge: Forge;
  #clock = 0;

  constructor(base: FileTexts, forge = github) {
    this.#commits = [base];
    this.#forge = forge;
  }

  /** A commit's name is its position. */
  get head(): string {
    return `${this.#commits.length - 1}`;
  }

  get threads() {
    return this.posts.filter(({ place }) => place);
  }

  get replies() {
    return this.posts.filter(({ thread, place }) => thread && !place).map(({ body }) => body);
  }

  get summaries() {
    return this.posts.map(({ body }) => body).filter(isSummary);
  }

  push(files: FileTexts): this {
    this.#commits.push({ ...this.#commits.at(-1), ...files });
    return this;
  }

  /** Writes in the thread that this post started, or else outside any. */
  say(who: Account, body: string, start?: Post) {
    return this.#add(who, body, start ? { kind: 'inline', thread: start.thread } : { kind: 'comment' });
  }

  records = (who: Account = 'bot') => withContext({ env: {} }, (context) => fetchRecords(this.#openAs(who), context));

  /** As `run --post`. */
  async check(script: (seat: Seat) => Answer, options: ReviewOptions = {}): Promise<Report> {
    return this.post(await this.review(script, options), options.as);
  }

  async review(
    script: (seat: Seat) => Answer,
    { as, config = {}, full, known = [] }: ReviewOptions = {},
  ): Promise<Report> {
    const [tree = {}, files] = [this.#commits.at(-1), this.#since('0', config)];
    const change = { base: '0', head: this.head, files, guidelines: [], paths: config.paths, pullRequest: ADDRESS };
    const basis = basisOf({ change, settings: mergeSettings([], config), focus: [] });
    const own = { ...NO_MEMORY, known, subject: pullRequestName(ADDRESS) };
    const memory = memoryWithRecords(own, await this.records(as), { ...basis, base: '0', full });
    const commit = memory.earlier.reviewed?.commit;
    const workspace = {
      ...workspaceOf(tree, files),
      ...(commit && { newCommits: { commit, files: this.#since(commit, config) } }),
    };
    const ask = (seat: Seat) => (this.calls.push(seat), script(seat));
    const about = { memory, digest: digest([JSON.stringify(tree)]), paths: config.paths, change, basis };
    return (await reviewInMemory(workspace, planOf(workspace, config, memory.earlier), ask, about)).report;
  }

  /** As `show --post`. `choose` narrows the report, as `--only` does. */
  async post(given: Report, who: Account = 'bot', choose = (report: Report) => report): Promise<Report> {
    const records = await this.records(who);
    const report = reportWithRecords(given, records);
    await withContext({ env: {} }, async (context) =>
      sendPost(await preparePost(choose(report), this.#openAs(who), records), context),
    );
    return report;
  }

  #since = (commit: string, config?: ConfigWithPaths) =>
    diffOf(this.#commits[Number(commit)] ?? {}, this.#commits.at(-1) ?? {}, config);

  #add(who: Account, body: string, rest: Pick<Post, 'kind' | 'thread'> & { place?: InlineComment }): Post {
    if (body.length > this.#forge.limits.bodyLength) throw new Error('the text is too long for the forge');
    const id = ++this.#clock;
    const post = {
      id,
      author: { id: who, name: who },
      body,
      url: `https://example.com/${id}`,
      created: id,
      updated: id,
      ...rest,
    };
    this.posts.push(post);
    return post;
  }

  #openAs(who: Account): OpenedPullRequest {
    const conversation: Conversation = {
      readPosts: async () => structuredClone(this.posts),
      readOwnAccount: async () => ({ id: who, name: who }),
      accessOf: async ({ id }) => ACCESS[id as Account],
      postReview: async (review) => {
        const refused = this.refusesInline ? review.comments : [];
        for (const place of this.refusesInline ? [] : review.comments)
          this.#add(who, place.body, { kind: 'inline', thread: `${this.#clock}`, place });
        if (review.writeBody(refused)) this.#add(who, review.writeBody(refused), { kind: 'review' });
        return { refused };
      },
      comment: async (body, replacing) => {
        const old = this.posts.find(({ id }) => id === replacing?.id);
        return (old ? Object.assign(old, { body, updated: ++this.#clock }) : this.say(who, body)).url;
      },
      remove: async (post) => (this.posts = this.posts.filter(({ id }) => id !== post.id)),
      reply: async (start, body) => this.say(who, body, start),
      resolve: async (start) => this.resolved.push(start),
    };
    const readDiff = async () =>
      this.#since('0').map((file) => ({ ...file, patch: wholeDiff(file).replace(/^[^@]*/, '') }));
    // Nothing here fetches commits, so the details that git needs are left out.
    const pull = {
      ...conversation,
      readDiff,
      url: 'https://example.com',
      head: this.head,
      author: { id: 'author', name: 'author' },
    };
    return { address: ADDRESS, forge: this.#forge, pull: pull as Partial<PullRequestDetails> as PullRequestDetails };
  }
}
