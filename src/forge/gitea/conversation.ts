// Reads and writes the comments and reviews of a Gitea pull request. Gitea has no threads, and shows the comments on one
// line together, so those count as a thread here.

import * as z from 'zod';
import { UsageError } from '../../platform/errors.ts';
import { type Api, ifRefused, isRefusal, time } from '../api.ts';
import type { Conversation, Person, Post } from '../forge.ts';

/** `path` is the pull request's place in the API. `commentCount` leaves out reviews and their comments. */
type Target = { api: Api; repo: string; path: string; number: number; head: string; commentCount?: number };

// Gitea and Forgejo give the account of their own CI this id.
const WORKFLOW_BOT = '-2';

export const personSchema = z
  .object({ id: z.int(), login: z.string() })
  .transform(({ id, login }): Person => ({ id: `${id}`, name: login }))
  .catch({ id: '', name: 'ghost' });

const postSchema = z.object({
  id: z.int(),
  body: z.string(),
  html_url: z.string(),
  user: personSchema,
  created_at: time,
  submitted_at: time,
  updated_at: time,
});
const reviewSchema = postSchema.extend({ state: z.string(), comments_count: z.int() });
const inlineSchema = postSchema.extend({ path: z.string(), position: z.int(), original_position: z.int() });

const toPost = (kind: Post['kind'], post: z.infer<typeof postSchema>): Post => ({
  id: post.id,
  kind,
  author: post.user,
  body: post.body,
  url: post.html_url,
  created: post.created_at || post.submitted_at,
  updated: post.updated_at,
});

/** `withoutToken` is what to say if something needs a token and there is none. */
export function conversationOn(target: Target, withoutToken?: string): Conversation {
  const { api, repo, path, number, head } = target;
  const action = `post on pull request ${number}`;
  const addReview = (body: string, comments: object[]) =>
    api.post(`${path}/reviews`, { commit_id: head, event: 'COMMENT', body, comments }, postSchema, action);
  const remove = ({ kind, id }: Post) =>
    api.send('DELETE', kind === 'review' ? `${path}/reviews/${id}` : `repos/${repo}/issues/comments/${id}`, action);

  return {
    readPosts: async () => (await Promise.all([readReviews(target), readComments(target)])).flat(),
    async readOwnAccount() {
      if (withoutToken) throw new UsageError(withoutToken);
      return api.get('user', personSchema, 'find out who you are');
    },
    accessOf: async (person) =>
      person.id === WORKFLOW_BOT ? 'bot' : (await mayWrite(target, person)) ? 'write' : 'none',
    // Gitea accepts a comment on any line of any file, so it never refuses one.
    async postReview({ comments, writeBody }) {
      const placed = comments.map(({ path: file, oldLine, newLine, body }) => ({
        path: file,
        ...(newLine === null ? { old_position: oldLine } : { new_position: newLine }),
        body,
      }));
      await addReview(writeBody([]), placed);
      return { refused: [] };
    },
    async comment(body, replacing) {
      if (replacing?.kind === 'comment') {
        await api.send('PATCH', `repos/${repo}/issues/comments/${replacing.id}`, action, { body });
        return replacing.url;
      }
      // A token without the scope write:issue can only post a review, which cannot be edited.
      const { html_url } = await api
        .post(`repos/${repo}/issues/${number}/comments`, { body }, postSchema, action)
        .catch((error: unknown) => (isRefusal(error, 403) ? addReview(body, []) : Promise.reject(error)));
      if (replacing) await remove(replacing);
      return html_url;
    },
    remove,
    reply: ({ thread = '{}' }, body) => addReview('', [{ ...(JSON.parse(thread) as object), body }]),
    // Gitea 1.25 does not have this yet.
    resolve: ({ id }) => api.send('POST', `repos/${repo}/pulls/comments/${id}/resolve`, action),
  };
}

async function readReviews({ api, path, number }: Target): Promise<Post[]> {
  const action = `read the reviews of pull request ${number}`;
  const posts: Post[] = [];
  for (const review of await api.list(`${path}/reviews`, reviewSchema, action)) {
    // Gitea adds a new review's comments to the pending one, and then publishes them all.
    const isPending = review.state === 'PENDING';
    posts.push({ ...toPost('review', review), isPending });
    // Gitea lists inline comments only review by review, and all on one page.
    if (review.comments_count === 0 || isPending) continue;
    for (const comment of await api.get(`${path}/reviews/${review.id}/comments`, z.array(inlineSchema), action)) {
      const place = { path: comment.path, new_position: comment.position, old_position: comment.original_position };
      posts.push({ ...toPost('inline', comment), thread: JSON.stringify(place) });
    }
  }
  return posts;
}

/** These come on one page too. A token that may not read them misses nothing if there are none. */
async function readComments({ api, repo, number, commentCount }: Target): Promise<Post[]> {
  const comments = await api
    .get(`repos/${repo}/issues/${number}/comments`, z.array(postSchema), `read the comments of pull request ${number}`)
    .catch((error: unknown) => (isRefusal(error, 403) && commentCount === 0 ? [] : Promise.reject(error)));
  return comments.map((comment) => toPost('comment', comment));
}

const WRITES = ['write', 'admin', 'owner'];

const teamSchema = z.object({ id: z.int(), units_map: z.record(z.string(), z.string()).nullish() });

/**
 * Gitea's permission API answers only an admin, and says "none" for a team whose rights are set one by one. The assignees
 * are those who may write, and also every member of a team that may only read, so such teams are looked into.
 */
async function mayWrite({ api, repo }: Target, { id, name }: Person): Promise<boolean> {
  const action = `find out what ${name} may do`;
  const { permission } = await api
    .get(
      `repos/${repo}/collaborators/${encodeURIComponent(name)}/permission`,
      z.object({ permission: z.string() }),
      action,
    )
    .catch(ifRefused([403, 404], { permission: '' }));
  if (WRITES.includes(permission)) return true;
  const isAmong = (people: Person[]) => people.some((person) => person.id === id);
  if (!isAmong(await api.get(`repos/${repo}/assignees`, z.array(personSchema), action))) return false;

  // A repository that belongs to a person has no teams, and answers 405.
  const teams = await api.get(`repos/${repo}/teams`, z.array(teamSchema), action).catch(ifRefused([405], []));
  async function isInTeam(writes: boolean): Promise<boolean> {
    for (const team of teams.filter(({ units_map }) => WRITES.includes(units_map?.['repo.code'] ?? '') === writes)) {
      const members = await api
        .list(`teams/${team.id}/members`, personSchema, action)
        .catch(ifRefused([403, 404], undefined));
      if (!members)
        throw new UsageError(
          `cannot ${action}: a team may only read ${repo}, so the token needs the scope read:organization, and an account that can see each team's members`,
        );
      if (isAmong(members)) return true;
    }
    return false;
  }
  return !(await isInTeam(false)) || isInTeam(true);
}
