// Reads the reply of a review seat, and checks it against the rules of that seat's role.

import * as z from 'zod';
import type { Persona } from '../../schemas/persona.ts';
import { type Ruling, rulingSchema } from '../../schemas/reply.ts';
import { atLeast, bySeverity } from '../../schemas/severity.ts';
import type { ReviewSeat } from '../plan/plan.ts';
import { principleOf, SATISFIED_NEEDED } from '../plan/roles.ts';
import { textAt } from '../platform/json.ts';
import { byText, groupBy } from '../platform/lists.ts';
import type { FindingPreview } from '../reviewers/events.ts';
import { anyCase, anyText, entriesOf, textsOf } from '../reviewers/reply-fields.ts';
import type { Reading, SeatResult } from '../reviewers/runner.ts';
import { cluster } from './cluster.ts';
import type { RawFinding } from './read-finding.ts';
import { type Reply, readReply } from './read-reply.ts';

export type ReviewResult = SeatResult<ReviewSeat, Reply>;

/** The reviewers that answered for all their seats, each with its results. */
export const fullyAnswered = (results: ReviewResult[]) =>
  [...groupBy(results, ({ seat }) => seat.reviewer)].filter(([, own]) => own.every(({ status }) => status === 'ok'));

export function readSeatReply(text: string, { role }: Pick<ReviewSeat, 'role'>): Reading<Reply> {
  const reply = readReply(text);
  if (reply.error) return { value: reply, error: reply.error };
  if (role.drawn) return { value: reply, ...checkCitations(role.drawn.persona, reply) };
  const showsWork = reply.findings.length > 0 || textsOf(reply.objects, 'checked').length > 0;
  return {
    value: reply,
    error: role.required && !showsWork ? 'it has no findings and nothing under "checked"' : undefined,
  };
}

function checkCitations(persona: Persona, { findings, objects }: Reply): { error?: string; retryHint?: string } {
  const satisfied = entriesOf(objects, 'satisfied')
    .filter((entry) => textAt(entry, 'evidence')?.trim())
    .flatMap((entry) => principleOf(persona, textAt(entry, 'principle')) ?? []);
  if (findings.length === 0 && new Set(satisfied).size < SATISFIED_NEEDED) {
    return { error: `it has no findings, and fewer than ${SATISFIED_NEEDED} satisfied principles with evidence` };
  }
  if (findings.some(({ principle }) => !principleOf(persona, principle))) {
    return { retryHint: 'a finding names no id from PRINCIPLES' };
  }
  const listed = textsOf(objects, 'principles');
  const listsKnownIds = listed.length > 0 && listed.every((id) => principleOf(persona, id));
  return listsKnownIds ? {} : { retryHint: '"principles" must list ids from PRINCIPLES' };
}

/** The findings of the attempt that counts, and those of the other attempt that it does not repeat. */
export function findingsOf({ replies }: ReviewResult): RawFinding[] {
  if (replies.length < 2) return replies[0]?.findings ?? [];
  const all = replies.flatMap(({ findings }, attempt) =>
    findings.map((finding) => ({ ...finding, quote: undefined, related: undefined, seat: `${attempt}`, finding })),
  );
  // Of two accounts of one problem, the later is kept, unless it is rated lower.
  const outranks = (a: (typeof all)[number], b: (typeof all)[number]) =>
    Number(!a.severity_unknown) - Number(!b.severity_unknown) ||
    bySeverity(b.severity, a.severity) ||
    byText(a.seat, b.seat);
  // Words alone are a guess, so two accounts are one only if they also name the same line.
  return cluster(all)
    .flatMap((group) => [...groupBy(group, ({ file, line }) => `${file}:${line}`).values()])
    .map((group) => group.reduce((kept, other) => (outranks(other, kept) > 0 ? other : kept)).finding);
}

export const previewFindings = (result: ReviewResult): FindingPreview[] =>
  findingsOf(result)
    .map(({ severity, claim, file, line }) => ({ severity, claim, file, line }))
    .sort((a, b) => bySeverity(a.severity, b.severity));

/**
 * Whether a seat may have had a finding that we could not read. That is so if none of its replies was an answer, or if
 * its first started more findings, or a more severe one, than its second has. The second attempt does not see the first, so
 * prose in the first counts too, unless the second has found something that rules out approval anyway.
 */
export function mayHideFinding({ replies, cause }: ReviewResult): boolean {
  const [first, last] = [replies[0], replies.at(-1)];
  if (!first || !last) return cause === 'bad_reply';
  if (cause === 'bad_reply' || (last.error !== undefined && cause !== 'crashed') || last.unreadCount > 0) return true;
  const hasObjection = last.findings.some(({ severity }) => atLeast(severity, 'medium'));
  if (first !== last && first.error && first.hasProse && !hasObjection) return true;
  const isAsSevere = last.findings.some(({ severity }) => atLeast(severity, first.highestSeverity ?? 'low'));
  return first.unreadCount > 0 && (last.findings.length < first.findings.length + first.unreadCount || !isAsSevere);
}

/** What a reviewer said about a finding of an earlier round. */
export type ReviewerRuling = Ruling & { by: string };

const givenRuling = z.object({
  id: anyText(100),
  // Whatever is not `fixed` keeps the finding open.
  result: anyCase(rulingSchema.shape.result).catch('still_open'),
  reason: anyText(2000),
  quote: anyText(4000),
});

/** Only the reply that was an answer can call a finding fixed. Any reply can keep one open. */
export const collectRulings = (results: ReviewResult[]): ReviewerRuling[] =>
  results.flatMap(({ seat, status, replies }) =>
    replies.flatMap((reply) =>
      entriesOf(reply.objects, 'rulings')
        .flatMap((entry) => givenRuling.safeParse(entry).data ?? [])
        .map((ruling) => ({ ...ruling, by: seat.reviewer.name }))
        .filter(({ result }) => result === 'still_open' || (status === 'ok' && reply === replies.at(-1))),
    ),
  );
