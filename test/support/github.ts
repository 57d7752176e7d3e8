import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { gh } from '../forge/support/cli-stand-ins.ts';
import {
  type Account,
  type Answer,
  diffBetween,
  isSummary,
  nextTime,
  page,
  pushToFeature,
  pushToMain,
  type Request,
  serve,
} from '../forge/support/server.ts';
import type { TestBox } from './box.ts';

type User = { login: string; type: string };
type Post = { id: number; body: string; user: User; html_url: string; created_at: string; updated_at: string };
type Placed = { body: string; path: string; line: number; side: string; start_line?: number };
type Inline = Post & Placed & { in_reply_to_id?: number };
type Review = Partial<Post> & { body: string; commit_id?: string; event?: string; state?: string; comments?: Placed[] };

const USERS: Record<Account, User> = {
  me: { login: 'me', type: 'User' },
  bot: { login: 'github-actions[bot]', type: 'Bot' },
  writer: { login: 'writer', type: 'User' },
  stranger: { login: 'stranger', type: 'User' },
};
const PERMISSIONS: Record<string, string> = { me: 'admin', writer: 'write', stranger: 'read' };
const NOT_FOR_A_WORKFLOW = 'Resource not accessible by integration';

const PAGE = 'http://github.localhost/o/r/pull/7';

/**
 * A GitHub on loopback for `gh`, with the box's current branch as pull request 7 of o/r. As with a fork, the
 * remote has the head only under refs/pull. The box's checkout is left on main.
 */
