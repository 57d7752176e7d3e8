import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import type { Config } from '../../schemas/config.ts';
import { CONFIG_LIMIT, type ConfigFile, parseConfig } from '../config/config-file.ts';
import { projectFiles } from '../config/project-paths.ts';
import { UsageError } from '../platform/errors.ts';
import { decode, readText } from '../platform/read-text.ts';
import type { Change, Source } from './change.ts';
import { hasUncommittedWork } from './uncommitted.ts';

/** The project's config, from the user's checkout. A change does not get to configure its own review. */
export async function readProjectConfig(root: string, source: Source, change: Change): Promise<ConfigFile | undefined> {
  for (const file of projectFiles(existsSync(root) ? realpathSync(root) : root)) {
    const text = await trustedText(file, source, change);
    if (text === undefined) continue;
    const config = await parseConfig(text, file);
    const [forbidden] = userOnlyKeys(config);
    if (forbidden) {
      throw new UsageError(
        `${file}: a project cannot set ${forbidden}, which names a command or lifts a safeguard; move it to your own config`,
      );
    }
    return { file, config };
  }
  return undefined;
}

async function trustedText(file: string, source: Source, { base, files, before }: Change): Promise<string | undefined> {
  const { repository, repoDir, workspace, warnings } = source;
  const exists = existsSync(file);
  const onDisk = async () => (exists ? readText(file, CONFIG_LIMIT, file) : undefined);

  // The change may reach the file through a link on the way to it, its target, or another letter case.
  const names = [file, ...(exists ? [realpathSync(file)] : [])].map((path) =>
    relative(repository?.root ?? repoDir, path),
  );
  const reaches = (path: string) => names.some((name) => `${name}/`.toLowerCase().startsWith(`${path}/`.toLowerCase()));
  const touched = files.flatMap(({ path, oldPath }) => [path, oldPath]).filter(reaches);
  if (touched.length === 0 || (repository && (await hasUncommittedWork(repository, touched)))) return onDisk();

  warnings.push(`the change edits ${names[0]}, so the base's version of that config counts`);
  if (before || !base) return before?.(names.at(-1) ?? '');
  const input = `${base}:${names[0]}\n`;
  const { stdout } = await workspace.git.attempt(['cat-file', '--batch=%(objecttype)', '--follow-symlinks'], { input });
  return stdout.subarray(0, 5).toString() === 'blob\n' ? decode(stdout.subarray(5, -1)) : undefined;
}

const userOnlyKeys = ({ secrets, keep_env, fix, named = {} }: Config): string[] =>
  Object.entries({
    'secrets: allow': secrets === 'allow',
    keep_env,
    'fix.setup': fix?.setup !== undefined,
    'fix.test': fix?.test !== undefined,
    'fix.allow_same_vendor': fix?.allow_same_vendor,
    "a named reviewer's command": Object.values(named).some((reviewer) => 'command' in reviewer),
    "a named reviewer's vendor": Object.values(named).some((reviewer) => reviewer.vendor),
  }).flatMap(([key, set]) => (set ? [key] : []));
