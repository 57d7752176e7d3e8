// `--scout`: has one reviewer search the web for personas that are in neither of our pools. The scout can reach the
// network, so it sees no code and is told only words from our own list of topics.

import { type Persona, personaSchema, type Topic } from '../../schemas/persona.ts';
import type { Warning } from '../../schemas/warning.ts';
import { at, listAt, textAt } from '../platform/json.ts';
import { uniqueBy } from '../platform/lists.ts';
import { entriesOf, objectsWith } from '../reviewers/reply-fields.ts';
import type { Reading, SeatRunner } from '../reviewers/runner.ts';
import { available, type Reviewer } from '../reviewers/select.ts';
import { scoutBrief } from './briefs/scout.ts';

const TIME_SHARE = 1 / 4;
const MAX_TOPICS = 5;
const MAX_PERSONAS = 6;

export async function runScout(
  reviewers: Reviewer[],
  allTopics: Topic[],
  runner: SeatRunner,
): Promise<{ personas: Persona[]; warnings: Warning[] }> {
  const failure = (reason: string) => ({ personas: [], warnings: [{ code: 'scout_failed' as const, reason }] });
  const reviewer = available(reviewers).find(({ backend }) => backend.access.includes('web'));
  if (!reviewer) return failure('none of the reviewers can search the web');

  const topics = allTopics.slice(0, MAX_TOPICS);
  const [result] = await runner.run([{ reviewer, access: 'web', label: 'scout', ...scoutBrief(topics) }], {
    read: (text) => readPersonas(text, topics),
    timeShare: TIME_SHARE,
  });
  if (result?.status === 'skipped') return { personas: [], warnings: [{ code: 'scout_not_sent' }] };
  if (result?.status !== 'ok') return failure(result?.reason ?? '');
  return { personas: result.replies.at(-1) ?? [], warnings: result.warnings };
}

function readPersonas(text: string, topics: Topic[]): Reading<Persona[]> {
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
    value: uniqueBy(personas, ({ id }) => id).slice(0, MAX_PERSONAS),
    error: personas.length > 0 ? undefined : 'it holds no valid persona',
  };
}
