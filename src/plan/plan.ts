import { PANELS, type Panel, TIERS } from '../../schemas/choices.ts';
import type { Persona } from '../../schemas/persona.ts';
import { type Reply, readReply } from '../findings/read-reply.ts';
import type { Job } from '../job.ts';
import type { Lens } from '../panel/lens.ts';
import { groupBy, unique } from '../platform/lists.ts';
import type { Answer, Seat } from '../reviewers/seat.ts';
import type { Reviewer } from '../reviewers/select.ts';
import { briefFor, frameOf, roomForDiff } from './briefs/review.ts';
import { type Split, split } from './parts.ts';
import { PLAIN, personaLens, TEAM } from './roles.ts';

export type ReviewSeat = Seat<Reply> & {
  lens: Lens;
  /** From 1. */
  part: number;
};
export type ReviewAnswer = Answer<ReviewSeat>;

export type Seating = Omit<Split, 'parts'> & {
  panel: Panel;
  /** First parts first. */
  seats: ReviewSeat[];

  inShard: (partIndex: number) => boolean;
};

export const panelOf = ({ settings, triage }: Pick<Job, 'settings' | 'triage'>): Panel =>
  settings.panel === 'auto' ? (PANELS[TIERS.indexOf(triage.tier)] ?? 'plain') : settings.panel;

/** Who is asked what. */
export async function seatPanel(job: Job, scouted?: Persona[]): Promise<Seating> {
  const { settings, budget, warnings } = job;
  const panel = panelOf(job);
  const lenses = panel === 'personas' ? await personaLenses(job, scouted) : panel === 'team' ? TEAM : [PLAIN];
  const present = job.reviewers.filter(({ excused }) => !excused);
  const pairs = panel === 'plain' ? present.map((reviewer) => ({ reviewer, lens: PLAIN })) : spread(lenses, present);
  if (panel !== 'plain' && unique(present.map(({ vendor }) => vendor)).length === 1) {
    warnings.push(`every seat is on one vendor (${present[0]?.vendor}), so the seats are not independent`);
  }

  const { instructions = [], material = [] } = job.commission;
  const frame = frameOf({ ...job, instructions, material, open: job.memory?.open ?? [] });
  const { index: shard, count: shards } = job.options.shard ?? { index: 1, count: 1 };
  const { parts, ...placement } = split(job.files, roomForDiff(lenses, frame, budget), settings.max_parts * shards);
  const inShard = (index: number) => index % shards === shard - 1;

  const seatsOn = (diff: string, part: number) =>
    pairs.map(
      ({ reviewer, lens }): ReviewSeat => ({
        reviewer,
        lens,
        part,
        ...briefFor(lens, frame, diff, {
          number: part,
          count: parts.length,
        }),
        label: [panel !== 'plain' && lens.role, parts.length > 1 && `part ${part}/${parts.length}`]
          .filter(Boolean)
          .join(', '),
        read(text) {
          const reply = readReply(text);
          return {
            value: reply,
            ...(reply.fault ? { fault: reply.fault } : lens.check?.(reply)),
          };
        },
      }),
    );
  const seats =
    job.files.length === 0 ? [] : parts.flatMap((diff, index) => (inShard(index) ? seatsOn(diff, index + 1) : []));
  return { panel, seats, inShard, ...placement };
}

async function personaLenses({ env, settings, triage, options, digest }: Job, scouted?: Persona[]): Promise<Lens[]> {
  const [{ readPools }, { recruit }] = await Promise.all([
    import('../config/personas/pools.ts'),
    import('./draw-personas.ts'),
  ]);
  // Outsiders sit in a round of their own.
  const rounds = settings.rounds ?? Math.max(TIERS.indexOf(triage.tier) + 1, scouted ? 2 : 1);
  return recruit(await readPools(env), { rounds, topics: triage.topics, seed: options.seed ?? digest, scouted }).map(
    personaLens,
  );
}

/** Deals the lenses out to each vendor in turn, and within a vendor to each of its reviewers. */
function spread(lenses: Lens[], reviewers: Reviewer[]): { reviewer: Reviewer; lens: Lens }[] {
  const vendors = [...groupBy(reviewers, ({ vendor }) => vendor).values()];
  return lenses.flatMap((lens, index) => {
    const colleagues = vendors[index % vendors.length] ?? [];
    const reviewer = colleagues[Math.floor(index / vendors.length) % colleagues.length];
    return reviewer ? [{ reviewer, lens }] : [];
  });
}
