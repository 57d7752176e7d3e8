// Reads the posts on a pull request that are ours or give us a command, and finds out which of them count. Anybody can
// write a comment, so the forge is asked what each author may do.

import type { AnyMarker } from '../../schemas/marker.ts';
import type { Warning } from '../../schemas/warning.ts';
import { readTrunkConfig } from '../change/trunk-config.ts';
import type { Person, Post, PullRequestDetails } from '../forge/forge.ts';
import type { Context } from '../platform/context.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { groupBy, uniqueBy } from '../platform/lists.ts';
import { readMarker } from './marker.ts';

/** `rest` is the reason, which may start with the id of a finding. */
export type Command = { name: 'dismiss' | 'reopen'; rest: string };

/** `mayClose` is false for the pull request's author, if the trunk's config says so. */
export type CountingPost = Post & {
  marker?: AnyMarker;
  command?: Command;
  isOwn: boolean;
  mayClose: boolean;
  hasReplies: boolean;
};

/** `posts` are oldest first. The warnings are about commands that do not count. */
export type CountingPosts = { posts: CountingPost[]; hasPendingReview: boolean; warnings: Warning[] };

/** GitLab removes a line that starts with its own /reopen, so a backtick or a backslash may stand before a command. */
function readCommand(body: string): Command | undefined {
  const [, name, rest = ''] = /^\s*[`\\]?\/(dismiss|reopen)`?:?(?:\s+([^]*))?$/i.exec(body) ?? [];
  return name ? { name: name.toLowerCase() as Command['name'], rest: rest.trim() } : undefined;
}

/** Throws if there is a record of which it cannot be told whether it counts, or that counts and cannot be read. */
export async function readCountingPosts(pull: PullRequestDetails, context: Context): Promise<CountingPosts> {
  const all = (await pull.readPosts()).sort((a, b) => a.created - b.created || a.id - b.id);
  const relevant = all.flatMap((post) => {
    const command = readCommand(post.body);
    const marker = command ? undefined : readMarker(post.body);
    return (command || marker) && post.author.id && !post.isPending ? { ...post, command, marker } : [];
  });
  const pending = all.filter(({ isPending }) => isPending);
  if (relevant.length + pending.length === 0) return { posts: [], hasPendingReview: false, warnings: [] };

  const { id: ownId } = await pull.readOwnAccount();
  const toAsk = relevant.filter(({ author, command }) => command || author.id !== ownId).map(({ author }) => author);
  const access = await accessOfAll(
    uniqueBy(toAsk, ({ id }) => id),
    pull,
  );
  const isByAuthor = ({ author }: Post) => author.id === pull.author.id;
  const warnings: Warning[] = [];
  const ignore = (post: Post, reason: string) =>
    void warnings.push({ code: 'command_ignored', by: post.author.name, reason });
  const trusted = relevant.filter((post) => {
    const level = access.get(post.author.id);
    if (post.command)
      return level === 'write' || ignore(post, level instanceof Error ? level.message : 'that needs write access');
    if (post.author.id === ownId) return true;
    if (level instanceof Error) throw level;
    return level !== 'none';
  });

  const mayAuthorClose = !trusted.some(isByAuthor) || (await mayAuthorDismiss(pull, context));
  const threads = groupBy(all, ({ thread }) => thread);
  const posts = trusted.flatMap(({ marker, ...post }) => {
    if (marker === 'unreadable')
      throw new UsageError(
        `the record in ${post.url} is damaged, or from a newer adversarial-review; upgrade, or delete that comment`,
      );
    const mayClose = mayAuthorClose || !isByAuthor(post);
    if (post.command?.name === 'dismiss' && !mayClose) return ignore(post, AUTHOR_MAY_NOT) ?? [];
    return {
      ...post,
      marker,
      isOwn: post.author.id === ownId,
      mayClose,
      hasReplies: (threads.get(post.thread)?.length ?? 0) > 1,
    };
  });
  return { posts, hasPendingReview: pending.some(({ author }) => author.id === ownId), warnings };
}

export const AUTHOR_MAY_NOT = "the trunk's config does not let a pull request's author dismiss its findings";

export const mayAuthorDismiss = async (pull: PullRequestDetails, context: Context) =>
  (await readTrunkConfig(pull, context)).author_may_dismiss !== false;

async function accessOfAll(people: Person[], pull: PullRequestDetails) {
  const access = new Map<string, Awaited<ReturnType<PullRequestDetails['accessOf']>> | Error>();
  for (const person of people)
    access.set(person.id, await pull.accessOf(person).catch((error: unknown) => new UsageError(messageOf(error))));
  return access;
}
