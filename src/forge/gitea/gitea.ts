// Gitea as a `Forge`. Forgejo has the same API.

import * as z from 'zod';
import { UsageError } from '../../platform/errors.ts';
import { commitId } from '../api.ts';
import type { Forge } from '../forge.ts';
import { gitLogin } from '../git-login.ts';
import { giteaApi, loginHintFor, tokenIn } from './http.ts';
import { postReview, readOwnPosts } from './reviews.ts';
import { splitDiff } from './split-diff.ts';

const repoSchema = z.object({ full_name: z.string(), default_branch: z.string() });
const linkSchema = z.object({ html_url: z.string() });
const pullSchema = linkSchema.extend({
  title: z.string().nullish(),
  body: z.string().nullish(),
  merge_base: z.string(),
  head: z.object({ sha: commitId }),
  base: z.object({ repo: repoSchema }),
});
const openPullSchema = linkSchema.extend({
  head: z.object({ ref: z.string(), repo_id: z.int() }),
  base: z.object({ repo_id: z.int() }),
});

// The token reaches git in a variable, so that it is on no command line. Gitea takes any user name with it.
const CREDENTIAL_HELPER = 'f() { echo username=token; echo "password=$GITEA_TOKEN"; }; f';

export const gitea: Forge = {
  limits: { bodyLength: 60_000, inlineComments: 50 },

  async readPullRequest(project, number, context) {
    const api = giteaApi(project, context);
    const token = tokenIn(context.env);
    const pull = await api.get(`repos/${project.repo}/pulls/${number}`, pullSchema, `read pull request ${number}`);
    const repo = pull.base.repo.full_name;
    const head = pull.head.sha;
    const target = { api, path: `repos/${repo}/pulls/${number}`, number, head };
    // Gitea's own `clone_url` comes from its settings, and behind a proxy it may not be the address that reaches it.
    const cloneUrl = `${project.siteUrl}/${repo}.git`;
    return {
      repo,
      url: pull.html_url,
      title: pull.title ?? '',
      body: pull.body ?? '',
      head,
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
      async readOwnPosts() {
        if (token) return readOwnPosts(target);
        throw new UsageError(`no token is set for ${project.host}; ${loginHintFor(project)}`);
      },
      postReview: (review) => postReview(target, review),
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
