import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import which from 'which';
import type { Sandbox } from './sandbox.ts';

export type Posted = { body: string; commit_id?: string; event?: string; comments?: Posted[]; user?: object };

/**
 * A GitHub on loopback for `gh`, with the box's current branch as pull request 7 of o/r. As with a fork, the
 * remote has the head only under refs/pull. The box's checkout is left on main.
 */
export async function startGitHub(box: Sandbox) {
  const remote = join(box.root, 'remote.git');
  const head = box.git('rev-parse', 'HEAD');
  box.git('checkout', '-q', 'main');
  const tip = box.commit({ 'moved-on.txt': 'x\n' });
  box.git('init', '-q', '--bare', remote);
  box.git('push', '-q', remote, 'main', `${head}:refs/pull/7/head`);
  box.git('remote', 'add', 'origin', 'http://github.localhost/o/r.git');
  if (process.env.REAL) symlinkSync(which.sync('gh'), join(box.bin, 'gh'));
  else box.executable('gh', `exec node '${join(import.meta.dirname, 'gh-stand-in.mjs')}' "$@"`);

  const github = { head, reviews: [] as Posted[], refuse: (_review: Posted): number | undefined => undefined };
  const user = { login: 'me', type: 'User' };
  const answer = (method: string | undefined, url: URL, body: string): [number, unknown] => {
    const route = url.pathname.replace('/repos/o/r', '');
    const [, from = '', to = ''] = /^\/compare\/(\w+)\.\.\.(\w+)$/.exec(route) ?? [];
    if (from) return [200, { merge_base_commit: { sha: box.git('merge-base', from, to) } }];
    if (method === 'POST' && route === '/pulls/7/reviews') {
      const review = { ...(JSON.parse(body) as Posted), user };
      const status = github.refuse(review);
      if (!status) github.reviews.push(review);
      return [status ?? 200, { message: 'Refused' }];
    }
    const known: Record<string, unknown> = {
      '/user': user,
      '/pulls/7': {
        title: 'From GitHub',
        body: null,
        head: { sha: github.head },
        base: { sha: tip, repo: { full_name: 'o/r', clone_url: `file://${remote}` } },
      },
      '/pulls/7/reviews': github.reviews,
      '/pulls/7/comments': github.reviews.flatMap(
        (review) => review.comments?.map((comment) => ({ ...comment, user: review.user })) ?? [],
      ),
    };
    return route in known ? [200, known[route]] : [404, { message: 'Not Found' }];
  };
  const server = createServer((request, response) => {
    void text(request).then((body) => {
      const [status, value] = answer(request.method, new URL(request.url ?? ''), body);
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const proxy = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  Object.assign(box.env, {
    GH_HOST: 'github.localhost',
    GH_TOKEN: 'dummy',
    HTTP_PROXY: proxy,
    HTTPS_PROXY: proxy,
    CLICOLOR_FORCE: '1',
  });
  return github;
}
