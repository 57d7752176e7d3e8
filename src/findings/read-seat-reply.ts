// Reads the reply of a review seat, and checks it against the rules of that seat's role.

import { textAt } from '../../backends/json.ts';
import type { Persona } from '../../schemas/persona.ts';
import { type Ruling, rulingSchema } from '../../schemas/reply.ts';
import type { ReviewSeat } from '../plan/plan.ts';
import { principleOf, SATISFIED_NEEDED } from '../plan/roles.ts';
import { clip } from '../platform/text.ts';
import { entriesOf, textsOf } from '../reviewers/reply-fields.ts';
import type { Reading, SeatResult } from '../reviewers/runner.ts';
import { cluster } from './cluster.ts';
import type { RawFinding } from './read-finding.ts';
import { type Reply, readReply } from './read-reply.ts';

export type ReviewResult = SeatResult<ReviewSeat, Reply>;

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
    findings.map((finding) => ({ ...finding, quote: undefined, seat: `${attempt}`, finding })),
  );
  return cluster(all).map((group) => group.reduce((latest, one) => (one.seat > latest.seat ? one : latest)).finding);
}

/** What a reviewer said about a finding of an earlier round. */
export type ReviewerRuling = Ruling & { by: string };

/** Only seats that answered count, so a failed one cannot close a finding. */
export const collectRulings = (results: ReviewResult[]): ReviewerRuling[] =>
  results
    .filter(({ status }) => status === 'ok')
    .flatMap(({ seat, replies }) =>
      entriesOf(replies.at(-1)?.objects ?? [], 'rulings')
        .flatMap((entry) => rulingSchema.partial({ reason: true }).loose().safeParse(entry).data ?? [])
        .map(({ id, result, reason = '' }) => ({ id, result, reason: clip(reason, 2000), by: seat.reviewer.name })),
    );
