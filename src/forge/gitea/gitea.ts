// Gitea as a `Forge`. Forgejo has the same API.

import * as z from 'zod';
import { UsageError } from '../../platform/errors.ts';
import { commitId } from '../api.ts';
import type { Forge } from '../forge.ts';
import { gitLogin } from '../git-login.ts';
import { conversationOn, personSchema } from './conversation.ts';
import { giteaApi, loginHintFor, tokenIn } from './http.ts';
import { splitDiff } from './split-diff.ts';

const repoSchema = z.object({ full_name: z.string(), default_branch: z.string() });
const linkSchema = z.object({ html_url: z.string() });
const pullSchema = linkSchema.extend({
  title: z.string().nullish(),
  body: z.string().nullish(),
  merge_base: z.string(),
  head: z.object({ sha: commitId }),
  user: personSchema,
  comments: z.int().optional(),
  base: z.object({ ref: z.string().optional(), repo: repoSchema }),
});
const openPullSchema = linkSchema.extend({
  number: z.int(),
  head: z.object({ sha: z.string(), ref: z.string(), repo_id: z.int() }),
  base: z.object({ repo_id: z.int() }),
});

// The token reaches git in a variable, so that it is on no command line. Gitea takes any user name with it.
const CREDENTIAL_HELPER = 'f() { echo username=token; echo "password=$GITEA_TOKEN"; }; f';

export const gitea: Forge = {
  limits: { bodyLength: 60_000, inlineComments: 50 },

  async findByHead(project, head, context) {
    const open = await giteaApi(project, context).list(
      `repos/${project.repo}/pulls?state=open`,
      openPullSchema,
      'list the pull requests',
    );
    return open.find((pull) => pull.head.sha === head)?.number;
  },

  async readPullRequest(project, number, context) {
    const api = giteaApi(project, context);
    const token = tokenIn(context.env);
    const pull = await api.get(`repos/${project.repo}/pulls/${number}`, pullSchema, `read pull request ${number}`);
    const repo = pull.base.repo.full_name;
    const head = pull.head.sha;
    const target = { api, repo, path: `repos/${repo}/pulls/${number}`, number, head, commentCount: pull.comments };
    // Gitea's own `clone_url` comes from its settings, and behind a proxy it may not be the address that reaches it.
    const cloneUrl = `${project.siteUrl}/${repo}.git`;
    return {
      repo,
      url: pull.html_url,
      title: pull.title ?? '',
      body: pull.body ?? '',
      head,
      author: pull.user,
      branches: { base: pull.base.ref, trunk: pull.base.repo.default_branch },
      remote: {
        url: cloneUrl,
        headRef: `refs/pull/${number}/head`,
        gitConfig: token ? gitLogin(cloneUrl, project.host, CREDENTIAL_HELPER) : [],
        env: { ...context.env, GITEA_TOKEN: token },
      },
      async findMergeBase() {
        if (commitId.safeParse(pull.merge_base).success) return pull.merge_base;
        throw new UsageError(`Gitea has no merge base for pull request ${number} yet; run again in a moment`);
      },
      // The comparison counts the commits that its right side has and its left side lacks.
      async descendsFrom(commit) {
        const path = `repos/${repo}/compare/${head}...${commit}`;
        return (await api.get(path, z.object({ total_commits: z.int() }), 'compare two commits')).total_commits === 0;
      },
      readDiff: async () => splitDiff(await api.text(`${target.path}.diff`, `read the diff of pull request ${number}`)),
      ...conversationOn(target, token ? undefined : `no token is set for ${project.host}; ${loginHintFor(project)}`),
    };
  },

  async openDraft(project, { branch, base, title, body }, context) {
    const api = giteaApi(project, context);
    const action = 'open the pull request';
    const found = await api.get(`repos/${project.repo}`, repoSchema, action);
    const path = `repos/${found.full_name}/pulls`;
    // A fork may have a branch of the same name.
    const existing = (await api.list(`${path}?state=open`, openPullSchema, action)).find(
      (pull) => pull.head.ref === branch && pull.head.repo_id === pull.base.repo_id,
    );
    // This prefix is what makes a pull request a draft.
    const draft = { head: branch, base: base ?? found.default_branch, title: `WIP: ${title}`, body };
    return (existing ?? (await api.post(path, draft, linkSchema, action))).html_url;
  },
};
