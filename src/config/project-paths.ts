// Lists the paths at which a project's config file may be, including those that Apache Magpie uses.

import { existsSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { yamlSpellings } from './config-file.ts';

export const PROJECT_FILE = '.adversarial-review.yaml';

/** Magpie looks in other folders if a project has this file. */
export const MAGPIE_LOCK = '.apache-magpie.lock';

/** In order: Magpie's files, then ours. Each item lists the spellings of one file. */
export function projectConfigPaths(root: string, hasLock = existsSync(join(root, MAGPIE_LOCK))): string[][] {
  const [local, overrides] = [join(root, '.apache-magpie-local'), join(root, '.apache-magpie-overrides')];
  const common = commonDir(root);
  const mainCheckout = common && basename(common) === '.git' ? [join(dirname(common), '.apache-magpie-local')] : [];
  const vcs = common ?? (existsSync(join(root, '.svn/wc.db')) ? join(root, '.svn') : undefined);
  const folders = hasLock
    ? [local, ...mainCheckout, overrides]
    : [...(vcs ? [join(vcs, 'apache-magpie')] : []), local, overrides];
  return [...folders.map((folder) => [join(folder, 'adversarial-review.md')]), yamlSpellings(join(root, PROJECT_FILE))];
}

/** Found as Magpie finds it, without git: the project root need not be the repository under review. */
function commonDir(root: string): string | undefined {
  const dotGit = join(root, '.git');
  if (!existsSync(dotGit)) return undefined;
  if (statSync(dotGit).isDirectory()) return dotGit;
  const pointer = /^gitdir:(.+)/.exec(readFileSync(dotGit, 'utf8'))?.[1]?.trim();
  const gitDir = pointer && resolve(root, pointer);
  if (!gitDir || !existsSync(gitDir)) return undefined;
  const link = join(gitDir, 'commondir');
  return existsSync(link) ? resolve(gitDir, readFileSync(link, 'utf8').trim()) : gitDir;
}
