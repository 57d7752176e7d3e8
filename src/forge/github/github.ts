// GitHub and GitHub Enterprise as a `Forge`. Every request goes through `gh`, which holds the user's login.

import * as z from 'zod';
import { optionalFlag } from '../../platform/args.ts';
import { commitId } from '../api.ts';
import { cliError } from '../cli-transport.ts';
import type { Forge } from '../forge.ts';
import { gitLogin } from '../git-login.ts';
import { conversationOn, personSchema } from './conversation.ts';
import { gh, githubApi, loggedInHosts, loginHintFor } from './gh.ts';

const pullSchema = z.object({
  html_url: z.string().optional(),
  title: z.string().nullish(),
  body: z.string().nullish(),
  commits: z.int().optional(),
  head: z.object({ sha: commitId }),
  user: personSchema,
  base: z.object({
    sha: commitId,
    ref: z.string().optional(),
    repo: z.object({ full_name: z.string(), clone_url: z.string(), default_branch: z.string().optional() }),
  }),
});
const comparisonSchema = z.object({ merge_base_commit: z.object({ sha: commitId }) });
const fileSchema = z.object({
  filename: z.string(),
  previous_filename: z.string().nullish(),
  patch: z.string().nullish(),
});

export const github: Forge = {
  // GitHub takes 65,536 characters, and times out on a review with very many comments.
  limits: { bodyLength: 60_000, inlineComments: 50 },

  // The comment's own range of lines says what is replaced.
  suggestionTag: () => 'suggestion',

  async defaultHost(env) {
    const [only, another] = await loggedInHosts(env);
    return only && !another ? only : 'github.com';
  },

  hasStoredLogin: async (host, { env }) => (await loggedInHosts(env)).includes(host),

  async findByHead({ host, repo }, head, context) {
    const schema = z.object({ number: z.int(), head: z.object({ sha: z.string() }) });
    const open = await githubApi(host, context).list(
      `repos/${repo}/pulls?state=open`,
      schema,
      'list the pull requests',
    );
    return open.find((pull) => pull.head.sha === head)?.number;
  },

  async readPullRequest({ host, siteUrl, repo: givenRepo }, number, context) {
    const api = githubApi(host, context);
    const pull = await api.get(`repos/${givenRepo}/pulls/${number}`, pullSchema, `read pull request ${number}`);
    const { full_name: repo, clone_url: cloneUrl } = pull.base.repo;
    const head = pull.head.sha;
    const url = pull.html_url ?? `${siteUrl}/${repo}/pull/${number}`;
    const target = { api, repo, path: `repos/${repo}/pulls/${number}`, number, head, url };
    const mergeBaseWith = async (commit: string) => {
      const path = `repos/${repo}/compare/${commit}...${head}?per_page=1`;
      return (await api.get(path, comparisonSchema, 'find the merge base')).merge_base_commit.sha;
    };
    return {
      repo,
      url,
      title: pull.title ?? '',
      body: pull.body ?? '',
      head,
      author: pull.user,
      branches: { base: pull.base.ref, trunk: pull.base.repo.default_branch },
      commitCount: pull.commits,
      remote: {
        url: cloneUrl,
        headRef: `refs/pull/${number}/head`,
        gitConfig: gitLogin(cloneUrl, host, 'gh auth git-credential'),
        env: context.env,
      },
      // `base.sha` is a commit of the base branch, but not the one that the pull request starts from.
      findMergeBase: () => mergeBaseWith(pull.base.sha),
      descendsFrom: async (commit) => (await mergeBaseWith(commit)) === commit,
      async readDiff() {
        const files = await api.list(`${target.path}/files`, fileSchema, `read the diff of pull request ${number}`);
        return files.map((file) => ({
          path: file.filename,
          oldPath: file.previous_filename ?? file.filename,
          patch: file.patch ?? '',
        }));
      },
      ...conversationOn(target),
    };
  },

  // `gh pr create` finds the repository itself, so that a fork's draft is opened in its parent.
  async openDraft({ host, repo }, { cwd, branch, base, title, body }, context) {
    // Without its owner, the branch would be looked for in the parent.
    const head = repo ? `${repo.split('/')[0]}:${branch}` : branch;
    const args = ['--draft', '--head', head, ...optionalFlag('--base', base), `--title=${title}`, '--body-file', '-'];
    const result = await gh(host, context, cwd)(['pr', 'create', ...args], body);
    if (result.exit !== 0 && !result.stderr.includes('already exists')) {
      throw cliError('open the pull request', result, loginHintFor(host));
    }
    return /https?:\S+/.exec(result.stdout.toString() + result.stderr)?.[0] ?? null;
  },
};
