// Lists the toolchains and test runners that the sandbox has for a commit, by asking inside the sandbox itself.

import { DEPENDENCY_FOLDERS } from './bubblewrap/dependencies.ts';
import type { Sandbox } from './sandbox.ts';

// The versions are asked in /tmp, so that no file of the change takes the place of a module.
const SCRIPT = `
echo "The repository is at $PWD, on Linux, with no .git folder."
for folder in ${DEPENDENCY_FOLDERS.map(({ name }) => name).join(' ')}; do [ ! -d $folder ] || echo "folder: $folder"; done
[ ! -d /node_modules ] || echo "folder: /node_modules"
cd /tmp
for program in node python3 ruby php perl java bun deno rustc cargo cc c++ make cmake bash git; do
  path=$(command -v $program) && echo "program: $path, $($program --version 2>&1 | grep -m 1 . | cut -c 1-80)"
done
path=$(command -v go) && echo "program: $path, $(go version)"
for runner in vitest jest mocha ava tap tsx tsc phpunit rspec; do
  path=$(command -v $runner) && echo "runner: $path"
done
python3 -c 'import importlib.util as u; u.find_spec("pytest") and print("runner: python3 -m pytest")' 2> /dev/null
true`;

export async function describeSandbox(sandbox: Sandbox, commit: string, timeoutMs: number): Promise<string> {
  return (await sandbox.run({ commit, argv: ['/bin/sh', '-c', SCRIPT], timeoutMs })).output;
}
