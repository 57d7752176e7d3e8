// Reads the project's config file. A change must not configure its own review, so if anything since the trusted commit
// touches that file, the trusted commit's version is used, however the working copy looks.

import { existsSync, realpathSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import type { Warning } from '../../schemas/warning.ts';
import {
  CONFIG_LIMIT,
  type ConfigFile,
  onlySpelling,
  parseProjectConfig,
  yamlSpellings,
} from '../config/config-file.ts';
import { MAGPIE_LOCK, PROJECT_FILE, projectConfigPaths } from '../config/project-paths.ts';
import { readFilesAt } from '../git/blobs.ts';
import { foldersAbove, followLinks, staysInTree } from '../platform/files.ts';
import { unique } from '../platform/lists.ts';
import type { Logger } from '../platform/log.ts';
import { decode, readText } from '../platform/read-text.ts';
import type { Sources } from './change.ts';
import type { Trust } from './trusted-commit.ts';

export async function readProjectConfig(
  projectRoot: string,
  trust: Trust,
  sources: Sources,
  log: Logger,
): Promise<{ configFile?: ConfigFile; warnings: Warning[] }> {
  const warnings: Warning[] = [];
  const root = existsSync(projectRoot) ? realpathSync(projectRoot) : projectRoot;
  const lock = await readTrustedVersion(join(root, MAGPIE_LOCK), trust, sources);
  for (const spellings of projectConfigPaths(root, lock.text !== undefined)) {
    const versions = await Promise.all(spellings.map((file) => readTrustedVersion(file, trust, sources)));
    for (const { touchedPath: path } of versions) if (path) warnings.push({ code: 'config_edited', path });
    const found = onlySpelling(versions.filter(({ text }) => text !== undefined));
    if (!found) continue;
    const { file, text = '', touchedPath } = found;
    log.line(`config: read ${file}${touchedPath ? `, as it is in ${trust.commit}` : ''}`);
    return { configFile: { file, config: await parseProjectConfig(text, file) }, warnings };
  }
  log.line(`config: ${projectRoot} has no project config`);
  return { warnings };
}

/** A config counts only at the top of the project. This finds those beside the reviewed files, or where the user is. */
export function ignoredConfigs(
  projectRoot: string,
  { repository, folder }: Sources,
  reviewedPaths: string[],
): Warning[] {
  const root = repository?.root ?? folder;
  const inTree = [...reviewedPaths, relative(root, join(folder, PROJECT_FILE))].filter(staysInTree);
  const paths = unique(inTree.flatMap(foldersAbove))
    .filter((one) => one !== '.' && resolve(root, one) !== resolve(projectRoot))
    .flatMap((one) => yamlSpellings(join(root, one, PROJECT_FILE)))
    .filter((file) => existsSync(file))
    .map((file) => relative(root, file));
  return paths.length > 0 ? [{ code: 'config_ignored', paths }] : [];
}

async function readTrustedVersion(
  file: string,
  { commit, touchedPaths, distrustsCheckout }: Trust,
  { repository, folder, scratch }: Sources,
): Promise<{ file: string; text: string | undefined; touchedPath?: string }> {
  const root = repository?.root ?? folder;
  // The change may reach the file through any link on the way to it, or in another letter case.
  const { links, target } = followLinks(file);
  const names = [file, ...links, target].map((path) => relative(root, path).toLowerCase());
  const isTouched = names.flatMap((name) => [name, ...foldersAbove(name)]).some((name) => touchedPaths.has(name));
  if (!isTouched && !(distrustsCheckout && staysInTree(relative(root, file)))) {
    return { file, text: existsSync(file) ? await readText(file, CONFIG_LIMIT, file) : undefined };
  }

  const touchedPath = relative(root, file);
  const bytes = commit ? (await readFilesAt(scratch.git, commit, [touchedPath])).get(touchedPath) : undefined;
  return { file, text: bytes && decode(bytes), touchedPath: isTouched ? touchedPath : undefined };
}
