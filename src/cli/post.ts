// `--post`: brings a report up to date with its pull request, posts it and tells the user what came of that, or shows what
// it would post.

import type { Posted } from '../../schemas/pull-request.ts';
import type { Report } from '../../schemas/report.ts';
import type { Severity } from '../../schemas/severity.ts';
import type { Warning } from '../../schemas/warning.ts';
import { parsePullRequestTarget } from '../forge/address.ts';
import type { InlineComment } from '../forge/forge.ts';
import type { PullRequestFlags } from '../forge/index.ts';
import { openReported, openTarget } from '../forge/open.ts';
import { resolveRepoDir } from '../git/repository.ts';
import type { Context } from '../platform/context.ts';
import { deadline, MINUTE, timedOut } from '../platform/deadline.ts';
import { messageOf, UsageError } from '../platform/errors.ts';
import { plural, printable, printableLine } from '../platform/text.ts';
import { mayAuthorDismiss } from '../post/read-posts.ts';
import { fetchRecords, type PreparedPost, partsOf, preparePost, sendPost, summaryToWrite } from '../post/send.ts';
import { closedBy, reportWithRecords, withoutClosing } from '../post/with-records.ts';
import { keepFindings } from '../report/choose-findings.ts';
import { conclude } from '../report/verdict.ts';
import { addWarnings, describeWarning } from '../report/warnings.ts';
import type { CommandContext } from './command.ts';

/** For a report that names its pull request, `target`, `repo` and `repoDir` only show that the user named its host. */
export type PostFlags = PullRequestFlags & {
  repoDir?: string;
  quiet?: boolean;
  track?: boolean;
  only?: string[];
  minSeverity?: Severity;
};

/** Returns the whole report, as it stands with the pull request's records. A failure is a warning in it. */
export async function tryToPost(given: Report, flags: PostFlags, context: CommandContext): Promise<Report> {
  let read: Report | undefined;
  try {
    const { posted, message } = await context.log.step('post', () =>
      withinTimeLimit(context, async (limited) => {
        const { report, prepare } = await openFor(given, flags, limited);
        read = report;
        return send(await prepare(), limited);
      }),
    );
    if (!flags.quiet) context.terminal.say(message);
    return { ...(read ?? given), posted };
  } catch (error) {
    const warning: Warning = { code: 'not_posted', reason: messageOf(error) };
    context.terminal.say(describeWarning(warning));
    const needsRecords = flags.track !== false && !given.basis?.read_records;
    const report = read ?? (needsRecords ? conclude({ ...given, unread_records: warning.reason }) : given);
    return { ...addWarnings(report, [warning]), posted: { outcome: 'failed', url: null } };
  }
}

/** `--post --dry-run`: the text of all that would be posted. */
export const previewPost = (given: Report, flags: PostFlags, context: Context) =>
  withinTimeLimit(context, async (limited) => {
    const { report, prepare } = await openFor(given, flags, limited);
    return { report, text: preview(await prepare()) };
  });

/** A review of a branch is one of its pull request, if that has exactly the same commits. */
export async function asPullRequestReport(report: Report, flags: PostFlags, context: Context): Promise<Report> {
  const { change } = report;
  const [named, reviewed] = [parsePullRequestTarget(flags.target ?? ''), change?.pull_request];
  if (named && reviewed && named.number !== reviewed.number)
    throw new UsageError(
      `this is a review of pull request ${reviewed.number}, not ${named.number}; name another review`,
    );
  if (reviewed) return report;
  if (!change?.head) throw new UsageError('--post needs a review of commits, such as one from `run --target pr:N`');
  const { address, pull } = await openTarget(flags, await resolveRepoDir(flags.repoDir), context, change.head);
  const base = await pull.findMergeBase();
  if (pull.head === change.head && base === change.base)
    return { ...report, change: { ...change, pull_request: address } };
  const range = (from: string | null, to: string) => `${from?.slice(0, 8)}..${to.slice(0, 8)}`;
  throw new UsageError(
    `this review is of ${range(change.base, change.head)}, but ${pull.url} has ${range(base, pull.head)}; review that with \`run --target pr:${address.number}\``,
  );
}

