// Builds the two pools of personas from the built-in ones and the user's `personas.yaml`.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type Persona, personaFileSchema } from '../../../schemas/persona.ts';
import type { Context } from '../../platform/context.ts';
import { configFolder } from '../../platform/env.ts';
import { UsageError } from '../../platform/errors.ts';
import { uniqueBy } from '../../platform/lists.ts';
import { readText } from '../../platform/read-text.ts';
import { inFile, unknownName, validate } from '../../platform/validate.ts';
import { parseYaml } from '../../platform/yaml.ts';
import { CONFIG_LIMIT, findYamlFile } from '../config-file.ts';
import { fixedPool } from './fixed-pool.ts';
import { outsidePool } from './outside-pool.ts';

export type Pools = { fixed: Persona[]; outside: Persona[] };

export async function readPersonaFile({ env, log }: Context) {
  const file = findYamlFile(join(configFolder(env), 'personas.yaml'));
  const text = existsSync(file) ? await readText(file, CONFIG_LIMIT, file) : '';
  if (text) log.line(`config: read ${file}`);
  return { file, text, ...validate(personaFileSchema, text ? await parseYaml(text, file) : {}, inFile(file)) };
}

/** The user's own personas start in the fixed pool, and replace a built-in one that has the same id. */
export async function readPools(context: Context): Promise<Pools> {
  const { file, personas, promoted, demoted } = await readPersonaFile(context);
  const repeated = personas.find(({ id }, index) => personas.findIndex((other) => other.id === id) < index);
  if (repeated) throw new UsageError(`${file}: two personas have the id ${repeated.id}; rename one`);
  const all = uniqueBy([...personas, ...fixedPool, ...outsidePool], ({ id }) => id);
  const ids = all.map(({ id }) => id);
  const unknown = [...promoted, ...demoted].find((id) => !ids.includes(id));
  if (unknown) throw unknownName('persona', unknown, ids, file);

  const fixedIds = new Set([...[...personas, ...fixedPool].map(({ id }) => id), ...promoted]);
  const isFixed = ({ id }: Persona) => fixedIds.has(id) && !demoted.includes(id);
  return { fixed: all.filter(isFixed), outside: all.filter((persona) => !isFixed(persona)) };
}
