// Builds the report's `seats[]` and `reviewers[]` from the results of the seats.
import type { Outcome, ReviewerRow, SeatRow } from '../../schemas/report.ts';
import { findingsOf, mayHideFinding, type ReviewResult } from '../findings/read-seat-reply.ts';
import { principleOf } from '../plan/roles.ts';
import { sum, unique } from '../platform/lists.ts';
import { textsOf } from '../reviewers/reply-fields.ts';
import type { Spending } from '../reviewers/runner.ts';
import type { Reviewer } from '../reviewers/select.ts';

export function seatRow(result: ReviewResult): SeatRow {
  const { seat, status, cause, seconds } = result;
  const { name, required, drawn } = seat.role;
  return {
    reviewer: seat.reviewer.name,
    role: name,
    part: seat.part,
    status,
    cause,
    reason: result.reason || (droppedFirstReply(result) ? DROPPED_FIRST_REPLY : ''),
    seconds,
    findings: findingsOf(result).length,
    required,
    ...(mayHideFinding(result) && { unread_reply: true }),
    ...(drawn && {
      round: drawn.round,
      manager: drawn.manager,
      pool: drawn.pool,
      unverified: drawn.pool === 'scouted',
      principles: remarksIn(result, 'principles').flatMap(({ text }) => principleOf(drawn.persona, text)?.id ?? []),
    }),
  };
}

/** A second look may fail without a gap. It is one only if a reply began a finding that could not be read. */
export function secondLookRow(result: ReviewResult): SeatRow {
  const { unread_reply, ...row } = seatRow(result);
  return unread_reply && result.replies.some(({ unreadCount }) => unreadCount > 0) ? { ...row, unread_reply } : row;
}

const NO_SEAT: Outcome = { status: 'skipped', cause: 'no_seat', reason: 'there was nothing left for it to review' };

export function reviewerRow(
  reviewer: Reviewer,
  version: string | null,
  results: ReviewResult[],
  secondLooks: ReviewResult[],
  { calls, usage }: Spending = { calls: 0, usage: null },
): ReviewerRow {
  const own = results.filter(({ seat }) => seat.reviewer === reviewer);
  const rows = own.map(seatRow);
  const later = secondLooks.filter(({ seat }) => seat.reviewer === reviewer).map(seatRow);
  const longest = (some: SeatRow[]) => Math.max(0, ...some.map(({ seconds }) => seconds));
  const raw = own.find((_, index) => rows[index]?.reason)?.raw;
  const withModel = own.find(({ model }) => model);
  return {
    name: reviewer.name,
    ...(reviewer.skipped ?? combinedOutcome(rows) ?? NO_SEAT),
    seconds: Math.round((longest(rows) + longest(later)) * 10) / 10,
    findings: sum([...rows, ...later].map(({ findings }) => findings)),
    ...(raw && { raw }),
    vendor: withModel?.vendor ?? reviewer.vendor,
    model: withModel?.model ?? reviewer.model ?? null,
    usage,
    calls,
    checked: unique(own.flatMap((result) => remarksIn(result, 'checked').map(({ text }) => text))),
    version,
  };
}

/** The outcome of a reviewer with these seats. It has answered only if all of them have. */
export function combinedOutcome(seats: SeatRow[]): Outcome | undefined {
  const failures = seats.filter(({ status }) => status !== 'ok');
  const shown = failures[0] ?? seats.find(({ reason }) => reason) ?? seats[0];
  if (!shown) return undefined;
  const someFailed = failures.length > 0 && failures.length < seats.length;
  const prefix = someFailed ? `${failures.length} of its ${seats.length} calls failed: ` : '';
  return { status: shown.status, cause: shown.cause, reason: prefix + shown.reason };
}

/** The texts that a seat's replies hold under `key`, each with who said it. */
export const remarksIn = ({ seat, replies }: ReviewResult, key: string) =>
  unique(replies.flatMap(({ objects }) => textsOf(objects, key))).map((text) => ({
    reviewer: seat.reviewer.name,
    role: seat.role.name,
    text,
  }));

const DROPPED_FIRST_REPLY =
  'its first reply could not be read, and may have held a finding that its second lacks; see "raw", or `show --log`';

/** The second attempt does not see the first, so it may simply have missed what the first said in prose. */
function droppedFirstReply({ replies: [first, second] }: ReviewResult): boolean {
  return first?.error !== undefined && second !== undefined && second.findings.length <= first.findings.length;
}
