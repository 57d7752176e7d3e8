// The `init` command: writes a commented config file that lists the CLIs that are installed.

import { lstatSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Detection } from '../../../schemas/detection.ts';
import { userConfigPath, yamlSpellings } from '../../config/config-file.ts';
import { PROJECT_FILE, projectConfigPaths } from '../../config/project-paths.ts';
import { findRepository } from '../../git/repository.ts';
import { UsageError } from '../../platform/errors.ts';
import { printableLine } from '../../platform/text.ts';
import { writeUserFile } from '../../platform/write-whole.ts';
import { detectBackends } from '../../reviewers/detect.ts';
import type { CommandContext } from '../command.ts';

export async function initCommand(
  { projectRoot, user }: { projectRoot?: string; user?: boolean },
  context: CommandContext,
): Promise<void> {
  const root = resolve(projectRoot ?? (await findRepository('.', context))?.root ?? '.');
  const file = user ? userConfigPath(context.env) : join(root, PROJECT_FILE);
  const existing = (user ? yamlSpellings(file) : projectConfigPaths(root).flat()).find((path) =>
    lstatSync(path, { throwIfNoEntry: false }),
  );
  if (existing) throw new UsageError(`${existing} already exists, and was left as it is; edit it instead`);
  const content = configFor(await detectBackends(undefined, context));
  await writeUserFile(file, content);
  await context.terminal.print(`Wrote ${file}\n`);
}

function configFor({ backends }: Detection): string {
  const usable = backends
    .filter(({ available, caveat, logged_in }) => available && !caveat && logged_in !== false)
    .map(({ name }) => name);
  const found = backends.map(({ name, available, version, logged_in, install, reason, caveat }) => {
    const remarks = available ? [version, logged_in === false && 'not logged in', caveat] : [reason, install];
    return `#   ${name}: ${printableLine(remarks.filter(Boolean).join('; '))}`;
  });
  return `# Settings for adversarial-review. Flags outrank them.
version: 1

# Who reviews. Without this list, every installed CLI does. The CLI that calls the tool is skipped.
${found.join('\n')}
${usable.length > 0 ? `reviewers: [${usable.join(', ')}]` : '# reviewers: [codex, claude]'}

# models:
#   claude: opus

# Ask each reviewer again, for what everyone missed. It finds more, for twice the calls.
# deep: true

# Have another vendor try to refute each finding.
# verify: true

# timeout_minutes: 8
# exclude: ["fixtures/**"]
`;
}
