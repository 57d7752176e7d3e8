import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Env } from '../../../backends/backend.ts';
import { type Persona, personaFileSchema } from '../../../schemas/persona.ts';
import { UsageError } from '../../platform/errors.ts';
import { uniqueBy } from '../../platform/lists.ts';
import { readText } from '../../platform/read-text.ts';
import { inFile, unknownName, validate } from '../../platform/validate.ts';
import { parseYaml } from '../../platform/yaml.ts';
import { CONFIG_LIMIT, xdgFolder } from '../config-file.ts';
import { fixedPool } from './fixed-pool.ts';
import { outsidePool } from './outside-pool.ts';

export type Pools = { fixed: Persona[]; outside: Persona[] };

const personaFilePath = (env: Env) => join(xdgFolder(env, 'CONFIG'), 'personas.yaml');

export async function readPersonaFile(env: Env) {
  const file = personaFilePath(env);
  const text = existsSync(file) ? await readText(file, CONFIG_LIMIT, file) : '';
  return { file, text, ...validate(personaFileSchema, text ? await parseYaml(text, file) : {}, inFile(file)) };
}

/** Ours and the user's. The user's own start in the fixed pool, and replace one of ours that has their id. */
export async function readPools(env: Env): Promise<Pools> {
  const { file, personas, promoted, demoted } = await readPersonaFile(env);
  const repeated = personas.find(({ id }, index) => personas.findIndex((other) => other.id === id) < index);
  if (repeated) throw new UsageError(`${file}: two personas have the id ${repeated.id}; rename one`);
  const all = uniqueBy([...personas, ...fixedPool, ...outsidePool], ({ id }) => id);
  const unknown = [...promoted, ...demoted].find((id) => !all.some((persona) => persona.id === id));
  if (unknown)
    throw new UsageError(
      `${file}: ${
        unknownName(
          'persona',
          unknown,
          all.map(({ id }) => id),
        ).message
      }`,
    );

  const fixedIds = new Set([...[...personas, ...fixedPool].map(({ id }) => id), ...promoted]);
  const isFixed = ({ id }: Persona) => fixedIds.has(id) && !demoted.includes(id);
  return { fixed: all.filter(isFixed), outside: all.filter((persona) => !isFixed(persona)) };
}