async function openFor(given: Report, flags: PostFlags, context: Context) {
  const address = given.change?.pull_request;
  if (!address) throw new UsageError('--post needs a review of a pull request: --target pr:N');
  const opened = await openReported(address, flags, await resolveRepoDir(flags.repoDir), context);
  const records = await fetchRecords(opened, context);
  const { pull } = opened;
  const reviewed = given.change?.head ?? pull.head;
  const dated = addWarnings(given, reviewed === pull.head ? [] : [{ code: 'older_commit', reviewed, head: pull.head }]);
  const tracked = flags.track === false ? dated : reportWithRecords(dated, records);
  const mayNotClose =
    closedBy(tracked, records).length > 0 &&
    (await pull.readOwnAccount()).id === pull.author.id &&
    !(await mayAuthorDismiss(pull, context));
  const report = mayNotClose ? withoutClosing(tracked, records) : tracked;
  async function prepare(): Promise<PreparedPost> {
    const prepared = await preparePost(keepFindings(report, flags.only, flags.minSeverity), opened, records);
    if (!records.hasPendingReview || !hasNews(prepared)) return prepared;
    throw new UsageError(`you have a pending review on ${pull.url}; submit or delete it, then post again`);
  }
  return { report, prepare };
}

const hasNews = (prepared: PreparedPost) =>
  prepared.planned.count + prepared.planned.replies.length > 0 ||
  summaryToWrite(prepared, prepared.state.records, []) !== undefined;

// This leaves room for a forge that asks us to wait a minute.
const TIME_LIMIT_MINUTES = 3;

async function withinTimeLimit<T>(context: Context, work: (limited: Context) => Promise<T>): Promise<T> {
  const signal = deadline(TIME_LIMIT_MINUTES * MINUTE, context.signal);
  try {
    return await work({ ...context, signal });
  } catch (error) {
    if (!timedOut(signal)) throw error;
    throw new UsageError(`the forge took over ${TIME_LIMIT_MINUTES} minutes; post again, which repeats nothing`);
  }
}

async function send(prepared: PreparedPost, context: Context): Promise<{ posted: Posted; message: string }> {
  const { url, changed, refused, unposted } = await sendPost(prepared, context);
  if (!changed) return { posted: { outcome: 'nothing_new', url }, message: `nothing new to post since ${url}` };
  const { planned, report, diffError } = prepared;
  const fixed = report.set_aside.filter(({ why }) => why === 'fixed').length;
  const remarks = [
    fixed > 0 && `${plural(fixed, 'earlier finding')} fixed`,
    refused.length > 0 && `${plural(refused.length, 'inline comment')} refused and moved to the body`,
    unposted.length > 0 && `${unposted.length} more did not fit, so post again`,
    planned.review && diffError && `none inline: ${diffError}`,
  ].filter(Boolean);
  const details = remarks.length > 0 ? ` (${remarks.join('; ')})` : '';
  return {
    posted: { outcome: 'posted', url },
    message: `posted ${plural(planned.count - unposted.length, 'finding')}${details}: ${url}`,
  };
}

function preview(prepared: PreparedPost): string {
  const { opened, planned, state, diffError } = prepared;
  if (!hasNews(prepared))
    return `Nothing new to post since ${printableLine(partsOf(state.records).get(1)?.[0].url ?? opened.pull.url)}\n`;
  const section = (heading: string, text: string) =>
    text ? `==== ${printableLine(heading)}\n\n${printable(text)}\n` : [];
  const { parts = [] } = summaryToWrite(prepared, state.records, planned.leftOut([])) ?? {};
  return [
    section(
      `Review on ${opened.pull.url}${diffError ? ` (none inline: ${diffError})` : ''}`,
      planned.review?.writeBody([]) ?? '',
    ),
    ...(planned.review?.comments ?? []).map((comment) => section(`Comment on ${describePlace(comment)}`, comment.body)),
    ...planned.replies.map(({ to, body }) => section(`Reply to ${to.url}`, body)),
    ...parts.map((text) => section('Summary, which will also link to the new comments', text)),
  ]
    .flat()
    .join('\n');
}

function describePlace({ path, oldLine, newLine, replaces }: InlineComment): string {
  if (newLine === null) return `${path}, deleted line ${oldLine}`;
  const { first, last } = replaces ?? { first: newLine, last: newLine };
  return first < last ? `${path}, lines ${first} to ${last}` : `${path}, line ${newLine}`;
}
