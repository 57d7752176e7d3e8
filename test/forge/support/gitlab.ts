// A GitLab on loopback for `glab`. It holds threads to the rules for positions that GitLab documents.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import which from 'which';
import { groupBy } from '../../../src/platform/lists.ts';
import type { TestBox } from '../../support/box.ts';
import { glab } from './cli-stand-ins.ts';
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
} from './server.ts';

type Position = Record<'position_type' | 'base_sha' | 'start_sha' | 'head_sha' | 'old_path' | 'new_path', string> & {
  old_line?: number;
  new_line?: number;
};
type User = { id: number; username: string; bot?: boolean; access_level: number };
type Note = {
  id: number;
  discussion: string;
  body: string;
  author: { id: number };
  system?: boolean;
  position?: Position;
  resolved?: boolean;
};

// The bot is a project's access token with the role Reporter.
const USERS: Record<Account, User> = {
  me: { id: 1, username: 'me', access_level: 40 },
  bot: { id: 2, username: 'project_1_bot_1', bot: true, access_level: 20 },
  writer: { id: 3, username: 'writer', access_level: 30 },
  stranger: { id: 4, username: 'stranger', access_level: 20 },
};

const REPO = 'group/sub/project';
const HEAD_REF = 'refs/merge-requests/7/head';
export const GITLAB_TOKEN = 'dummy-gitlab';

