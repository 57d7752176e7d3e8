// Picks the personas for the `personas` panel: three for each round, by how well they fit the change's topics and by a
// seeded draw. No model is called.
import type { Persona, Topic } from '../../schemas/persona.ts';
import type { Pools } from '../config/personas/pools.ts';
import { digest } from '../platform/digest.ts';

export type DrawnPersona = {
  persona: Persona;
  round: number;
  /** The leaning that this round favours. The report calls it the round's manager. */
  manager: Persona['leaning'];
  pool: 'fixed' | 'outside' | 'scouted';
};

/** `scouted` is set if a scout was asked for, and is empty if it failed. */
type PersonaPools = Pools & { scouted?: Persona[] };

export const KINDS_IN_A_ROUND: Persona['kind'][] = ['engineer', 'engineer', 'product'];
const USER_FACING_TOPICS: Topic[] = ['frontend', 'accessibility', 'cli', 'docs'];

/** The two leanings take turns, and no persona is drawn twice. `topics` has the change's main topic first. */
export function drawPersonas(pools: PersonaPools, rounds: number, topics: Topic[], seed: string): DrawnPersona[] {
  const drawn: DrawnPersona[] = [];
  const experienceFirst = USER_FACING_TOPICS.some((topic) => topic === topics[0]);
  const chance = ({ id }: Persona) => Number.parseInt(digest([seed, id], 6), 16) / 16 ** 6;
  for (let round = 1; round <= rounds; round++) {
    const manager = (round % 2 === 1) === experienceFirst ? 'experience' : 'rigour';
    const score = (persona: Persona) =>
      Math.min(2, persona.topics.filter((topic) => topics.includes(topic)).length) +
      Number(persona.leaning === manager) +
      2.5 * chance(persona);
    // The last of several rounds is for outsiders. When a pool runs out, the next one in the list is used.
    const forOutsiders = round === rounds && (rounds > 1 || pools.scouted);
    const order: DrawnPersona['pool'][] = forOutsiders ? ['scouted', 'outside', 'fixed'] : ['fixed', 'outside'];
    const candidates = order.flatMap((pool) =>
      (pools[pool] ?? []).toSorted((a, b) => score(b) - score(a)).map((persona) => ({ persona, pool })),
    );
    for (const kind of KINDS_IN_A_ROUND) {
      const chosen = candidates.find(
        ({ persona }) => persona.kind === kind && !drawn.some((earlier) => earlier.persona === persona),
      );
      if (chosen) drawn.push({ ...chosen, round, manager });
    }
  }
  return drawn;
}
