// `--post`: posts a report on its pull request and tells the user what came of it, or shows what it would post.

import type { Posted } from '../../schemas/pull-request.ts';
import type { Report } from '../../schemas/report.ts';
import type { Warning } from '../../schemas/warning.ts';
import type { InlineComment } from '../forge/forge.ts';
import type { PullRequestFlags } from '../forge/index.ts';
import { resolveRepoDir } from '../git/repository.ts';
import { deadline, MINUTE, timedOut } from '../platform/deadline.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { plural, printable, printableLine } from '../platform/text.ts';
import { type PreparedPost, preparePost } from '../report/post/prepare.ts';
import { addWarnings, describeWarning } from '../report/warnings.ts';
import type { CommandContext } from './command.ts';

/** `target`, `repo` and `repoDir` do not choose the pull request. They show that the user named its host. */
export type PostFlags = PullRequestFlags & { repoDir?: string; quiet?: boolean };

/** A failure is a warning in the report that is returned. */
export async function tryToPost(report: Report, flags: PostFlags, context: CommandContext): Promise<Report> {
  try {
    const { posted, message } = await context.log.step('post', () => withPreparedPost(report, flags, context, send));
    if (!flags.quiet) context.terminal.say(message);
    return { ...report, posted };
  } catch (error) {
    const warning: Warning = { code: 'not_posted', reason: messageOf(error) };
    context.terminal.say(describeWarning(warning));
    return { ...addWarnings(report, [warning]), posted: { outcome: 'failed', url: null } };
  }
}

/** `--post --dry-run`: the text of all that would be posted. */
export const previewPost = (report: Report, flags: PostFlags, context: CommandContext): Promise<string> =>
  withPreparedPost(report, flags, context, preview);

// This leaves room for a forge that asks us to wait a minute.
const TIME_LIMIT_MINUTES = 3;

async function withPreparedPost<T>(
  report: Report,
  flags: PostFlags,
  context: CommandContext,
  use: (post: PreparedPost) => T | Promise<T>,
): Promise<T> {
  const signal = deadline(TIME_LIMIT_MINUTES * MINUTE, context.signal);
  try {
    return await use(await preparePost(report, flags, await resolveRepoDir(flags.repoDir), { ...context, signal }));
  } catch (error) {
    if (!timedOut(signal)) throw error;
    throw new UsageError(`the forge took over ${TIME_LIMIT_MINUTES} minutes; post again, which repeats nothing`);
  }
}

async function send(post: PreparedPost): Promise<{ posted: Posted; message: string }> {
  if (post.kind === 'nothing_new') {
    return { posted: { outcome: 'nothing_new', url: post.url }, message: `nothing new to post since ${post.url}` };
  }
  const { url, refused } = await post.pull.postReview(post.review);
  const { findings, leftOut, fixed } = post.count(refused);
  const remarks = [
    fixed > 0 && `${plural(fixed, 'earlier finding')} fixed`,
    refused.length > 0 && `${plural(refused.length, 'inline comment')} refused and moved to the body`,
    leftOut > 0 && `${leftOut} more did not fit, so post again`,
    post.diffError && `none inline: ${post.diffError}`,
  ].filter(Boolean);
  const message = `posted ${plural(findings, 'finding')}${remarks.length > 0 ? ` (${remarks.join('; ')})` : ''}: ${url}`;
  return { posted: { outcome: 'posted', url }, message };
}

function preview(post: PreparedPost): string {
  if (post.kind === 'nothing_new') return `Nothing new to post since ${printableLine(post.url)}\n`;
  const { pull, review, diffError } = post;
  const section = (heading: string, text: string) => `==== ${printableLine(heading)}\n\n${printable(text)}\n`;
  return [
    section(`Review on ${pull.url}${diffError ? ` (none inline: ${diffError})` : ''}`, review.writeBody([])),
    ...review.comments.map((comment) => section(`Comment on ${describePlace(comment)}`, comment.body)),
  ].join('\n');
}

function describePlace({ path, oldLine, newLine, replaces }: InlineComment): string {
  if (newLine === null) return `${path}, deleted line ${oldLine}`;
  const { first, last } = replaces ?? { first: newLine, last: newLine };
  return first < last ? `${path}, lines ${first} to ${last}` : `${path}, line ${newLine}`;
}
