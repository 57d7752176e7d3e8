// Reads and writes the notes of a GitLab merge request. A review is one thread for each comment, and a note for the rest.
// GitLab's draft notes would make that one step, but publishing them also publishes the drafts that the user wrote.

import * as z from 'zod';
import { type Api, ifRefused, isRefusal, time } from '../api.ts';
import type { Conversation, ForgeReview, InlineComment, Person, Post, PostedReview } from '../forge.ts';

/** `project` and `path` are the places of the project and the merge request in the API, and `url` is its page. */
type Target = {
  api: Api;
  project: string;
  path: string;
  number: number;
  commits: { base_sha: string; start_sha: string; head_sha: string };
  url: string;
};

const REPORTER = 20;
const DEVELOPER = 30;

const withId = z.object({ id: z.int() });

export const personSchema = withId
  .extend({ username: z.string().catch('') })
  .transform(({ id, username }): Person => ({ id: `${id}`, name: username }))
  .catch({ id: '', name: 'ghost' });

const noteSchema = withId.extend({
  body: z.string().catch(''),
  system: z.boolean().optional(),
  author: personSchema,
  position: z.object({}).nullish(),
  created_at: time,
  updated_at: time,
});
const discussionSchema = z.object({ id: z.string().regex(/^\w+$/), notes: z.array(noteSchema) });

export function conversationOn(target: Target): Conversation {
  const { api, path, number, url } = target;
  const action = `post on merge request ${number}`;
  return {
    async readPosts() {
      const discussions = await api.list(
        `${path}/discussions`,
        discussionSchema,
        `read the notes of merge request ${number}`,
      );
      return discussions.flatMap(({ id: thread, notes }) =>
        // GitLab writes system notes in a user's name, and they can quote other people's text.
        notes
          .filter(({ system }) => !system)
          .map(
            ({ id, author, body, position, created_at: created, updated_at: updated }): Post => ({
              id,
              kind: position ? 'inline' : 'comment',
              thread,
              author,
              body,
              url: `${url}#note_${id}`,
              created,
              updated,
            }),
          ),
      );
    },
    readOwnAccount: () => api.get('user', personSchema, 'find out who you are'),
    accessOf: (person) => accessOf(target, person),
    postReview: (review) => postReview(target, review),
    async comment(body, replacing) {
      if (!replacing) return `${url}#note_${(await api.post(`${path}/notes`, { body }, withId, action)).id}`;
      await api.send('PUT', `${path}/notes/${replacing.id}`, action, { body });
      return replacing.url;
    },
    remove: ({ id }) => api.send('DELETE', `${path}/notes/${id}`, action),
    reply: ({ thread }, body) => api.send('POST', `${path}/discussions/${thread}/notes`, action, { body }),
    resolve: ({ thread }) => api.send('PUT', `${path}/discussions/${thread}`, action, { resolved: true }),
  };
}

/** A project's access token is a member that is a bot. It can post with the role Reporter, which cannot push. */
async function accessOf({ api, project }: Target, { id, name }: Person) {
  const action = `find out what ${name} may do`;
  const member = await api
    .get(`${project}/members/all/${id}`, z.object({ access_level: z.int() }), action)
    .catch(ifRefused([404], { access_level: 0 }));
  if (member.access_level >= DEVELOPER) return 'write';
  const isBot =
    member.access_level >= REPORTER &&
    (await api.get(`users/${id}`, z.object({ bot: z.boolean().optional() }), action)).bot;
  return isBot ? 'bot' : 'none';
}

async function postReview({ api, path, number, commits }: Target, review: ForgeReview): Promise<PostedReview> {
  const action = `post on merge request ${number}`;
  const refused: InlineComment[] = [];
  for (const comment of review.comments) {
    const thread = { body: comment.body, position: { ...commits, ...toPosition(comment) } };
    await api.send('POST', `${path}/discussions`, action, thread).catch((error: unknown) => {
      if (!isRefusal(error, 400, 422)) throw error;
      refused.push(comment);
    });
  }
  const body = review.writeBody(refused);
  if (body) await api.send('POST', `${path}/notes`, action, { body });
  return { refused };
}

/** GitLab wants both paths even for a new file, and both numbers for an unchanged line. */
const toPosition = ({ path, oldPath, oldLine, newLine }: InlineComment) => ({
  position_type: 'text',
  old_path: oldPath,
  new_path: path,
  ...(oldLine !== null && { old_line: oldLine }),
  ...(newLine !== null && { new_line: newLine }),
});
