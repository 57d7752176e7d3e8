// GitLab as a `Forge`. Every request goes through `glab`, which holds the user's login.

import * as z from 'zod';
import { UsageError } from '../../platform/errors.ts';
import { type Api, commitId } from '../api.ts';
import type { Forge, ForgeFileDiff } from '../forge.ts';
import { gitLogin } from '../git-login.ts';
import { conversationOn, personSchema } from './conversation.ts';
import { gitlabApi, glabEnv, hasStoredLogin } from './glab.ts';

const projectSchema = z.object({
  path_with_namespace: z.string(),
  http_url_to_repo: z.string(),
  default_branch: z.string().nullish(),
});
const linkSchema = z.object({ web_url: z.string() });
const mergeRequestSchema = linkSchema.extend({
  title: z.string().nullish(),
  description: z.string().nullish(),
  author: personSchema,
  target_branch: z.string().nullish(),
  diff_refs: z.object({ base_sha: commitId, start_sha: commitId, head_sha: commitId }).nullish().catch(undefined),
});
const versionSchema = z.object({ id: z.int(), head_commit_sha: z.string() });
const diffsSchema = z.object({
  diffs: z.array(z.object({ old_path: z.string(), new_path: z.string(), diff: z.string().nullish() })),
});

// With a token from a variable, glab answers with an empty user name, which GitLab refuses. The later line counts.
const CREDENTIAL_HELPER = 'f() { test "$1" = get && glab auth git-credential get && echo username=oauth2; }; f';

const projectPath = (repo: string) => `projects/${encodeURIComponent(repo)}`;

export const gitlab: Forge = {
  // GitLab takes a million characters. Each inline comment is a request of its own, and it limits their rate.
  limits: { bodyLength: 200_000, inlineComments: 50 },

  suggestionTag: (above, below) => (Math.max(above, below) <= 100 ? `suggestion:-${above}+${below}` : undefined),

  defaultHost: async () => 'gitlab.com',

  hasStoredLogin,

  // GitLab takes a line that starts with /reopen for its own quick action, and removes it.
  reopenCommand: '`/reopen`',

  async findByHead(project, head, context) {
    const [api, schema] = [await gitlabApi(project, context), z.object({ iid: z.int(), sha: z.string().nullish() })];
    const open = await api.list(
      `${projectPath(project.repo)}/merge_requests?state=opened`,
      schema,
      'list the merge requests',
    );
    return open.find(({ sha }) => sha === head)?.iid;
  },

  async readPullRequest(project, number, context) {
    const api = await gitlabApi(project, context);
    const action = `read merge request ${number}`;
    const found = await api.get(projectPath(project.repo), projectSchema, action);
    const { path_with_namespace: repo, http_url_to_repo: cloneUrl } = found;
    const path = `${projectPath(repo)}/merge_requests/${number}`;
    const request = await api.get(path, mergeRequestSchema, action);
    const { web_url: url, title, description, diff_refs: commits } = request;
    if (!commits) throw new UsageError(`GitLab has no diff of merge request ${number} yet; run again in a moment`);
    const head = commits.head_sha;
    const target = { api, project: projectPath(repo), path, number, commits, url };
    return {
      repo,
      url,
      title: title ?? '',
      body: description ?? '',
      head,
      author: request.author,
      branches: { base: request.target_branch, trunk: found.default_branch },
      remote: {
        url: cloneUrl,
        headRef: `refs/merge-requests/${number}/head`,
        gitConfig: gitLogin(cloneUrl, project.host, CREDENTIAL_HELPER),
        env: glabEnv(project, context.env),
      },
      findMergeBase: async () => commits.base_sha,
      async descendsFrom(commit) {
        const query = `${projectPath(repo)}/repository/merge_base?refs[]=${commit}&refs[]=${head}`;
        return (await api.get(query, z.object({ id: commitId }), 'find the merge base')).id === commit;
      },
      readDiff: () => readDiff(api, path, head, `read the diff of merge request ${number}`),
      ...conversationOn(target),
    };
  },

  async openDraft(project, { branch, base, title, body }, context) {
    const api = await gitlabApi(project, context);
    const action = 'open the merge request';
    const found = await api.get(projectPath(project.repo), projectSchema, action);
    const path = `${projectPath(found.path_with_namespace)}/merge_requests`;
    const query = `${path}?state=opened&source_branch=${encodeURIComponent(branch)}`;
    const withProjects = linkSchema.extend({ source_project_id: z.int().nullable(), target_project_id: z.int() });
    // A fork may have a branch of the same name.
    const existing = (await api.list(query, withProjects, action)).find(
      (one) => one.source_project_id === one.target_project_id,
    );
    const branches = { source_branch: branch, target_branch: base ?? found.default_branch };
    const draft = { ...branches, title: `Draft: ${title}`, description: body };
    return (existing ?? (await api.post(path, draft, linkSchema, action))).web_url;
  },
};

/** GitLab keeps one version of the diff for each push, and lists the newest first. */
async function readDiff(api: Api, path: string, head: string, action: string): Promise<ForgeFileDiff[]> {
  const versions = await api.get(`${path}/versions`, z.array(versionSchema), action);
  const version = versions.find(({ head_commit_sha }) => head_commit_sha === head);
  if (!version) throw new UsageError(`cannot ${action}: GitLab has no version of it for ${head}`);
  const { diffs } = await api.get(`${path}/versions/${version.id}`, diffsSchema, action);
  return diffs.map((file) => ({ path: file.new_path, oldPath: file.old_path, patch: file.diff ?? '' }));
}
