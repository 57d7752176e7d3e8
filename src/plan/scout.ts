// `--scout`: has one reviewer search the web for personas that are in neither of our pools. The scout can reach the
// network, so it sees no code and is told only words from our own list of topics.

import { type Persona, personaSchema, type Topic } from '../../schemas/persona.ts';
import type { Warning } from '../../schemas/warning.ts';
import { at, listAt, textAt } from '../platform/json.ts';
import { uniqueBy } from '../platform/lists.ts';
import { ask, type Question } from '../reviewers/ask.ts';
import { entriesOf, objectsWith } from '../reviewers/reply-fields.ts';
import type { Reading, SeatRunner } from '../reviewers/runner.ts';
import type { TimeLimit } from '../reviewers/schedule.ts';
import { available, type Reviewer } from '../reviewers/select.ts';
import { scoutBrief } from './briefs/scout.ts';

const MAX_TOPICS = 5;
const MAX_PERSONAS = 6;

export async function runScout(
  reviewers: Reviewer[],
  allTopics: Topic[],
  runner: SeatRunner,
  until: TimeLimit,
): Promise<{ personas: Persona[]; warnings: Warning[] }> {
  const failure = (reason: string): Warning => ({ code: 'scout_failed', reason });
  const reviewer = available(reviewers).find(({ backend }) => backend.access.includes('web'));
  if (!reviewer) return { personas: [], warnings: [failure('none of the reviewers can search the web')] };

  const topics = allTopics.slice(0, MAX_TOPICS);
  const question: Question<Topic[], Persona[]> = {
    label: () => 'scout',
    access: 'web',
    pick: () => reviewer,
    brief: () => scoutBrief(topics),
    read: (text) => readPersonas(text, topics),
    warn: ({ reason }) => failure(reason),
  };
  const { answers, warnings } = await ask(question, [topics], runner, until);
  return { personas: answers.get(topics)?.value ?? [], warnings };
}

function readPersonas(text: string, topics: Topic[]): Reading<Map<Topic[], Persona[]>> {
  const personas = entriesOf(objectsWith('personas', text), 'personas').flatMap((entry) => {
    const name = textAt(entry, 'name') ?? '';
    const slug = name.toLowerCase().replace(/[^a-z0-9]+/g, '-');
    // The prefix keeps a scouted persona from passing for one of ours.
    const id = `scouted-${slug.slice(0, 40)}`;
    const principles = listAt(entry, 'principles');
    return (
      personaSchema.safeParse({ id, name, kind: at(entry, 'kind'), leaning: 'rigour', topics, principles }).data ?? []
    );
  });
  return {
    value: new Map([[topics, uniqueBy(personas, ({ id }) => id).slice(0, MAX_PERSONAS)]]),
    error: personas.length > 0 ? undefined : 'it holds no valid persona',
  };
}