/** The box's current branch is merge request 7 of a private project in a subgroup. The checkout is left on main. */
export async function startGitLab(box: TestBox) {
  const remote = join(box.root, 'gitlab', `${REPO}.git`);
  const state = { head: box.git('rev-parse', 'HEAD') };
  box.git('checkout', '-q', 'main');
  const tip = box.commit({ 'moved-on.txt': 'x\n' });
  box.git('init', '-q', '--bare', remote);
  box.git('push', '-q', remote, 'main', `${state.head}:${HEAD_REF}`);
  if (process.env.REAL) symlinkSync(which.sync('glab'), join(box.bin, 'glab'));
  else box.program('glab', glab);

  const notes: Note[] = [];
  const opened: object[] = [];
  const commits = () => ({ base_sha: box.git('merge-base', tip, state.head), start_sha: tip, head_sha: state.head });
  const files = () => diffBetween(box, commits().base_sha, state.head);

  function isValid(position: Position): boolean {
    const file = files().find(({ path, oldPath }) => path === position.new_path && oldPath === position.old_path);
    const required = Object.entries({ ...commits(), position_type: 'text' });
    return (
      required.every(([key, value]) => position[key as keyof Position] === value) &&
      Boolean(file?.lines.some((line) => line.old === position.old_line && line.new === position.new_line))
    );
  }

  let lastId = 0;

  /** GitLab carries out a line that starts with one of its own commands, and keeps no note that has nothing else. */
  function addNote(
    { body, position }: Pick<Note, 'body' | 'position'>,
    author: User,
    discussion = `d${lastId + 1}`,
  ): Answer {
    if (position && !isValid(position))
      return [400, { message: '400 Bad request - Note {:line_code=>["must be a valid line code"]}' }];
    if (/^\/reopen\b.*$/.test(body)) return [202, { commands_changes: {} }];
    const time = nextTime();
    notes.push({ id: ++lastId, discussion, body, position, author, created_at: time, updated_at: time });
    return [201, notes.at(-1)];
  }

  function changeNote(method: string, id: number, body: string, user: User): Answer {
    const note = notes.find((one) => one.id === id);
    if (note?.author.id !== user.id) return [403, { message: '403 Forbidden' }];
    if (method === 'PUT') return [200, Object.assign(note, { body, updated_at: nextTime() })];
    notes.splice(notes.indexOf(note), 1);
    return [204, ''];
  }

  const discussions = () =>
    [...groupBy(notes, ({ discussion }) => discussion)].map(([id, own]) => ({ id, notes: own }));

  function answer(request: Request): Answer {
    const { method, url, headers, body } = request;
    if (!url.pathname.startsWith('/api/')) return serveGit(box, request);
    const [, known, who = 'me'] =
      new RegExp(`^Bearer (${GITLAB_TOKEN})(?:-(\\w+))?$`).exec(headers.authorization ?? '') ?? [];
    if (!known) return [401, { message: '401 Unauthorized' }];
    const user = USERS[who as Account];
    const web_url = `${server.url}/${REPO}/-/merge_requests/7`;
    const sent = (): Note => JSON.parse(body.toString()) as Note;
    const path = url.pathname.replace('/api/v4', '').replace(`/projects/${encodeURIComponent(REPO)}`, 'P');
    const [, id = ''] = /(?:users|all|notes|discussions)\/(\w+)/.exec(path) ?? [];
    switch (`${method} ${path.replace(/(users|all|notes|discussions)\/\w+/, '$1/ID')}`) {
      case 'GET /user':
        return [200, user];
      case 'GET /users/ID':
      case 'GET P/members/all/ID':
        return (
          Object.values(USERS).flatMap((one): Answer[] => (`${one.id}` === id ? [[200, one]] : []))[0] ?? [404, {}]
        );
      case 'PUT P/merge_requests/7/notes/ID':
        return changeNote(method, Number(id), sent().body, user);
      case 'DELETE P/merge_requests/7/notes/ID':
        return changeNote(method, Number(id), '', user);
      case 'POST P/merge_requests/7/discussions/ID/notes':
        return addNote(sent(), user, id);
      case 'PUT P/merge_requests/7/discussions/ID':
        return user.access_level < 30
          ? [403, {}]
          : [200, Object.assign(notes.find((one) => one.discussion === id) ?? {}, sent())];
      case 'GET P':
        return [
          200,
          { path_with_namespace: REPO, http_url_to_repo: `${server.url}/${REPO}.git`, default_branch: 'main' },
        ];
      case 'GET P/repository/merge_base':
        return [200, { id: box.git('merge-base', ...url.searchParams.getAll('refs[]')) }];
      case 'GET P/merge_requests':
        return page(url.searchParams.has('source_branch') ? opened : [{ iid: 7, sha: state.head }], url);
      case 'POST P/merge_requests':
        opened.push({ ...sent(), web_url, source_project_id: 1, target_project_id: 1 });
        return [201, opened.at(-1)];
      case 'GET P/merge_requests/7':
        return [
          200,
          {
            title: 'From GitLab',
            description: null,
            web_url,
            diff_refs: commits(),
            author: USERS.me,
            target_branch: 'main',
          },
        ];
      case 'GET P/merge_requests/7/versions':
        return [200, [{ id: 3, head_commit_sha: state.head }]];
      case 'GET P/merge_requests/7/versions/3':
        return [
          200,
          { diffs: files().map(({ path, oldPath, patch }) => ({ new_path: path, old_path: oldPath, diff: patch })) },
        ];
      case 'GET P/merge_requests/7/discussions':
        return page(discussions(), url);
      case 'POST P/merge_requests/7/notes':
      case 'POST P/merge_requests/7/discussions':
        return addNote(sent(), user);
      default:
        return [404, { message: '404 Not found' }];
    }
  }

  const server = await serve(answer);
  box.git('remote', 'add', 'origin', `${server.url}/${REPO}.git`);
  // The proxy keeps the real glab from reaching any other host.
  Object.assign(box.env, { GITLAB_HOST: server.url, GITLAB_TOKEN, HTTPS_PROXY: server.url });
  return Object.assign(state, {
    server,
    remote,
    notes,
    opened,
    number: 7,
    repo: REPO,
    host: server.host,
    page: `${server.url}/${REPO}/-/merge_requests/7`,
    push: async (changed: Record<string, string | null>) =>
      (state.head = pushToFeature(box, changed, remote, HEAD_REF)),
    pushToTrunk: async (changed: Record<string, string>) => pushToMain(box, changed, remote),
    posted: async () => {
      const starts = discussions().map(({ notes: [first] }) => first);
      const outside = starts.filter(({ position, body }) => !position && body.includes('<!--')).map(({ body }) => body);
      return {
        summaries: outside.filter(isSummary),
        bodies: outside.filter((body) => !isSummary(body)),
        comments: starts.flatMap(({ position: at, body }) =>
          at ? { path: at.new_path, line: at.new_line ?? -(at.old_line ?? 0), body } : [],
        ),
        replies: notes.filter((note) => !starts.includes(note)).map(({ body }) => body),
      };
    },
    loginOf: (who: Account) => ({ GITLAB_TOKEN: `${GITLAB_TOKEN}-${who}` }),
    async say(who: Account, body: string, inThread?: string) {
      const start = notes.findLast((one) => one.position && inThread !== undefined && one.body.includes(inThread));
      return addNote({ body }, USERS[who], start?.discussion);
    },
    deleteSummaries: async () => notes.splice(0, Infinity, ...notes.filter(({ body }) => !isSummary(body))),
  });
}

/** Git's own server, behind a login. Like GitLab, it takes any user name but an empty one. */
function serveGit(box: TestBox, { method, url, headers, body }: Request): Answer {
  const [user, password] = Buffer.from(headers.authorization?.slice(6) ?? '', 'base64')
    .toString()
    .split(':');
  if (!user || !password?.startsWith(GITLAB_TOKEN)) return [401, '', { 'www-authenticate': 'Basic realm="GitLab"' }];
  const env = {
    ...box.env,
    GIT_PROJECT_ROOT: join(box.root, 'gitlab'),
    GIT_HTTP_EXPORT_ALL: '1',
    GIT_PROTOCOL: headers['git-protocol']?.toString(),
    HTTP_CONTENT_ENCODING: headers['content-encoding'],
    CONTENT_TYPE: headers['content-type'],
    REQUEST_METHOD: method,
    PATH_INFO: url.pathname,
    QUERY_STRING: url.search.slice(1),
  };
  const output = execFileSync('git', ['http-backend'], { env, input: body });
  const end = output.indexOf('\r\n\r\n');
  const type = /^Content-Type: (.*?)\r?$/im.exec(output.subarray(0, end).toString())?.[1] ?? '';
  return [200, output.subarray(end + 4), { 'content-type': type }];
}
