// Finds the user's compilers and interpreters that are installed outside the system's folders, as a version manager's
// are, and names the parts of each that the sandbox has to mount.

import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { splitArgs } from '../../platform/args.ts';
import type { Context } from '../../platform/context.ts';
import { deadline } from '../../platform/deadline.ts';
import { type Env, homeFolder } from '../../platform/env.ts';
import { followLinks, isInside } from '../../platform/files.ts';
import { findProgram } from '../../platform/find-program.ts';
import { runProcess } from '../../platform/process.ts';
import { isSystemPath } from './command-line.ts';

export type Toolchain = {
  /** What is mounted. */
  paths: string[];
  /** The folders that go on PATH. */
  programs: string[];
  env: Env;
  /** The links that lead to it, and that the sandbox therefore needs too. */
  links?: string[];
};

type Declaration = {
  program: string;
  /** Makes it print where it really is, because what is on PATH may be a version manager's script. */
  locate?: string[];
  /** The executable, if `locate` prints the folder of the installation. */
  executable?: string;
  /** What it needs from that folder, besides `USUAL_PARTS`. */
  parts?: string[];
  /** What it needs elsewhere, such as the packages that it has downloaded, and the variables that make it use that. */
  alsoNeeds?: (env: Env) => Pick<Toolchain, 'paths' | 'env'>;
};

const DECLARATIONS: Declaration[] = [
  { program: 'node', locate: ['-p', 'process.execPath'] },
  { program: 'python3', locate: ['-I', '-S', '-c', 'import sys; print(sys.executable)'] },
  { program: 'ruby', locate: ['-e', 'puts RbConfig.ruby'] },
  {
    program: 'java',
    parts: ['conf', 'release'],
    alsoNeeds() {
      // Debian's Java links to its settings in /etc.
      const settings = readdirSync('/etc').filter((name) => /^java-\d+-openjdk$/.test(name));
      return { paths: settings.map((name) => join('/etc', name)), env: {} };
    },
  },
  { program: 'bun' },
  { program: 'deno' },
  {
    program: 'rustc',
    locate: ['--print', 'sysroot'],
    executable: 'bin/rustc',
    alsoNeeds(env) {
      // The rest of this folder holds the user's login to the registry.
      const home = env.CARGO_HOME ?? join(homeFolder(env), '.cargo');
      return { paths: [join(home, 'registry')], env: { CARGO_HOME: home, CARGO_NET_OFFLINE: 'true' } };
    },
  },
  {
    program: 'go',
    locate: ['env', 'GOROOT'],
    executable: 'bin/go',
    parts: ['src', 'pkg', 'go.env', 'VERSION'],
    alsoNeeds(env) {
      const cache = env.GOMODCACHE ?? join(env.GOPATH?.split(':')[0] ?? join(homeFolder(env), 'go'), 'pkg/mod');
      return { paths: [cache], env: { GOMODCACHE: cache, GOPROXY: 'off', GOTOOLCHAIN: 'local' } };
    },
  },
];

// The rest of an installation is left out, because its `etc` may hold a registry's token.
const USUAL_PARTS = splitArgs('bin lib lib64 libexec include');

const LOCATE_MS = 10_000;

/** The programs are asked in `/`, where no file of the change can tell a version manager what to run. */
export async function findToolchains({ env, log, signal }: Context): Promise<Toolchain[]> {
  const found = DECLARATIONS.map(async ({ program, locate, executable = '', parts, alsoNeeds }) => {
    const onPath = findProgram(program, env);
    if (!onPath) return [];
    const options = { cwd: '/', env, log, signal: deadline(LOCATE_MS, signal) };
    const location = locate ? (await runProcess(onPath, locate, options)).stdout.toString().trim() : onPath;
    if (!isAbsolute(location)) return [];
    const installed = toolchainOf(join(location, executable), env, parts);
    const { paths = [], env: variables = {} } = alsoNeeds?.(env) ?? {};
    return { ...installed, paths: [...installed.paths, ...paths.filter((path) => existsSync(path))], env: variables };
  });
  return (await Promise.all(found)).flat();
}

/** What an executable needs of the folder that it is installed in. */
function toolchainOf(program: string, env: Env, parts: string[] = []): Toolchain {
  const { target } = followLinks(program);
  const [programs, folder] = [dirname(target), dirname(dirname(target))];
  if (!existsSync(target)) return { paths: [], programs: [], env: {} };
  if (isSystemPath(target)) return { paths: [], programs: programs === '/usr/bin' ? [] : [programs], env: {} };
  // The home, and a folder such as ~/.local, hold much else, so only the executable is taken from them.
  const home = followLinks(homeFolder(env)).target;
  const isShared = basename(programs) !== 'bin' || isInside(folder, home) || folder === join(home, '.local');
  const paths = isShared ? [target] : [...USUAL_PARTS, ...parts].map((part) => join(folder, part));
  return { paths: paths.filter((path) => existsSync(path)), programs: [programs], env: {} };
}

/**
 * The Python that a virtual environment's `python` links to. That link is in the checkout, so it is believed only if it
 * leads to an installation that has Python's standard library.
 */
export function interpreterOf(programs: string, env: Env): Toolchain[] {
  const { links, target } = followLinks(join(programs, 'python'));
  const library = join(target, '../../../lib');
  const versions = links.length > 0 && existsSync(`${library}/`) ? readdirSync(library) : [];
  const isPython = versions.some((name) => existsSync(join(library, name, 'os.py')));
  return isPython && /^(python|pypy)[\d.t]*$/.test(basename(target)) ? [{ ...toolchainOf(target, env), links }] : [];
}
