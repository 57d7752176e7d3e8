import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { parseDocument } from 'yaml';
import { readPersonaFile, readPools } from '../../config/personas/pools.ts';
import { allLedgers } from '../../history/ledger-file.ts';
import { audit } from '../../history/persona-audit.ts';
import { table } from '../../platform/terminal.ts';
import { unknownName } from '../../platform/validate.ts';
import { type ListFlags, print, printEither } from '../io.ts';

async function everyone() {
  const pools = await readPools(process.env);
  return (['fixed', 'outside'] as const).flatMap((pool) => pools[pool].map((persona) => ({ ...persona, pool })));
}

async function named(id = '') {
  const all = await everyone();
  const persona = all.find((one) => one.id === id);
  if (!persona)
    throw unknownName(
      'persona',
      id,
      all.map((one) => one.id),
    );
  return persona;
}

export async function list(flags: ListFlags): Promise<void> {
  const personas = await everyone();
  await printEither(
    flags,
    { personas },
    table([
      ['id', 'pool', 'kind', 'principles of'],
      ...personas.map(({ id, pool, kind, name }) => [id, pool, kind, name]),
    ]),
  );
}

export async function show(flags: ListFlags, _signal: AbortSignal, [id]: string[]): Promise<void> {
  const persona = await named(id);
  const principles = persona.principles.map(
    ({ id: key, text, source }) => `${key}\n  ${text}\n  ${source.title}\n  ${source.url}\n`,
  );
  const heading = `${persona.name} (${persona.kind}, ${persona.pool} pool): ${persona.topics.join(', ')}\nThese are paraphrases, and imply no endorsement.\n`;
  await printEither(flags, persona, [heading, ...principles].join('\n'));
}

export const promote = (_flags: unknown, _signal: AbortSignal, [id]: string[]) => move(id, 'fixed');

export const demote = (_flags: unknown, _signal: AbortSignal, [id]: string[]) => move(id, 'outside');

/** Edits the user's file in place, so that its comments stay. */
async function move(given: string | undefined, pool: 'fixed' | 'outside'): Promise<void> {
  const { id } = await named(given);
  const { file, text, promoted, demoted } = await readPersonaFile(process.env);
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { uniqueKeys: false });
  const moved = (ids: string[], into: boolean) => [...ids.filter((other) => other !== id), ...(into ? [id] : [])];
  document.set('version', 1);
  document.set('promoted', moved(promoted, pool === 'fixed'));
  document.set('demoted', moved(demoted, pool === 'outside'));
  await mkdir(dirname(file), { recursive: true });
  await writeFileAtomic(file, document.toString());
  await print(`${id} is in the ${pool} pool.\n`);
}

export async function printAudit(flags: ListFlags): Promise<void> {
  const personas = audit(await allLedgers(process.env), await readPools(process.env));
  const rows = personas.map(({ id, pool, fixed, dismissed, open, suggestion }) => [
    id,
    pool,
    `${fixed}`,
    `${dismissed}`,
    `${open}`,
    suggestion ?? '',
  ]);
  const text =
    rows.length > 0
      ? table([['id', 'pool', 'fixed', 'dismissed', 'open', 'suggestion'], ...rows])
      : 'No persona has a tracked finding yet. Use `run --panel personas --track`.\n';
  await printEither(flags, { personas }, text);
}
