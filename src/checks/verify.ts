import * as z from 'zod';
import { verdictSchema } from '../../schemas/reply.ts';
import type { Finding, SetAside } from '../../schemas/report.ts';
import { atLeast } from '../../schemas/severity.ts';
import { entriesOf, objectsWith } from '../findings/read-reply.ts';
import type { Job } from '../job.ts';
import { ABOUT_THE_TREE, compose } from '../plan/briefs/compose.ts';
import { summarise } from '../plan/briefs/review.ts';
import { bytesOf, pieceAround } from '../plan/diff-text.ts';
import { groupBy, unique } from '../platform/lists.ts';
import { clip, plural } from '../platform/text.ts';
import type { Answer, Seat } from '../reviewers/seat.ts';
import type { Reviewer } from '../reviewers/select.ts';

const BATCH = 10;

const INSTRUCTIONS = `You are verifying what another reviewer claims about a code change. Try to refute each finding in FINDINGS: read the code, follow its callers, and look for the check or the fact that the reviewer missed. Give one verdict for each id. It is "refuted" only if you can show that every claim under that id is wrong, "confirmed" if you traced the fault, and otherwise "uncertain". Add no findings of your own.`;

const schema = z.strictObject({ verdicts: z.array(verdictSchema) });

type Verdict = z.infer<typeof verdictSchema>;
type VerifierSeat = Seat<Verdict[]> & { batch: Finding[] };

/** What a review has found: what stands, and what was put aside with a reason. */
export type Tally = { findings: Finding[]; set_aside: SetAside[] };

/** Has each finding of medium severity or more attacked by a vendor that did not raise it. */
export async function verify(job: Job, tally: Tally, reviews: Answer[]): Promise<Tally & { answers: Answer[] }> {
  const doubtful = tally.findings.filter(({ severity }) => atLeast(severity, 'medium'));
  const seats = [...groupBy(doubtful, chooser(job.reviewers, reviews))].flatMap(([reviewer, findings]) =>
    reviewer ? batches(findings, job.budget / 2).map((batch, index) => seatFor(job, reviewer, batch, index)) : [],
  );
  const answers = await job.venue.ask(seats, { until: job.until(1), store: job.memory?.answers });

  const verifications = new Map<string, Finding['verification']>();
  for (const { seat, status, reason, values, vendor } of answers) {
    const { name } = seat.reviewer;
    const verdicts = status === 'ok' ? (values.at(-1) ?? []) : [];
    for (const { id, vendors } of seat.batch) {
      const verdict = verdicts.findLast((given) => given.id === id);
      if (verdict)
        verifications.set(id, {
          result: verdict.result,
          by: name,
          reason: clip(verdict.reason, 2000),
          independent: !vendors.includes(vendor),
        });
    }
    const missed = seat.batch.filter(({ id }) => !verifications.has(id)).length;
    if (missed > 0)
      job.warnings.push(`${name} did not verify ${plural(missed, 'finding')}: ${reason || 'it gave no verdict'}`);
  }

  const marked = tally.findings.map((finding) =>
    verifications.has(finding.id) ? { ...finding, verification: verifications.get(finding.id) } : finding,
  );
  const isRefuted = ({ verification }: Finding) => verification?.result === 'refuted';
  const refuted = marked
    .filter(isRefuted)
    .map((finding): SetAside => ({ ...finding, why: 'refuted', reason: finding.verification?.reason ?? '' }));
  return {
    findings: marked.filter((finding) => !isRefuted(finding)),
    set_aside: [...tally.set_aside, ...refuted],
    answers,
  };
}

/** Prefers a reviewer that works, then another vendor, then the one with the least to do. */
function chooser(reviewers: Reviewer[], reviews: Answer[]): (finding: Finding) => Reviewer | undefined {
  const candidates = reviewers
    .filter(({ excused }) => !excused)
    .map((reviewer) => {
      const own = reviews.filter(({ seat }) => seat.reviewer === reviewer);
      const broken = own.length > 0 && own.every(({ status }) => status !== 'ok' && status !== 'skipped');
      return { reviewer, broken, vendor: own[0]?.vendor ?? reviewer.vendor, load: 0 };
    });
  return ({ vendors }) => {
    const rank = ({ broken, vendor }: (typeof candidates)[number]) =>
      2 * Number(broken) + Number(vendors.includes(vendor));
    const [best] = candidates.toSorted(
      (a, b) => rank(a) - rank(b) || Math.floor(a.load / BATCH) - Math.floor(b.load / BATCH),
    );
    if (best) best.load++;
    return best?.reviewer;
  };
}

function batches(findings: Finding[], room: number): Finding[][] {
  const all: Finding[][] = [];
  for (const finding of findings) {
    const last = all.at(-1);
    if (last && last.length < BATCH && bytesOf([...last, finding].map(summarise).join('\n')) <= room)
      last.push(finding);
    else all.push([finding]);
  }
  return all;
}

function seatFor({ files, budget }: Job, reviewer: Reviewer, batch: Finding[], index: number): VerifierSeat {
  const diff = batch.flatMap(({ file, side, line }) => {
    const changed = files.find(({ path, kind }) => path === file && kind !== 'excluded');
    return changed ? pieceAround(changed, side, line ?? 0, budget / 3 / batch.length) : [];
  });
  const material = [
    { name: 'FINDINGS', text: batch.map(summarise).join('\n') },
    { name: 'DIFF NEAR THE FINDINGS', text: unique(diff).join('') },
  ];
  return {
    reviewer,
    batch,
    schema,
    label: `verifying batch ${index + 1}`,
    brief: compose({
      instructions: [INSTRUCTIONS, ABOUT_THE_TREE],
      material,
      schema,
    }),
    read(text) {
      const value = entriesOf(objectsWith('verdicts', text), 'verdicts').flatMap(
        (entry) => verdictSchema.loose().safeParse(entry).data ?? [],
      );
      return {
        value,
        fault: value.length > 0 ? undefined : 'it holds no JSON object with a "verdicts" list',
      };
    },
  };
}
