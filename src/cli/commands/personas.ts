// The `personas` commands: list and show the personas, move them between pools, and audit their findings.

import { parseDocument } from 'yaml';
import { type Pools, readPersonaFile, readPools } from '../../config/personas/pools.ts';
import { allKnownFindings, auditPersonas } from '../../history/statistics.ts';
import type { Context } from '../../platform/context.ts';
import { messageOf } from '../../platform/errors.ts';
import { table } from '../../platform/terminal.ts';
import { unknownName } from '../../platform/validate.ts';
import { writeUserFile } from '../../platform/write-whole.ts';
import type { CommandContext } from '../command.ts';
import type { ListFlags } from '../terminal.ts';

export async function listCommand(flags: ListFlags, context: CommandContext): Promise<void> {
  const personas = await allPersonas(context);
  const rows = personas.map(({ id, pool, kind, name }) => [id, pool, kind, name]);
  await context.terminal.printListing(flags, { personas }, table([['id', 'pool', 'kind', 'principles of'], ...rows]));
}

export async function showCommand(id: string, flags: ListFlags, context: CommandContext): Promise<void> {
  const persona = await findPersona(id, context);
  const principles = persona.principles.map(
    (one) => `${one.id}\n  ${one.text}\n  ${one.source.title}\n  ${one.source.url}\n`,
  );
  const heading = `${persona.name} (${persona.kind}, ${persona.pool} pool): ${persona.topics.join(', ')}\nThese are paraphrases, and imply no endorsement.\n`;
  await context.terminal.printListing(flags, persona, [heading, ...principles].join('\n'));
}

/** Edits the user's file as a YAML document, so that its comments stay. */
export async function moveCommand(id: string, pool: keyof Pools, context: CommandContext): Promise<void> {
  await findPersona(id, context);
  const { file, text, promoted, demoted } = await readPersonaFile(context);
  const document = parseDocument(text.replace(/\r\n?/g, '\n'), { uniqueKeys: false });
  const updated = (ids: string[], add: boolean) => [...ids.filter((other) => other !== id), ...(add ? [id] : [])];
  document.set('version', 1);
  document.set('promoted', updated(promoted, pool === 'fixed'));
  document.set('demoted', updated(demoted, pool === 'outside'));
  await writeUserFile(file, document.toString());
  await context.terminal.print(`${id} is in the ${pool} pool.\n`);
}

export async function auditCommand(flags: ListFlags, context: CommandContext): Promise<void> {
  const known = await allKnownFindings(context.env, (error) => context.terminal.say(`warning: ${messageOf(error)}`));
  const personas = auditPersonas(known, await readPools(context));
  const rows = personas.map(({ id, pool, fixed, dismissed, open, suggestion }) =>
    [id, pool, fixed, dismissed, open, suggestion ?? ''].map(String),
  );
  const text =
    rows.length > 0
      ? table([['id', 'pool', 'fixed', 'dismissed', 'open', 'suggestion'], ...rows])
      : 'No persona has raised a finding yet. Use `run --panel personas`.\n';
  await context.terminal.printListing(flags, { personas }, text);
}

async function allPersonas(context: Context) {
  const pools = await readPools(context);
  return (['fixed', 'outside'] as const).flatMap((pool) => pools[pool].map((persona) => ({ ...persona, pool })));
}

async function findPersona(id: string, context: Context) {
  const personas = await allPersonas(context);
  const persona = personas.find((one) => one.id === id);
  if (persona) return persona;
  throw unknownName(
    'persona',
    id,
    personas.map((one) => one.id),
  );
}
