// Chooses the panel of a review: which roles there are, and which reviewer takes each.

import { type Panel, TIERS } from '../../schemas/choices.ts';
import type { Settings } from '../config/settings.ts';
import type { Context } from '../platform/context.ts';
import { groupBy } from '../platform/lists.ts';
import type { SeatRunner } from '../reviewers/runner.ts';
import { schedule } from '../reviewers/schedule.ts';
import { available, type Reviewer, type Selection } from '../reviewers/select.ts';
import { drawPersonas, KINDS_IN_A_ROUND } from './draw-personas.ts';
import { PLAIN_ROLE, personaRole, type Role, TEAM_ROLES } from './roles.ts';
import { runScout } from './scout.ts';
import type { Triage } from './triage.ts';

export type Panelists = Selection & { panel: Panel; roles: Role[] };

/** Who sends the scout, and the fewest parts that the diff can need. A dry run has none. */
type Scouting = { runner: SeatRunner; leastParts: () => number };

/** Reads the persona pools and runs the scout, if the panel needs them. `seed` is the default for `--seed`. */
export async function choosePanel(
  { reviewers, warnings }: Selection,
  settings: Settings,
  { tier, topics }: Triage,
  seed: string,
  scouting: Scouting | undefined,
  context: Context,
): Promise<Panelists> {
  const { panel } = settings;
  if (panel !== 'personas') {
    const roles = panel === 'team' ? TEAM_ROLES : [PLAIN_ROLE];
    return { panel, roles, reviewers, warnings: settings.scout ? [...warnings, { code: 'scout_ignored' }] : warnings };
  }

  const pools = await (await import('../config/personas/pools.ts')).readPools(context);
  const wantsScout = settings.scout && reviewers.length > 0;
  // Scouted personas get a round of their own, so there are then at least two.
  const rounds = settings.rounds ?? Math.max(TIERS.indexOf(tier) + 1, wantsScout ? 2 : 1);
  const sendScout = async (): ReturnType<typeof runScout> => {
    if (!scouting) return { personas: [], warnings: [{ code: 'scout_not_sent' }] };
    // The scout is paid before there is a plan, so first there have to be calls enough for the smallest one.
    if (settings.max_calls) scouting.runner.requireCalls(rounds * KINDS_IN_A_ROUND.length * scouting.leastParts() + 1);
    return runScout(reviewers, topics, scouting.runner, schedule(settings).scout);
  };
  const scouted = wantsScout ? await sendScout() : undefined;
  const drawn = drawPersonas({ ...pools, scouted: scouted?.personas }, rounds, topics, settings.seed ?? seed);
  return { panel, roles: drawn.map(personaRole), reviewers, warnings: [...warnings, ...(scouted?.warnings ?? [])] };
}

/**
 * In a plain panel, every reviewer has the one role. Other panels deal their roles out to each vendor in turn, and
 * within a vendor to each of its reviewers.
 */
export function assignRoles({ panel, roles, reviewers }: Panelists): { reviewer: Reviewer; role: Role }[] {
  if (panel === 'plain') return available(reviewers).map((reviewer) => ({ reviewer, role: PLAIN_ROLE }));
  const vendors = [...groupBy(available(reviewers), ({ vendor }) => vendor).values()];
  return roles.flatMap((role, index) => {
    const sameVendor = vendors[index % vendors.length] ?? [];
    const reviewer = sameVendor[Math.floor(index / vendors.length) % sameVendor.length];
    return reviewer ? [{ reviewer, role }] : [];
  });
}
