import * as z from 'zod';
import { textAt } from '../../backends/json.ts';
import type { Persona } from '../../schemas/persona.ts';
import { entriesOf, type Reply, textsOf } from '../findings/read-reply.ts';
import type { Lens, Recruit } from '../panel/lens.ts';

const texts = (description: string) => z.array(z.string().describe(description));

export const PLAIN: Lens = { role: 'reviewer', instructions: '', blind: false, required: false, fields: {} };

const specialist = {
  required: true,
  check: ({ items, objects }: Reply) =>
    items.length + textsOf(objects, 'checked').length > 0
      ? {}
      : { fault: 'it has no findings and nothing under "checked"' },
};

export const TEAM: Lens[] = [
  {
    ...specialist,
    role: 'reasoner',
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
    ...specialist,
    role: 'implementer',
    blind: true,
    instructions: `Your role is the implementer. You think in inputs and outputs, and you are not told the author's intent.
The failure to avoid: a worry that no test could settle.
1. For each changed function, work out what it returned, raised and stored before, and what it does now.
2. Look for an input on which the two differ, or on which the new code breaks.
3. Give each finding a short test, in the project's own style, that would fail if the finding is true. Do not run it.`,
    fields: { finding: { test: z.string().describe('a short test that fails if the finding is true') } },
  },
  {
    ...specialist,
    role: 'skeptic',
    blind: false,
    instructions: `Your role is the skeptic. You hold what the author says against what the diff does.
The failure to avoid: letting a reassuring description set the depth of your review.
1. List what the title and body claim or imply: the scope, the risk, that behaviour is unchanged.
2. Test each claim against the diff, and look for what the diff does that they leave out.
3. Put each tension in "framing_notes", and leave that list empty if there is none. "Looks fine" needs positive evidence in "checked".`,
    fields: { after: { framing_notes: texts('where the description and the diff disagree') } },
  },
];

const SATISFIED_NEEDED = 3;

export function personaLens(recruit: Recruit): Lens {
  const { persona } = recruit;
  const id = z.string().describe('id of a principle');
  return {
    role: persona.id,
    recruit,
    blind: false,
    required: false,
    instructions: `Judge the change by the principles in PRINCIPLES, which paraphrase published work. Do not speak as their author.
1. First list under "principles" the ids of those that bear on this change.
2. Each finding names the one id that it breaks. A finding that cites none is set aside.
3. Finding nothing is a claim too: it needs at least ${SATISFIED_NEEDED} principles under "satisfied", each with evidence from the code.`,
    material: [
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
    check: (reply) => checkCitations(persona, reply),
  };
}

export const principleOf = ({ principles }: Persona, id = '') =>
  principles.find((one) => one.id === id.trim().toLowerCase());

function checkCitations(persona: Persona, { items, objects }: Reply): { fault?: string; flaw?: string } {
  const satisfied = entriesOf(objects, 'satisfied')
    .filter((entry) => textAt(entry, 'evidence')?.trim())
    .flatMap((entry) => principleOf(persona, textAt(entry, 'principle')) ?? []);
  if (items.length === 0 && new Set(satisfied).size < SATISFIED_NEEDED) {
    return { fault: `it has no findings, and fewer than ${SATISFIED_NEEDED} satisfied principles with evidence` };
  }
  if (items.some(({ principle }) => !principleOf(persona, principle)))
    return { flaw: 'a finding names no id from PRINCIPLES' };
  const listed = textsOf(objects, 'principles');
  return listed.length > 0 && listed.every((id) => principleOf(persona, id))
    ? {}
    : { flaw: '"principles" must list ids from PRINCIPLES' };
}
