// codex's permission profile, and the probe that finds the files of its own that the profile has to let it read.

import { existsSync, realpathSync } from 'node:fs';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Launch, Output } from './backend.ts';

export const PROFILE = 'adversarial_review';

export const settings = (assignments: string[]) => assignments.flatMap((assignment) => ['-c', assignment]);

/** With this a probe does not load the stored login, and so cannot refresh it. */
export const WITHOUT_LOGIN = settings(['cli_auth_credentials_store="ephemeral"']);

export function profile({ executable, access }: Launch, ownFiles: string[] = []): string[] {
  const readable = new Set([executable, ...ownFiles].map(installationOf));
  const rules = [
    [':minimal', 'read'],
    [':workspace_roots', access === 'edit' ? 'write' : 'read'],
    ...Array.from(readable, (path) => [path, 'read']),
  ];
  const table = rules.map((rule) => rule.map((text) => JSON.stringify(text)).join('=')).join(',');
  return settings([`default_permissions="${PROFILE}"`, `permissions.${PROFILE}.filesystem={${table}}`]);
}

/** The package that holds this file of codex's. Without one it is the file alone, because its folder may be any. */
function installationOf(file: string): string {
  const real = realpathSync(file);
  // npm keeps the native binary in a sibling package.
  const scope = /^.*?\/@openai(?=\/)/.exec(real)?.[0];
  const root = [dirname(real), dirname(dirname(real))].find((folder) => existsSync(join(folder, 'codex-package.json')));
  return scope ?? root ?? real;
}

/**
 * When the sandbox cannot start, every command of a review fails and codex still exits 0. The `codex` on PATH may be a
 * version manager's shim, so codex itself has to say where its binary and its `rg` are.
 */
export async function probeSandbox(launch: Launch, run: (args: string[]) => Promise<Output>) {
  const command = ['/bin/sh', '-c', 'ls "$1" >/dev/null && echo "$PATH"', 'sh', join(launch.cwd, 'checkout')];
  const start = (ownFiles: string[]) =>
    run(['sandbox', '-P', PROFILE, ...profile(launch, ownFiles), ...WITHOUT_LOGIN, '--', ...command]);

  const first = await start([]);
  const binary = /execvp (\/.*): No such file/.exec(first.stderr)?.slice(1).filter(existsSync) ?? [];
  const { exit, stdout, stderr } = binary.length > 0 ? await start(binary) : first;
  const inherited = launch.env.PATH?.split(delimiter) ?? [];
  const bundledRg = stdout
    .trim()
    .split(delimiter)
    .filter((folder) => /^(codex-)?path$/.test(basename(folder)) && !inherited.includes(folder))
    .map((folder) => join(folder, 'rg'))
    .filter(existsSync);
  return { confined: exit === 0, ownFiles: [...binary, ...bundledRg], error: stderr.trim().split('\n').at(-1) ?? '' };
}
