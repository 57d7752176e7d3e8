import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { gh } from '../forge/support/cli-stand-ins.ts';
import { type Answer, diffBetween, page, pushToFeature, type Request, serve } from '../forge/support/server.ts';
import type { TestBox } from './box.ts';

type Comment = { body: string; path: string; line: number; side: string; start_line?: number };
export type Posted = {
  body: string;
  commit_id?: string;
  event?: string;
  state?: string;
  comments?: Comment[];
  user?: object;
  html_url?: string;
};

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

  const reviews: Posted[] = [];
  const state = { head, user: { login: 'me', type: 'User' } };
  const files = () => diffBetween(box, box.git('merge-base', tip, state.head), state.head);
  const comments = () => reviews.flatMap(({ comments = [], user }) => comments.map((one) => ({ ...one, user })));

  function postReview(review: Posted): Answer {
    const diff = files();
    const isPlaced = ({ path, line, side, start_line = line }: Comment) => {
      const { lines = [] } = diff.find((file) => file.path === path) ?? {};
      const [first, last] = [start_line, line].map((at) =>
        lines.find((one) => (side === 'LEFT' ? one.old : one.new) === at),
      );
      return first && first.hunk === last?.hunk;
    };
    if (!review.comments?.every(isPlaced) || [review, ...review.comments].some(({ body }) => body.length > 65_536)) {
      return [422, { message: 'Unprocessable Entity', errors: ['Line could not be resolved'] }];
    }
    reviews.push({ ...review, user: state.user, html_url: `${PAGE}#pullrequestreview-${reviews.length + 1}` });
    return [200, reviews.at(-1)];
  }

  function answer({ method, url, body }: Request): Answer {
    const route = url.pathname.replace('/repos/o/r', '');
    const [, from = '', to = ''] = /^\/compare\/(\w+)\.\.\.(\w+)$/.exec(route) ?? [];
    if (from) return [200, { merge_base_commit: { sha: box.git('merge-base', from, to) } }];
    const base = { sha: tip, repo: { full_name: 'o/r', clone_url: `file://${remote}` } };
    switch (`${method} ${route}`) {
      case 'GET /user':
        return state.user.type === 'Bot'
          ? [403, { message: 'Resource not accessible by integration' }]
          : [200, state.user];
      case 'GET /pulls/7':
        return [200, { title: 'From GitHub', body: null, html_url: PAGE, head: { sha: state.head }, base }];
      case 'GET /pulls/7/files':
        return page(
          files().map(({ path, oldPath, patch }) => ({ filename: path, previous_filename: oldPath, patch })),
          url,
        );
      case 'GET /pulls/7/reviews':
        return page(reviews, url);
      case 'GET /pulls/7/comments':
        return page(comments(), url);
      case 'POST /pulls/7/reviews':
        return postReview(JSON.parse(body.toString()) as Posted);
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
    reviews,
    number: 7,
    repo: 'o/r',
    host: 'github.localhost',
    page: PAGE,
    push: async (changed: Record<string, string | null>) =>
      (state.head = pushToFeature(box, changed, remote, 'refs/pull/7/head')),
    posted: async () => ({
      bodies: reviews.map(({ body }) => body),
      comments: comments().map(({ path, line, side, body }) => ({ path, line: side === 'LEFT' ? -line : line, body })),
    }),
  });
}
