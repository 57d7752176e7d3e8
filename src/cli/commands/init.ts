import { existsSync } from 'node:fs';
import { mkdir, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import type { Detection } from '../../../schemas/detection.ts';
import { userConfigPath } from '../../config/config-file.ts';
import { PROJECT_FILE, projectFiles } from '../../config/project-paths.ts';
import { findRepository } from '../../git/repository.ts';
import { UsageError } from '../../platform/errors.ts';
import { printableLine } from '../../platform/text.ts';
import { detect } from '../../reviewers/detect.ts';
import { print } from '../io.ts';

export async function init(
  { projectRoot, user }: { projectRoot?: string; user?: boolean },
  signal: AbortSignal,
): Promise<void> {
  const root = resolve(projectRoot ?? (await findRepository('.', process.env, signal))?.root ?? '.');
  const file = user ? userConfigPath(process.env) : join(root, PROJECT_FILE);
  const existing = (user ? [file] : projectFiles(root)).find((path) => existsSync(path));
  if (existing) throw new UsageError(`${existing} already exists, and was left as it is; edit it instead`);
  const content = configFor(await detect({ signal }));
  await mkdir(dirname(file), { recursive: true });
  await writeFile(file, content, { flag: 'wx' });
  await print(`Wrote ${file}\n`);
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

# plain, team, personas, or auto to choose by the change's risk.
# panel: plain

# Have another vendor try to refute each finding.
# verify: true

# timeout_minutes: 8
# exclude: ["fixtures/**"]
`;
}
