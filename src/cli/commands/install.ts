// The `install` and `commands` commands, which give a coding agent the instructions for calling this tool.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { HARNESSES } from '../../../backends/harnesses.ts';
import { readUserConfig } from '../../config/config-file.ts';
import { mergeSettings } from '../../config/settings.ts';
import { findRepository } from '../../git/repository.ts';
import { ifMissing, UsageError } from '../../platform/errors.ts';
import { toJson } from '../../platform/terminal.ts';
import { printable } from '../../platform/text.ts';
import { unknownName } from '../../platform/validate.ts';
import { writeUserFile } from '../../platform/write-whole.ts';
import { neededVariables } from '../../reviewers/needed-variables.ts';
import { type CommandContext, EXIT } from '../command.ts';
import { refuseRepositoryLinks } from '../output-file.ts';
import { commandContent, isUneditedSkill, SKILL } from '../skill.ts';

function harnessNamed(name: string) {
  const harness = HARNESSES.get(name);
  if (harness) return harness;
  throw unknownName('harness', name, [...HARNESSES.keys()]);
}

export function commandsCommand({ harness }: { harness: string }, { terminal }: CommandContext): Promise<void> {
  const path = harnessNamed(harness).commandFile;
  return terminal.print(toJson({ path, content: commandContent(path) }));
}

export async function installCommand({ harness: name }: { harness: string }, context: CommandContext) {
  const { env, terminal } = context;
  const harness = harnessNamed(name);
  const userConfig = await readUserConfig(context);
  const variables = neededVariables(mergeSettings(userConfig ? [userConfig] : [], {}), env);
  const { command, note, step = 'run' } = harness.registerMcp(variables, env);
  const isWritten = await writeSkill(join(harness.skills(env), SKILL_FILE), context);
  const registration = `To offer it as an MCP server too, ${step}:\n  ${command}\n${note ? `\n${note}\n` : ''}`;
  await terminal.print(printable(`${isWritten ? '\n' : ''}${registration}`));
  return isWritten ? 0 : EXIT.usage;
}

/** Without a name, it writes to the folders of codex and claude. Each of the other agents reads one of those too. */
export async function installInProject(name: string | undefined, context: CommandContext) {
  const folders = (name === undefined ? ['codex', 'claude'] : [name]).map((one) => harnessNamed(one).projectSkills);
  const repository = await findRepository('.', context);
  if (!repository) throw new UsageError('--project needs a git work tree; run it in your repository');
  const written: boolean[] = [];
  for (const folder of folders)
    written.push(
      await writeSkill(await refuseRepositoryLinks(join(repository.root, folder, SKILL_FILE), context), context),
    );
  if (written.includes(true)) context.terminal.say('commit that, and have each colleague install adversarial-review');
  return written.includes(false) ? EXIT.usage : 0;
}

const SKILL_FILE = 'adversarial-review/SKILL.md';

/** Returns false if the user has edited the skill, which is then kept. */
async function writeSkill(file: string, { terminal }: CommandContext): Promise<boolean> {
  // Git may have checked a project's skill out with other line ends.
  const existing = (await readFile(file, 'utf8').catch(ifMissing))?.replaceAll('\r\n', '\n');
  if (existing !== undefined && !isUneditedSkill(existing)) {
    terminal.say(`${file} was edited, and is left as it is; to get the new skill, move it away and run this again`);
    return false;
  }
  await writeUserFile(file, SKILL);
  await terminal.print(printable(`Wrote ${file}\n`));
  return true;
}
