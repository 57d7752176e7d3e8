// The roles that a review seat can have: the plain reviewer, its second look, the team's three specialists, and a
// persona. A role is a set of instructions and the shape of the reply.

import * as z from 'zod';
import type { Persona } from '../../schemas/persona.ts';
import type { RoleFields } from '../../schemas/reply.ts';
import type { BriefSection } from './briefs/compose.ts';
import type { DrawnPersona } from './draw-personas.ts';

export type Role = {
  /** The report's name for it. */
  name: string;
  instructions: string;
  sections?: BriefSection[];
  /** Whether the title, the body and the commit messages are kept from it. */
  blind: boolean;
  /** Whether the review has a gap if it does not answer. A required role also has to show what it checked. */
  required: boolean;
  /** What its reply holds besides the usual fields. */
  fields: RoleFields;
  drawn?: DrawnPersona;
};

const texts = (description: string) => z.array(z.string().describe(description));

export const PLAIN_ROLE: Role = { name: 'reviewer', instructions: '', blind: false, required: false, fields: {} };

/** With `--deep`, a reviewer takes this role after all have answered, whatever the panel. */
export const SECOND_LOOK: Role = { ...PLAIN_ROLE, name: 'second look' };

export const TEAM_ROLES: Role[] = [
  {
    required: true,
    name: 'reasoner',
    blind: true,
    instructions: `Your role is the reasoner. You judge what the code does, so you are not told what its author says that it does.
The failure to avoid: skimming, and remarking only on what catches the eye.
1. Classify the change by its effect, such as refactor, behaviour change, feature, fix or migration.
2. Break it into the angles from which it could be wrong: contracts, edge cases, state, failure paths, callers.
3. Work through each angle against the code. Each ends as a finding or as an entry in "checked".`,
    fields: {
      before: { classification: z.string().describe('the kind of change'), focus: texts('an angle of review') },
    },
  },
  {
    required: true,
    name: 'implementer',
    blind: true,
    instructions: `Your role is the implementer. You think in inputs and outputs, and you are not told the author's intent.
The failure to avoid: a worry that no test could settle.
1. For each changed function, work out what it returned, raised and stored before, and what it does now.
2. Look for an input on which the two differ, or on which the new code breaks.
3. Give each finding a short test, in the project's own style, that would fail if the finding is true. Do not run it.`,
    fields: { finding: { test: z.string().describe('a short test that fails if the finding is true') } },
  },
  {
    required: true,
    name: 'skeptic',
    blind: false,
    instructions: `Your role is the skeptic. You hold what the author says against what the diff does.
The failure to avoid: letting a reassuring description set the depth of your review.
1. List what the title, the body and the commit messages claim or imply: the scope, the risk, that behaviour is unchanged.
2. Test each claim against the diff, and look for what the diff does that they leave out.
3. Put each tension in "framing_notes", and leave that list empty if there is none. "Looks fine" needs positive evidence in "checked".`,
    fields: { after: { framing_notes: texts('where the description and the diff disagree') } },
  },
];

/** How many principles a persona has to show as satisfied before "no findings" counts as its answer. */
export const SATISFIED_NEEDED = 3;

export function personaRole(drawn: DrawnPersona): Role {
  const { persona } = drawn;
  const id = z.string().describe('id of a principle');
  return {
    name: persona.id,
    drawn,
    blind: false,
    required: false,
    instructions: `Judge the change by the principles in PRINCIPLES, which paraphrase published work. Do not speak as their author.
1. First list under "principles" the ids of those that bear on this change.
2. Each finding names the one id that it breaks. A finding that cites none is set aside.
3. Finding nothing is a claim too: it needs at least ${SATISFIED_NEEDED} principles under "satisfied", each with evidence from the code.`,
    sections: [
      {
        name: 'PRINCIPLES',
        text: [`From: ${persona.name}`, ...persona.principles.map((one) => `${one.id}: ${one.text}`)].join('\n'),
      },
    ],
    fields: {
      before: { principles: z.array(id) },
      finding: { principle: id },
      after: {
        satisfied: z.array(z.strictObject({ principle: id, evidence: z.string().describe('where the code meets it') })),
      },
    },
  };
}

export const principleOf = ({ principles }: Persona, id = '') =>
  principles.find((one) => one.id === id.trim().toLowerCase());
