// Reads the project's config file. A change must not configure its own review, so if it edits that file, the version
// from before the change is used.

import { existsSync, realpathSync } from 'node:fs';
import { relative } from 'node:path';
import type { Warning } from '../../schemas/warning.ts';
import { CONFIG_LIMIT, type ConfigFile, parseProjectConfig } from '../config/config-file.ts';
import { projectConfigPaths } from '../config/project-paths.ts';
import { hasUncommittedWork } from '../git/repository.ts';
import type { Logger } from '../platform/log.ts';
import { decode, readText } from '../platform/read-text.ts';
import type { ResolvedTarget, Sources } from './change.ts';

export async function readProjectConfig(
  projectRoot: string,
  target: ResolvedTarget,
  sources: Sources,
  log: Logger,
): Promise<{ configFile?: ConfigFile; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  for (const file of projectConfigPaths(existsSync(projectRoot) ? realpathSync(projectRoot) : projectRoot)) {
    const { text, editedPath } = await readTrustedVersion(file, target, sources);
    if (editedPath) warnings.push({ code: 'config_edited', path: editedPath });
    if (text === undefined) continue;
    log.line(`config: read ${file}${editedPath ? ', as it was before the change' : ''}`);
    return { configFile: { file, config: await parseProjectConfig(text, file) }, warnings };
  }
  log.line(`config: ${projectRoot} has no project config`);
  return { warnings };
}

async function readTrustedVersion(
  file: string,
  { base, files, readOldFile }: ResolvedTarget,
  { repository, folder, scratch }: Sources,
): Promise<{ text: string | undefined; editedPath?: string }> {
  const exists = existsSync(file);
  // The change may reach the file through a link on the way to it, through its target, or in another letter case.
  const names = [file, ...(exists ? [realpathSync(file)] : [])].map((path) =>
    relative(repository?.root ?? folder, path),
  );
  const reaches = (path: string) => names.some((name) => `${name}/`.toLowerCase().startsWith(`${path}/`.toLowerCase()));
  const touched = files.flatMap(({ path, oldPath }) => [path, oldPath]).filter(reaches);
  if (touched.length === 0 || (repository && (await hasUncommittedWork(repository, touched)))) {
    return { text: exists ? await readText(file, CONFIG_LIMIT, file) : undefined };
  }

  const [editedPath] = names;
  if (readOldFile || !base) return { text: readOldFile?.(names.at(-1) ?? ''), editedPath };
  const input = `${base}:${editedPath}\n`;
  const { stdout } = await scratch.git.raw(['cat-file', '--batch=%(objecttype)', '--follow-symlinks'], { input });
  return {
    text: stdout.subarray(0, 5).toString() === 'blob\n' ? decode(stdout.subarray(5, -1)) : undefined,
    editedPath,
  };
}
