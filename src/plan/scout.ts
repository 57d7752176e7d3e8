import * as z from 'zod';
import { at, listAt, textAt } from '../../backends/json.ts';
import { type Persona, personaSchema, type Topic } from '../../schemas/persona.ts';
import { entriesOf, objectsWith } from '../findings/read-reply.ts';
import { withWorkspace } from '../git/scratch.ts';
import type { Job } from '../job.ts';
import { uniqueBy } from '../platform/lists.ts';
import { withVenue } from '../reviewers/process-runner.ts';
import type { Seat } from '../reviewers/seat.ts';
import { compose } from './briefs/compose.ts';
import { panelOf } from './plan.ts';

const TIME_SHARE = 1 / 4;

const source = z.strictObject({ title: z.string(), url: z.string() });
const principle = z.strictObject({
  id: z.string().describe('lower-case-id'),
  text: z.string().describe('a paraphrase in one sentence'),
  source,
});
const schema = z.strictObject({
  personas: z.array(
    z.strictObject({ name: z.string(), kind: personaSchema.shape.kind, principles: z.array(principle) }),
  ),
});

export function wantsScout(job: Job): boolean {
  const personas = panelOf(job) === 'personas';
  if (job.options.scout && !personas) job.warnings.push('--scout does nothing unless the panel is personas');
  return Boolean(job.options.scout) && personas && job.files.length > 0;
}

/** Has one CLI search the web for outsiders. It works in an empty folder and is told only words from our own list. */
export async function scout(job: Job): Promise<Persona[]> {
  const { options, warnings } = job;
  const giveUp = (why: string) => {
    warnings.push(`the scout failed, so the outside pool serves: ${why}`);
    return [];
  };
  const reviewer = job.reviewers.find(({ excused, backend }) => !excused && backend.access.includes('web'));
  if (!reviewer) return giveUp('none of the reviewers can search the web');

  const topics = job.triage.topics.slice(0, 5);
  const instructions = `You are scouting for a review panel. Search the web for two engineers and one product thinker who have published principles on: ${topics.join(', ')}. For each, paraphrase three to six principles, and give the page that you opened as the source. Invent no person, quotation or address.`;
  const seat: Seat<Persona[]> = {
    reviewer,
    schema,
    label: 'scout',
    brief: compose({
      instructions: [instructions],
      material: [],
      schema,
    }),
    read(text) {
      const proposed = entriesOf(objectsWith('personas', text), 'personas').flatMap(
        (entry) => toPersona(entry, topics) ?? [],
      );
      return {
        value: uniqueBy(proposed, ({ id }) => id).slice(0, 6),
        fault: proposed.length > 0 ? undefined : 'it holds no valid persona',
      };
    },
  };
  const [answer] = await withWorkspace(job.env, options.signal, (workspace) =>
    withVenue({ ...job.venueOptions, workspace, access: 'web' }, async (venue) => {
      await venue.admit([reviewer]);
      return venue.ask([seat], { until: job.until(TIME_SHARE), store: job.memory?.answers });
    }),
  );
  return answer?.status === 'ok' ? (answer.values.at(-1) ?? []) : giveUp(answer?.reason ?? '');
}

/** The prefix keeps a scouted persona from passing for one of ours. */
function toPersona(entry: unknown, topics: Topic[]): Persona | undefined {
  const name = textAt(entry, 'name') ?? '';
  const id = `scouted-${name
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .slice(0, 40)}`;
  return personaSchema.safeParse({
    id,
    name,
    kind: at(entry, 'kind'),
    leaning: 'rigour',
    topics,
    principles: listAt(entry, 'principles'),
  }).data;
}
