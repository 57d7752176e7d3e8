import type { Persona } from '../../schemas/persona.ts';
import type { LensFields } from '../../schemas/reply.ts';
import type { Reply } from '../findings/read-reply.ts';
import type { Material } from '../plan/briefs/compose.ts';
import type { Reading } from '../reviewers/seat.ts';

/** How a seat is told to look at the change, and what its answer has to hold. */
export type Lens = {
  role: string;
  instructions: string;
  material?: Material[];
  /** Whether the title and body are kept from it. */
  blind: boolean;
  /** Whether the review has a gap without it. */
  required: boolean;
  fields: LensFields;
  check?(reply: Reply): Omit<Reading<unknown>, 'value'>;
  recruit?: Recruit;
};

export type Recruit = {
  persona: Persona;
  round: number;
  manager: Persona['leaning'];
  pool: 'fixed' | 'outside' | 'scouted';
};
