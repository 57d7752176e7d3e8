import type { Persona, Topic } from '../../schemas/persona.ts';
import type { Pools } from '../config/personas/pools.ts';
import type { Recruit } from '../panel/lens.ts';
import { digest } from '../platform/digest.ts';

export type Draw = {
  rounds: number;
  topics: Topic[];
  seed: string;
  /** Set if a scout was sent. */
  scouted?: Persona[];
};

const PLACES: Persona['kind'][] = ['engineer', 'engineer', 'product'];
const FACES_USERS: Topic[] = ['frontend', 'accessibility', 'cli', 'docs'];

/** The two managers take turns. Each fills three places with those who fit the change, and nobody sits twice. */
export function recruit(pools: Pools, { rounds, topics, seed, scouted }: Draw): Recruit[] {
  const recruits: Recruit[] = [];
  const opensWithExperience = FACES_USERS.some((topic) => topic === topics[0]);
  for (let round = 1; round <= rounds; round++) {
    const manager = (round % 2 === 1) === opensWithExperience ? 'experience' : 'rigour';
    const luck = ({ id }: Persona) => Number.parseInt(digest([seed, id], 6), 16) / 16 ** 6;
    const fit = (persona: Persona) =>
      Math.min(2, persona.topics.filter((topic) => topics.includes(topic)).length) +
      Number(persona.leaning === manager) +
      2.5 * luck(persona);
    const ranked = (pool: Recruit['pool']) =>
      (pool === 'scouted' ? (scouted ?? []) : pools[pool])
        .toSorted((a, b) => fit(b) - fit(a))
        .map((persona) => ({ persona, pool }));
    // A pool that has run dry is made up from the next.
    const outsiders = round === rounds && (rounds > 1 || scouted);
    const candidates = (
      outsiders ? (['scouted', 'outside', 'fixed'] as const) : (['fixed', 'outside'] as const)
    ).flatMap(ranked);
    for (const kind of PLACES) {
      const chosen = candidates.find(
        ({ persona }) => persona.kind === kind && !recruits.some((seated) => seated.persona === persona),
      );
      if (chosen) recruits.push({ ...chosen, round, manager });
    }
  }
  return recruits;
}