export async function startGitHub(box: TestBox) {
  const remote = join(box.root, 'remote.git');
  const head = box.git('rev-parse', 'HEAD');
  box.git('checkout', '-q', 'main');
  const tip = box.commit({ 'moved-on.txt': 'x\n' });
  box.git('init', '-q', '--bare', remote);
  box.git('push', '-q', remote, 'main', `${head}:refs/pull/7/head`);
  box.git('remote', 'add', 'origin', 'http://github.localhost/o/r.git');
  if (process.env.REAL) symlinkSync(which.sync('gh'), join(box.bin, 'gh'));
  else box.program('gh', gh);

  const reviews: Review[] = [];
  const inline: Inline[] = [];
  const comments: Post[] = [];
  const state = { head, base: { ref: 'main', sha: tip }, resolved: [] as number[] };
  const files = () => diffBetween(box, box.git('merge-base', state.base.sha, state.head), state.head);
  let lastId = 0;

  function add<T extends { body: string }>(list: (T & Partial<Post>)[], post: T, user: User): Answer {
    if (post.body.length > 65_536) return [422, { message: 'Body is too long' }];
    const time = nextTime();
    list.push({ ...post, id: ++lastId, user, html_url: `${PAGE}#post-${lastId}`, created_at: time, updated_at: time });
    return [201, list.at(-1)];
  }

  function postReview(review: Review, user: User): Answer {
    const diff = files();
    const isPlaced = ({ path, line, side, start_line = line, body }: Placed) => {
      const { lines = [] } = diff.find((file) => file.path === path) ?? {};
      const [first, last] = [start_line, line].map((at) =>
        lines.find((one) => (side === 'LEFT' ? one.old : one.new) === at),
      );
      return first && first.hunk === last?.hunk && body.length <= 65_536;
    };
    if (!review.body || !review.comments?.every(isPlaced))
      return [422, { message: 'Unprocessable Entity', errors: ['Line could not be resolved'] }];
    for (const comment of review.comments) add<Placed>(inline, comment, user);
    return add(reviews, review, user);
  }

  function reply(to: number, body: string, user: User): Answer {
    const start = inline.find(({ id, in_reply_to_id }) => id === to && !in_reply_to_id);
    return start
      ? add<Placed & { in_reply_to_id: number }>(inline as never, { ...start, body, in_reply_to_id: to }, user)
      : [404, {}];
  }

  /** Threads come one to a page. As on GitHub, a workflow's token may not resolve one. */
  function graphql(
    { query, variables }: { query: string; variables: { after?: string; threadId?: string } },
    user: User,
  ): object {
    if (query.includes('viewer')) return { data: { viewer: { login: user.login } } };
    if (variables.threadId) {
      if (user.type === 'Bot')
        return { data: { resolveReviewThread: null }, errors: [{ type: 'FORBIDDEN', message: NOT_FOR_A_WORKFLOW }] };
      return { data: { resolveReviewThread: { thread: { id: state.resolved.push(Number(variables.threadId)) } } } };
    }
    const [first, next] = inline.filter(
      ({ id, in_reply_to_id }) => !in_reply_to_id && id > Number(variables.after ?? 0),
    );
    const nodes = first ? [{ id: `${first.id}`, comments: { nodes: [{ databaseId: first.id }] } }] : [];
    const reviewThreads = { nodes, pageInfo: { hasNextPage: next !== undefined, endCursor: `${first?.id}` } };
    return { data: { repository: { pullRequest: { reviewThreads } } } };
  }

  function changePost(method: string, list: Post[], id: number, body: string): Answer {
    const post = list.find((one) => one.id === id);
    if (!post) return [404, { message: 'Not Found' }];
    if (method === 'PATCH') return [200, Object.assign(post, { body, updated_at: nextTime() })];
    list.splice(list.indexOf(post), 1);
    return [204, ''];
  }

  function answer({ method, url, body, headers }: Request): Answer {
    const user = USERS[headers.authorization?.replace('token dummy-', '') as Account] ?? USERS.me;
    const sent = JSON.parse(body.toString() || '{}') as Review & Parameters<typeof graphql>[0];
    const route = decodeURIComponent(url.pathname).replace('/repos/o/r', '');
    const [, from = '', to = ''] = /^\/compare\/(\w+)\.\.\.(\w+)$/.exec(route) ?? [];
    if (from) return [200, { merge_base_commit: { sha: box.git('merge-base', from, to) } }];
    const [, login] = /^\/collaborators\/(.+)\/permission$/.exec(route) ?? [];
    if (login) return PERMISSIONS[login] ? [200, { permission: PERMISSIONS[login] }] : [404, { message: 'Not a user' }];
    const [, kind, id, replies] = /^\/(issues|pulls)(?:\/7)?\/comments\/(\d+)(\/replies)?$/.exec(route) ?? [];
    if (replies) return reply(Number(id), sent.body, user);
    if (id) return changePost(method, kind === 'issues' ? comments : inline, Number(id), sent.body);

    const base = { ...state.base, repo: { full_name: 'o/r', clone_url: `file://${remote}`, default_branch: 'main' } };
    const pull = {
      number: 7,
      title: 'From GitHub',
      body: null,
      html_url: PAGE,
      user: USERS.me,
      head: { sha: state.head },
      base,
    };
    switch (`${method} ${route}`) {
      case 'GET /user':
        return user.type === 'Bot' ? [403, { message: NOT_FOR_A_WORKFLOW }] : [200, user];
      case 'POST /graphql':
        return [200, graphql(sent, user)];
      case 'GET /pulls':
        return page([pull], url);
      case 'GET /pulls/7':
        return [200, pull];
      case 'GET /pulls/7/files':
        return page(
          files().map(({ path, oldPath, patch }) => ({ filename: path, previous_filename: oldPath, patch })),
          url,
        );
      case 'GET /pulls/7/reviews':
        return page(reviews, url);
      case 'GET /pulls/7/comments':
        return page(inline, url);
      case 'GET /issues/7/comments':
        return page(comments, url);
      case 'POST /issues/7/comments':
        return add<{ body: string }>(comments, sent, user);
      case 'POST /pulls/7/reviews':
        return postReview(sent, user);
      default:
        return [404, { message: 'Not Found' }];
    }
  }

  const server = await serve(answer);
  Object.assign(box.env, {
    GH_HOST: 'github.localhost',
    GH_TOKEN: 'dummy',
    HTTP_PROXY: server.url,
    HTTPS_PROXY: server.url,
    CLICOLOR_FORCE: '1',
  });
  return Object.assign(state, {
    server,
    remote,
    reviews,
    inline,
    comments,
    number: 7,
    repo: 'o/r',
    host: 'github.localhost',
    page: PAGE,
    push: async (changed: Record<string, string | null>) =>
      (state.head = pushToFeature(box, changed, remote, 'refs/pull/7/head')),
    pushToTrunk: async (changed: Record<string, string>) => pushToMain(box, changed, remote),
    posted: async () => ({
      summaries: comments.map(({ body }) => body).filter(isSummary),
      bodies: reviews.map(({ body }) => body).filter((body) => body.includes('<!--')),
      comments: inline
        .filter(({ in_reply_to_id }) => !in_reply_to_id)
        .map(({ path, line, side, body }) => ({ path, line: side === 'LEFT' ? -line : line, body })),
      replies: inline.filter(({ in_reply_to_id }) => in_reply_to_id).map(({ body }) => body),
    }),
    loginOf: (who: Account) => ({ GH_TOKEN: `dummy-${who}` }),
    say: async (who: Account, body: string, inThread?: string) =>
      inThread === undefined
        ? add<{ body: string }>(comments, { body }, USERS[who])
        : reply(
            inline.findLast((one) => !one.in_reply_to_id && one.body.includes(inThread))?.id ?? 0,
            body,
            USERS[who],
          ),
    deleteSummaries: async () => comments.splice(0, Infinity, ...comments.filter(({ body }) => !isSummary(body))),
  });
}
