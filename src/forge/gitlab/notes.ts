// Reads our own notes on a GitLab merge request, and posts a review as one thread for each comment and a closing note.
// GitLab's draft notes would make that one step, but publishing them also publishes the drafts that the user wrote.

import * as z from 'zod';
import { type Api, isRefusal } from '../api.ts';
import type { ForgeReview, InlineComment, OwnPosts, PostedReview } from '../forge.ts';

/** `path` is the merge request's place in the API, and `url` its page. */
type Target = {
  api: Api;
  path: string;
  number: number;
  commits: { base_sha: string; start_sha: string; head_sha: string };
  url: string;
};

const withId = z.object({ id: z.int() });
const noteSchema = withId.extend({
  body: z.string().nullish(),
  system: z.boolean().optional(),
  author: withId.nullish(),
});

export async function readOwnPosts({ api, path, number, url }: Target): Promise<OwnPosts> {
  const [notes, me] = await Promise.all([
    api.list(`${path}/notes?order_by=created_at&sort=asc`, noteSchema, `read the notes of merge request ${number}`),
    api.get('user', withId, 'find out who you are'),
  ]);
  // GitLab writes system notes in a user's name, and they can quote other people's text.
  const own = notes.filter(({ author, system }) => author?.id === me.id && !system);
  return {
    posts: own.map(({ id, body }) => ({ body: body ?? '', url: `${url}#note_${id}` })),
    hasPendingReview: false,
  };
}

export async function postReview(
  { api, path, number, commits, url }: Target,
  review: ForgeReview,
): Promise<PostedReview> {
  const action = `post on merge request ${number}`;
  const refused: InlineComment[] = [];
  for (const comment of review.comments) {
    const thread = { body: comment.body, position: { ...commits, ...toPosition(comment) } };
    await api.post(`${path}/discussions`, thread, z.unknown(), action).catch((error: unknown) => {
      if (!isRefusal(error, 400, 422)) throw error;
      refused.push(comment);
    });
  }
  const { id } = await api.post(`${path}/notes`, { body: review.writeBody(refused) }, withId, action);
  return { url: `${url}#note_${id}`, refused };
}

/** GitLab wants both paths even for a new file, and both numbers for an unchanged line. */
const toPosition = ({ path, oldPath, oldLine, newLine }: InlineComment) => ({
  position_type: 'text',
  old_path: oldPath,
  new_path: path,
  ...(oldLine !== null && { old_line: oldLine }),
  ...(newLine !== null && { new_line: newLine }),
});
