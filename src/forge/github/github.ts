// GitHub as a `Forge`. Every request goes through `gh`, which holds the user's login.

import * as z from 'zod';
import { optionalFlag } from '../../../backends/args.ts';
import { at, jsonLines, textAt, tryParseJson } from '../../../backends/json.ts';
import { UsageError } from '../../platform/errors.ts';
import type { Forge } from '../forge.ts';
import { gh, ghError, ghGet } from './gh.ts';

const sha = z.string().regex(/^[0-9a-f]{40,64}$/);
const pullSchema = z.object({
  title: z.string().nullish(),
  body: z.string().nullish(),
  commits: z.int().optional(),
  head: z.object({ sha }),
  base: z.object({ sha, repo: z.object({ full_name: z.string(), clone_url: z.string() }) }),
});
const comparisonSchema = z.object({ merge_base_commit: z.object({ sha }) });

const PULL_URL = /^(?:pr:)?https?:\/\/(?:www\.)?(\w[\w.:-]*)\/(\w[\w.-]*\/[\w.-]+)\/pull\/(\d+)(?:[/?#].*)?$/;

export const github: Forge = {
  defaultHost: 'github.com',
  // GitHub takes 65,536 characters, and times out on a review with very many comments.
  limits: { bodyLength: 60_000, inlineComments: 50 },

  parseAddress(target, repoFlag) {
    const url = PULL_URL.exec(target);
    if (url) return { host: url[1] ?? null, repo: url[2] ?? '', number: Number(url[3]) };
    const number = /^pr:#?(\d+)$/.exec(target)?.[1];
    if (!number) return undefined;
    // gh fills these placeholders in from the checkout's remotes.
    if (repoFlag === undefined) return { host: null, repo: '{owner}/{repo}', number: Number(number) };
    const [, host = null, repo] = /^(?:(\w[\w.:-]*)\/)?(\w[\w.-]*\/[\w.-]+)$/.exec(repoFlag) ?? [];
    if (!repo) throw new UsageError(`--repo takes OWNER/NAME, not "${repoFlag}"`);
    return { host, repo, number: Number(number) };
  },

  async readPullRequest({ host, repo, number }, cwd, context) {
    const options = { ...context, cwd, host };
    const pull = await ghGet(`repos/${repo}/pulls/${number}`, pullSchema, `read pull request ${number}`, options);
    return {
      address: { host, repo: pull.base.repo.full_name, number },
      title: pull.title ?? '',
      body: pull.body ?? '',
      head: pull.head.sha,
      baseTip: pull.base.sha,
      commitCount: pull.commits,
      remote: {
        url: pull.base.repo.clone_url,
        headRef: `refs/pull/${number}/head`,
        // The empty value clears the user's other credential helpers.
        gitConfig: [
          ['credential.helper', ''],
          ['credential.helper', '!gh auth git-credential'],
        ],
      },
    };
  },

  async findMergeBase({ host, repo }, commits, context) {
    const path = `repos/${repo}/compare/${commits.join('...')}?per_page=1`;
    return (await ghGet(path, comparisonSchema, 'find the merge base', { ...context, host })).merge_base_commit.sha;
  },

  async listOwnComments({ host, repo, number }, context) {
    const options = { ...context, host };
    const list = async (what: string) => {
      const path = `repos/${repo}/pulls/${number}/${what}?per_page=100`;
      const result = await gh(['api', '--paginate', path, '--jq', '.[] | {body, user}'], options);
      if (result.exit !== 0) throw ghError(`read the ${what} of pull request ${number}`, result);
      return jsonLines(result.stdout.toString());
    };
    const [reviews, comments, user] = await Promise.all([
      list('reviews'),
      list('comments'),
      gh(['api', 'user'], options),
    ]);
    // A workflow's token belongs to no user, and posts as a bot.
    const me = textAt(tryParseJson(user.stdout.toString()), 'login');
    const isOwn = (post: unknown) =>
      me ? (textAt(post, 'user.login') ?? me) === me : at(post, 'user.type') !== 'User';
    return [...reviews, ...comments].filter(isOwn).map((post) => textAt(post, 'body') ?? '');
  },

  async postReview({ host, repo, number }, { commit, body, comments }, context) {
    const input = JSON.stringify({
      commit_id: commit,
      event: 'COMMENT',
      body,
      comments: comments.map((comment) => ({
        path: comment.file,
        line: comment.line,
        side: comment.side === 'old' ? 'LEFT' : 'RIGHT',
        body: comment.body,
      })),
    });
    const path = `repos/${repo}/pulls/${number}/reviews`;
    const result = await gh(['api', '--method', 'POST', path, '--input', '-'], { ...context, host, input });
    if (result.exit === 0) return 'posted';
    // GitHub refuses the whole review for one bad comment, and does not say which it was.
    if (comments.length > 0 && result.stderr.includes('HTTP 422')) return 'inline_refused';
    throw ghError(`post on pull request ${number}`, result);
  },

  async openDraft({ branch, base, title, body }, cwd, context) {
    const args = ['--draft', '--head', branch, ...optionalFlag('--base', base), `--title=${title}`, '--body-file', '-'];
    const result = await gh(['pr', 'create', ...args], { ...context, cwd, input: body });
    if (result.exit !== 0 && !result.stderr.includes('already exists')) throw ghError('open the pull request', result);
    return /https?:\S+/.exec(result.stdout.toString() + result.stderr)?.[0] ?? null;
  },
};
