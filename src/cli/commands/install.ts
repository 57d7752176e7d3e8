// The `install` and `commands` commands, which give a coding agent the instructions for calling this tool.

import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { backendNamed, backends } from '../../../backends/index.ts';
import { readUserConfig } from '../../config/config-file.ts';
import { mergeSettings } from '../../config/settings.ts';
import { ifMissing } from '../../platform/errors.ts';
import { toJson } from '../../platform/terminal.ts';
import { printable } from '../../platform/text.ts';
import { unknownName } from '../../platform/validate.ts';
import { writeUserFile } from '../../platform/write-whole.ts';
import { neededVariables } from '../../reviewers/needed-variables.ts';
import { type CommandContext, EXIT } from '../command.ts';
import { commandContent, isUneditedSkill, SKILL } from '../skill.ts';

function harnessNamed(name: string) {
  const { harness } = backendNamed(name) ?? {};
  if (harness) return harness;
  throw unknownName(
    'harness',
    name,
    backends.filter((backend) => backend.harness).map((backend) => backend.name),
  );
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
  const { command, note } = harness.registerMcp(variables, env);
  const file = join(harness.skills(env), 'adversarial-review/SKILL.md');
  const existing = await readFile(file, 'utf8').catch(ifMissing);
  const edited = existing !== undefined && !isUneditedSkill(existing);
  if (edited)
    terminal.say(`${file} was edited, and is left as it is; to get the new skill, move it away and run this again`);
  else await writeUserFile(file, SKILL);
  const registration = `To offer it as an MCP server too, run:\n  ${command}\n${note ? `\n${note}\n` : ''}`;
  await terminal.print(printable(edited ? registration : `Wrote ${file}\n\n${registration}`));
  return edited ? EXIT.usage : 0;
}
