// Reads and writes the comments, reviews and threads of a GitHub pull request.

import * as z from 'zod';
import { UsageError } from '../../platform/errors.ts';
import { type Api, ifRefused, isRefusal, time } from '../api.ts';
import type { Conversation, ForgeReview, InlineComment, Person, Post, PostedReview } from '../forge.ts';

/** `path` is the pull request's place in the API, and `url` its page. */
type Target = { api: Api; repo: string; path: string; number: number; head: string; url: string };

// No person can have this name, because a login has no brackets.
const WORKFLOW_BOT = 'github-actions[bot]';

export const personSchema = z
  .object({ login: z.string() })
  .transform(({ login }): Person => ({ id: login, name: login }))
  .catch({ id: '', name: 'ghost' });

const postSchema = z.object({
  id: z.int().catch(0),
  in_reply_to_id: z.int().nullish(),
  body: z.string().catch(''),
  html_url: z.string().optional(),
  state: z.string().optional(),
  user: personSchema,
  created_at: time,
  submitted_at: time,
  updated_at: time,
});

export function conversationOn(target: Target): Conversation {
  const { api, repo, path, number, url } = target;
  const action = `post on pull request ${number}`;
  const comments = `repos/${repo}/issues/${number}/comments`;
  const placeOf = ({ kind, id }: Post) => `repos/${repo}/${kind === 'inline' ? 'pulls' : 'issues'}/comments/${id}`;

  async function list(kind: Post['kind'], from: string): Promise<Post[]> {
    return (await api.list(from, postSchema, `read the comments of pull request ${number}`)).map((post) => ({
      id: post.id,
      kind,
      thread: kind === 'inline' ? `${post.in_reply_to_id ?? post.id}` : undefined,
      author: post.user,
      body: post.body,
      url: post.html_url ?? url,
      created: post.created_at || post.submitted_at,
      updated: post.updated_at || post.submitted_at,
      isPending: post.state === 'PENDING',
    }));
  }

  return {
    readPosts: async () =>
      (
        await Promise.all([
          list('review', `${path}/reviews`),
          list('inline', `${path}/comments`),
          list('comment', comments),
        ])
      ).flat(),
    readOwnAccount: () => readLogin(api).then((login) => ({ id: login, name: login })),
    async accessOf({ id }) {
      if (id.endsWith('[bot]')) return id === WORKFLOW_BOT ? 'bot' : 'none';
      const asked = `repos/${repo}/collaborators/${encodeURIComponent(id)}/permission`;
      const { permission } = await api
        .get(asked, z.object({ permission: z.string() }), `find out what ${id} may do`)
        .catch(ifRefused([404], { permission: 'none' }));
      // GitHub gives the role `maintain` as `write`, and `triage` as `read`.
      return permission === 'admin' || permission === 'write' ? 'write' : 'none';
    },
    postReview: (review) => postReview(target, review),
    async comment(body, replacing) {
      if (!replacing) return (await api.post(comments, { body }, postSchema, action)).html_url ?? url;
      await api.send('PATCH', placeOf(replacing), action, { body });
      return replacing.url;
    },
    remove: (post) => api.send('DELETE', placeOf(post), action),
    reply: ({ thread }, body) => api.send('POST', `${path}/comments/${thread}/replies`, action, { body }),
    resolve: (start) => resolveThread(target, start),
  };
}

/** GitHub tells a workflow's or an app's token who it is only through GraphQL. */
async function readLogin(api: Api): Promise<string> {
  const schema = z.object({ login: z.string() });
  try {
    return (await api.get('user', schema, 'find out who you are')).login;
  } catch (error) {
    if (!isRefusal(error, 403)) throw error;
    const answer = await graphql(api, '{ viewer { login } }', {}, z.object({ viewer: schema })).catch(() => undefined);
    return answer ? answer.viewer.login.replace(/(\[bot\])?$/, '[bot]') : WORKFLOW_BOT;
  }
}

/** GraphQL reports a refusal with the status 200. */
async function graphql<T>(api: Api, query: string, variables: object, schema: z.ZodType<T>): Promise<T> {
  const answer = z.object({
    data: schema.optional().catch(undefined),
    errors: z.array(z.object({ message: z.string() })).optional(),
  });
  const { data, errors = [] } = await api.post('graphql', { query, variables }, answer, 'ask GitHub');
  if (data === undefined || errors[0]) throw new UsageError(errors[0]?.message ?? 'GitHub gave no answer');
  return data;
}

const THREADS = `query($owner: String!, $name: String!, $number: Int!, $after: String) {
  repository(owner: $owner, name: $name) { pullRequest(number: $number) { reviewThreads(first: 100, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes { id comments(first: 1) { nodes { databaseId } } }
  } } }
}`;

const RESOLVE = 'mutation($threadId: ID!) { resolveReviewThread(input: { threadId: $threadId }) { thread { id } } }';

const threadsSchema = z.object({
  pageInfo: z.object({ hasNextPage: z.boolean(), endCursor: z.string().nullish() }),
  nodes: z.array(
    z.object({ id: z.string(), comments: z.object({ nodes: z.array(z.object({ databaseId: z.int() })) }) }),
  ),
});

/** The REST API does not know a thread's id, so it is looked up by the thread's first comment. */
async function resolveThread(target: Target, start: Post, after: string | null = null): Promise<unknown> {
  const { api, repo, number } = target;
  const [owner, name] = repo.split('/');
  const schema = z.object({ repository: z.object({ pullRequest: z.object({ reviewThreads: threadsSchema }) }) });
  const { nodes, pageInfo } = (await graphql(api, THREADS, { owner, name, number, after }, schema)).repository
    .pullRequest.reviewThreads;
  const thread = nodes.find(({ comments }) => comments.nodes[0]?.databaseId === start.id);
  if (thread) return graphql(api, RESOLVE, { threadId: thread.id }, z.object({}));
  return pageInfo.hasNextPage && pageInfo.endCursor && resolveThread(target, start, pageInfo.endCursor);
}

async function postReview({ api, path, number, head }: Target, review: ForgeReview): Promise<PostedReview> {
  const post = async (comments: InlineComment[], refused: InlineComment[]) => {
    const body = {
      commit_id: head,
      event: 'COMMENT',
      // GitHub's docs require a text for a review of this kind.
      body: review.writeBody(refused) || 'The new findings are in the comments below.',
      comments: comments.map(toComment),
    };
    await api.send('POST', `${path}/reviews`, `post on pull request ${number}`, body);
    return { refused };
  };
  try {
    return await post(review.comments, []);
  } catch (error) {
    // GitHub refuses the whole review for one bad comment, and does not say which it was.
    if (review.comments.length > 0 && isRefusal(error, 422)) return post([], review.comments);
    throw error;
  }
}

function toComment({ path, oldLine, newLine, replaces, body }: InlineComment) {
  if (newLine === null) return { path, line: oldLine, side: 'LEFT', body };
  const { first, last } = replaces ?? { first: newLine, last: newLine };
  return { path, ...(first < last && { start_line: first, start_side: 'RIGHT' }), line: last, side: 'RIGHT', body };
}
