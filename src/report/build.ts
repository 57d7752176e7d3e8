import { rulingSchema } from '../../schemas/reply.ts';
import type { Outcome, ReviewerRow, SeatRow } from '../../schemas/report.ts';
import { targetOf } from '../change/target.ts';
import type { Tally } from '../checks/verify.ts';
import { itemsOf } from '../findings/collect.ts';
import { entriesOf, type Reply, textsOf } from '../findings/read-reply.ts';
import type { Job } from '../job.ts';
import type { ReviewAnswer, Seating } from '../plan/plan.ts';
import { principleOf } from '../plan/roles.ts';
import { messageOf } from '../platform/errors.ts';
import { sum, unique } from '../platform/lists.ts';
import { clip } from '../platform/text.ts';
import { type Answer, totalUsage } from '../reviewers/seat.ts';
import type { Reviewer } from '../reviewers/select.ts';
import { coverageOf } from './coverage.ts';
import { type Draft, outcomeOf } from './verdict.ts';

/** Puts together what the seats said. It is the team's architect too, and so adds no concern of its own. */
export async function assemble(
  job: Job,
  seating: Seating,
  answers: ReviewAnswer[],
  verified: Tally & { answers: Answer[] },
): Promise<Draft> {
  const { change, triage, warnings } = job;
  const [altered, versions] = await Promise.all([
    job.snapshot.alterations().catch((error: unknown) => [`(it could not be checked: ${messageOf(error)})`]),
    job.venue.versions(),
  ]);
  const seats = answers.map(seatRow);
  const reviewers = job.reviewers.map((reviewer) => ({
    ...reviewerRow(reviewer, seats, answers, verified.answers),
    version: versions.get(reviewer.name) ?? null,
  }));
  warnings.push(
    ...seats
      .filter(({ status, reason }) => status === 'ok' && reason)
      .map(({ reviewer, reason }) => `${reviewer}: ${reason}`),
  );
  for (const { seat, vendor } of answers.filter((answer) => job.insiders.includes(answer.vendor))) {
    warnings.push(
      `${seat.reviewer.name} answered with a model from ${vendor}, like the author's, so it is no second opinion`,
    );
  }
  const coverage = coverageOf(
    job,
    seating,
    seats.filter(({ status }) => status === 'ok'),
  );
  const said = (role: string, key: string) =>
    answers
      .filter(({ seat }) => seating.panel === 'team' && seat.lens.role === role)
      .flatMap((answer) => saidBy(answer, key));
  const { host = null, repo, number } = change.pull ?? {};

  return {
    target: targetOf(job.options),
    self: job.self,
    files: job.files.map(({ path }) => path),
    warnings,
    reviewers,
    findings: verified.findings,
    set_aside: verified.set_aside,
    change: {
      base: change.base,
      head: change.head,
      digest: job.digest,
      added: sum(job.files.map(({ added }) => added)),
      removed: sum(job.files.map(({ removed }) => removed)),
      ...(job.since && { since: job.since }),
      ...(repo &&
        number && {
          pull_request: {
            host,
            repo,
            number,
          },
        }),
    },
    panel: seating.panel,
    tier: triage.tier,
    tier_reasons: triage.reasons,
    classification: unique(said('reasoner', 'classification').map(({ text }) => text)).join('; ') || null,
    review_focus: unique(said('reasoner', 'focus').map(({ text }) => text)),
    framing_notes: said('skeptic', 'framing_notes'),
    seats,
    coverage,
    snapshot_altered: altered.slice(0, 100),
  };
}

/** A failed seat closes nothing. */
export const rulingsIn = (answers: ReviewAnswer[]) =>
  answers
    .filter(({ status }) => status === 'ok')
    .flatMap(({ seat, values }) =>
      entriesOf(values.at(-1)?.objects ?? [], 'rulings')
        .flatMap((entry) => rulingSchema.partial({ reason: true }).loose().safeParse(entry).data ?? [])
        .map(({ id, result, reason = '' }) => ({ id, result, reason: clip(reason, 2000), by: seat.reviewer.name })),
    );

const saidBy = ({ seat, values }: ReviewAnswer, key: string) =>
  unique(values.flatMap(({ objects }) => textsOf(objects, key))).map((text) => ({
    reviewer: seat.reviewer.name,
    role: seat.lens.role,
    text,
  }));

function seatRow(answer: ReviewAnswer): SeatRow {
  const { seat, status, cause, seconds, values } = answer;
  const { role, required, recruit } = seat.lens;
  return {
    reviewer: seat.reviewer.name,
    role,
    part: seat.part,
    status,
    cause,
    reason: answer.reason || lossesIn(values).join('; '),
    seconds,
    findings: itemsOf(answer).length,
    required,
    ...(recruit && {
      round: recruit.round,
      manager: recruit.manager,
      pool: recruit.pool,
      unverified: recruit.pool === 'scouted',
      principles: saidBy(answer, 'principles').flatMap(({ text }) => principleOf(recruit.persona, text)?.id ?? []),
    }),
  };
}

function lossesIn(attempts: Reply[]): string[] {
  const [first, last] = [attempts[0], attempts.at(-1)];
  const retracted = first !== last && first?.hintsAtMore && (last?.items.length ?? 0) <= first.items.length;
  return [
    ...(last?.losses ?? []),
    ...(retracted ? ['its unreadable first reply spoke of a finding that its second does not have; see "raw"'] : []),
  ];
}

const NO_SEAT: Outcome = { status: 'skipped', cause: 'no_seat', reason: 'there was no seat left for it' };

function reviewerRow(
  reviewer: Reviewer,
  seats: SeatRow[],
  reviews: ReviewAnswer[],
  verifications: Answer[],
): Omit<ReviewerRow, 'version'> {
  const isOwn = ({ seat }: Answer) => seat.reviewer === reviewer;
  const [own, rows] = [reviews.filter(isOwn), seats.filter((row) => row.reviewer === reviewer.name)];
  const raw = own.find((_, index) => rows[index]?.reason)?.raw;
  return {
    name: reviewer.name,
    ...(reviewer.excused ?? outcomeOf(rows) ?? NO_SEAT),
    seconds: Math.max(0, ...rows.map(({ seconds }) => seconds)),
    findings: sum(rows.map(({ findings }) => findings)),
    ...(raw && { raw }),
    vendor: own.find(({ model }) => model)?.vendor ?? reviewer.vendor,
    model: own.find(({ model }) => model)?.model ?? reviewer.model ?? null,
    usage: totalUsage([...own, ...verifications.filter(isOwn)].map(({ usage }) => usage)),
    checked: unique(own.flatMap((answer) => saidBy(answer, 'checked').map(({ text }) => text))),
  };
}
