// Reads our own reviews on a Gitea pull request, and posts a new one.

import * as z from 'zod';
import type { Api } from '../api.ts';
import type { ForgeReview, OwnPosts, PostedReview } from '../forge.ts';

/** `path` is the pull request's place in the API. */
type Target = { api: Api; path: string; number: number; head: string };

const withId = z.object({ id: z.int() });
const postSchema = z.object({ body: z.string(), html_url: z.string() });
const reviewSchema = postSchema.extend({
  id: z.int(),
  state: z.string(),
  comments_count: z.int(),
  user: withId.nullish(),
});

export async function readOwnPosts({ api, path, number }: Target): Promise<OwnPosts> {
  const action = `read the reviews of pull request ${number}`;
  const [reviews, me] = await Promise.all([
    api.list(`${path}/reviews`, reviewSchema, action),
    api.get('user', withId, 'find out who you are'),
  ]);
  const own = reviews.filter(({ user }) => user?.id === me.id);
  const posts: z.infer<typeof postSchema>[] = [];
  for (const review of own.filter(({ state }) => state !== 'PENDING')) {
    posts.push(review);
    // Gitea lists inline comments only review by review, and all on one page.
    if (review.comments_count === 0) continue;
    posts.push(...(await api.get(`${path}/reviews/${review.id}/comments`, z.array(postSchema), action)));
  }
  return {
    posts: posts.map(({ body, html_url }) => ({ body, url: html_url })),
    // Gitea adds a new review's comments to the pending one, and then publishes them all.
    hasPendingReview: own.some(({ state }) => state === 'PENDING'),
  };
}

/** Gitea accepts a comment on any line of any file, so it never refuses one. */
export async function postReview({ api, path, number, head }: Target, review: ForgeReview): Promise<PostedReview> {
  const comments = review.comments.map(({ path: file, oldLine, newLine, body }) => ({
    path: file,
    ...(newLine === null ? { old_position: oldLine } : { new_position: newLine }),
    body,
  }));
  const body = { commit_id: head, event: 'COMMENT', body: review.writeBody([]), comments };
  const { html_url } = await api.post(`${path}/reviews`, body, postSchema, `post on pull request ${number}`);
  return { url: html_url, refused: [] };
}
