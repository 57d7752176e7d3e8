// Reads our own reviews on a GitHub pull request, and posts a new one.

import * as z from 'zod';
import { type Api, isRefusal } from '../api.ts';
import type { ForgeReview, InlineComment, OwnPosts, PostedReview } from '../forge.ts';

/** `path` is the pull request's place in the API, and `url` its page. */
type Target = { api: Api; path: string; number: number; head: string; url: string };

const postSchema = z.object({
  body: z.string().nullish(),
  html_url: z.string().optional(),
  state: z.string().optional(),
  user: z.object({ login: z.string(), type: z.string().optional() }).nullish(),
});

export async function readOwnPosts({ api, path, number, url }: Target): Promise<OwnPosts> {
  const list = (what: string) => api.list(`${path}/${what}`, postSchema, `read the ${what} of pull request ${number}`);
  const [reviews, comments, me] = await Promise.all([list('reviews'), list('comments'), readLogin(api)]);
  const own = [...reviews, ...comments].filter(({ user }) => (me ? user?.login === me : user?.type === 'Bot'));
  return {
    posts: own
      .filter(({ state }) => state !== 'PENDING')
      .map((post) => ({ body: post.body ?? '', url: post.html_url ?? url })),
    hasPendingReview: own.some(({ state }) => state === 'PENDING'),
  };
}

/** A workflow's token belongs to no user, so GitHub refuses this question. Such a token posts as a bot. */
async function readLogin(api: Api): Promise<string | undefined> {
  try {
    return (await api.get('user', z.object({ login: z.string() }), 'find out who you are')).login;
  } catch (error) {
    if (isRefusal(error, 403)) return undefined;
    throw error;
  }
}

export async function postReview({ api, path, number, head, url }: Target, review: ForgeReview): Promise<PostedReview> {
  const post = async (comments: InlineComment[], refused: InlineComment[]) => {
    const body = {
      commit_id: head,
      event: 'COMMENT',
      body: review.writeBody(refused),
      comments: comments.map(toComment),
    };
    const answer = z.object({ html_url: z.string().optional() });
    const { html_url } = await api.post(`${path}/reviews`, body, answer, `post on pull request ${number}`);
    return { url: html_url ?? url, refused };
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
