// Starts a real Gitea on loopback, and opens pull requests on it. Only `test:real` uses this.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, copyFileSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { tmpdir, userInfo } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { vi } from 'vitest';
import which from 'which';
import type { TestBox } from '../../support/box.ts';
import { type Account, isSummary, pushToFeature, pushToMain } from './server.ts';

export type GiteaServer = Awaited<ReturnType<typeof startGiteaServer>>;

const NOBODY = 65_534;
const PATIENCE = { timeout: 60_000, interval: 100 };

export async function startGiteaServer() {
  const folder = mkdtempSync(join(tmpdir(), 'ar-gitea-'));
  const port = await freePort();
  const url = `http://127.0.0.1:${port}`;
  // Gitea does not run as root. The other user may be unable to read where it is installed, so it gets a copy.
  const isRoot = process.getuid?.() === 0;
  const user = isRoot ? 'nobody' : userInfo().username;
  const [program, config] = [join(folder, 'gitea'), join(folder, 'app.ini')];
  copyFileSync(which.sync('gitea'), program);
  writeFileSync(
    config,
    `RUN_USER=${user}
[server]
HTTP_ADDR=127.0.0.1
HTTP_PORT=${port}
ROOT_URL=${url}/
DISABLE_SSH=true
OFFLINE_MODE=true
[database]
DB_TYPE=sqlite3
SQLITE_JOURNAL_MODE=WAL
[security]
INSTALL_LOCK=true
[api]
MAX_RESPONSE_ITEMS=2
[cron.update_checker]
ENABLED=false
`,
  );
  if (isRoot) for (const path of [folder, config]) chownSync(path, NOBODY, NOBODY);
  const env = { PATH: process.env.PATH, HOME: folder, GITEA_WORK_DIR: folder, USER: user };
  const gitea = execa({ cwd: folder, env, extendEnv: false, ...(isRoot && { uid: NOBODY, gid: NOBODY }) });
  const run = (line: string) => gitea(program, ['-c', config, ...line.split(' ')]);

  await run('migrate');
  const createToken = async (scopes: string, name = 'tester') =>
    (await run(`admin user generate-access-token -u ${name} -t ${scopes} --scopes ${scopes} --raw`)).stdout.trim();
  async function createUser(name: string): Promise<string> {
    await run(
      `admin user create --username ${name} --random-password --email ${name}@example.com --must-change-password=false`,
    );
    return createToken('write:repository,write:issue,read:user', name);
  }
  const token = await createUser('tester');
  const tokens = {
    me: token,
    bot: await createUser('bot'),
    writer: await createUser('writer'),
    stranger: await createUser('stranger'),
  };
  const fullToken = await createToken('all');
  const web = gitea(program, ['-c', config, 'web'], { stdio: 'ignore', reject: false });

  async function api<T>(path: string, body?: object, method = body ? 'POST' : 'GET', as = fullToken): Promise<T> {
    const headers = { authorization: `token ${as}`, 'content-type': 'application/json' };
    const response = await fetch(`${url}/api/v1/${path}`, {
      method,
      headers,
      ...(body && { body: JSON.stringify(body) }),
    });
    if (!response.ok) throw new Error(`${path}: ${response.status} ${await response.text()}`);
    return JSON.parse((await response.text()) || 'null') as T;
  }
  const stop = async () => {
    web.kill();
    await web;
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  await vi
    .waitFor(() => api('version'), PATIENCE)
    .catch(async (error: unknown) => {
      await stop();
      throw error;
    });
  return { url, token, tokens, createToken, api, stop };
}

async function freePort(): Promise<number> {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Makes an empty private repository, which is the box's `origin`. */
export async function createGiteaRepo(box: TestBox, { url, token, api }: GiteaServer, organisation?: string) {
  const name = `r${randomBytes(4).toString('hex')}`;
  await api(organisation ? `orgs/${organisation}/repos` : 'user/repos', { name, private: true });
  const repo = `${organisation ?? 'tester'}/${name}`;
  for (const [who, permission] of Object.entries({ bot: 'write', writer: 'write', stranger: 'read' }))
    await api(`repos/${repo}/collaborators/${who}`, { permission }, 'PUT');
  const pushUrl = `${url.replace('//', `//tester:${token}@`)}/${repo}.git`;
  box.git('remote', 'add', 'origin', `${url}/${repo}.git`);
  box.git('remote', 'set-url', '--push', 'origin', pushUrl);
  Object.assign(box.env, { GITEA_URL: url, GITEA_TOKEN: token });
  return repo;
}

type Review = { id: number; body: string; state: string };
type Comment = { id: number; path: string; position: number; original_position: number; body: string };

/** Opens the box's branch `feature` as a pull request. The checkout is left on main. */
export async function openGiteaPullRequest(box: TestBox, server: GiteaServer, organisation?: string) {
  const { api, url, tokens } = server;
  const repo = await createGiteaRepo(box, server, organisation);
  box.git('checkout', '-q', 'main');
  box.commit({ 'moved-on.txt': 'x\n' });
  box.git('push', '-q', 'origin', 'main', 'feature');
  // Gitea takes in a push in the background.
  await vi.waitFor(() => api(`repos/${repo}/pulls`, { base: 'main', head: 'feature', title: 'From Gitea' }), PATIENCE);
  const path = `repos/${repo}/pulls/1`;

  async function listReviews(page = 1): Promise<Review[]> {
    const reviews = await api<Review[]>(`${path}/reviews?page=${page}`);
    return reviews.length > 0 ? [...reviews, ...(await listReviews(page + 1))] : [];
  }
  const listInline = async () =>
    (await Promise.all((await listReviews()).map(({ id }) => api<Comment[]>(`${path}/reviews/${id}/comments`)))).flat();
  const listComments = () => api<Comment[]>(`repos/${repo}/issues/1/comments`);
  const startsThread = ({ body }: Comment) => body.startsWith('###');
  return {
    number: 1,
    repo,
    path,
    host: new URL(url).host,
    page: `${url}/${repo}/pulls/1`,
    listReviews,
    async push(files: Record<string, string | null>) {
      const head = pushToFeature(box, files, 'origin', 'refs/heads/feature');
      const pushUrl = box.git('remote', 'get-url', '--push', 'origin');
      await vi.waitUntil(() => box.git('ls-remote', pushUrl, 'refs/pull/1/head').startsWith(head), PATIENCE);
      const base = box.git('merge-base', 'main', head);
      await vi.waitUntil(async () => (await api<{ merge_base: string }>(path)).merge_base === base, PATIENCE);
      return head;
    },
    pushToTrunk: async (files: Record<string, string>) => pushToMain(box, files, 'origin'),
    async posted() {
      const inline = await listInline();
      const outside = [...(await listReviews()), ...(await listComments())]
        .map(({ body }) => body)
        .filter((body) => body.includes('<!--'));
      return {
        summaries: outside.filter(isSummary),
        bodies: outside.filter((body) => !isSummary(body)),
        comments: inline
          .filter(startsThread)
          .map((one) => ({ path: one.path, line: one.position || -one.original_position, body: one.body })),
        replies: inline.filter((one) => !startsThread(one)).map(({ body }) => body),
      };
    },
    loginOf: (who: Account) => ({ GITEA_TOKEN: tokens[who] }),
    async say(who: Account, body: string, inThread?: string) {
      const start = (await listInline()).findLast(
        (one) => inThread !== undefined && startsThread(one) && one.body.includes(inThread),
      );
      if (!start) return api(`repos/${repo}/issues/1/comments`, { body }, 'POST', tokens[who]);
      const comments = [
        { path: start.path, new_position: start.position, old_position: start.original_position, body },
      ];
      return api(`${path}/reviews`, { event: 'COMMENT', comments }, 'POST', tokens[who]);
    },
    async deleteSummaries() {
      for (const { id, body } of await listComments())
        if (isSummary(body)) await api(`repos/${repo}/issues/comments/${id}`, undefined, 'DELETE');
    },
  };
}
