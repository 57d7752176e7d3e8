// The brief of the scout, which searches the web for personas.

import * as z from 'zod';
import { personaSchema, type Topic } from '../../../schemas/persona.ts';
import { type Brief, composeBrief } from './compose.ts';

const principle = z.strictObject({
  id: z.string().describe('lower-case-id'),
  text: z.string().describe('a paraphrase in one sentence'),
  source: z.strictObject({ title: z.string(), url: z.string() }),
});
const schema = z.strictObject({
  personas: z.array(
    z.strictObject({ name: z.string(), kind: personaSchema.shape.kind, principles: z.array(principle) }),
  ),
});

export function scoutBrief(topics: Topic[]): Brief {
  const instructions = `You are scouting for a review panel. Search the web for two engineers and one product thinker who have published principles on: ${topics.join(', ')}. For each, paraphrase three to six principles, and give the page that you opened as the source. Invent no person, quotation or address.`;
  return composeBrief([instructions], schema);
}
