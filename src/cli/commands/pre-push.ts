// The `pre-push` command, which reviews the commits that a push sends, and `install --hook pre-push`, which has git run it.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { addAbortSignal } from 'node:stream';
import { findPushedRanges } from '../../git/pushed-ranges.ts';
import { findRepository, resolveRepoDir } from '../../git/repository.ts';
import { UsageError } from '../../platform/errors.ts';
import { findProgram } from '../../platform/find-program.ts';
import { MB, readText } from '../../platform/read-text.ts';
import { runTool } from '../../platform/run-tool.ts';
import { writeUserFile } from '../../platform/write-whole.ts';
import type { CommandContext } from '../command.ts';
import { refuseRepositoryLinks } from '../output-file.ts';
import { type RunFlags, runCommand } from './run.ts';

const HOOK_LINE = 'adversarial-review pre-push "$@"';
const HOOK = `#!/bin/sh\n# Reviews the commits that are being pushed. \`git push --no-verify\` skips it.\nexec ${HOOK_LINE}\n`;

/** Returns the exit code of the first review that stops the push. */
export async function prePushCommand(remote: string, flags: RunFlags, context: CommandContext): Promise<number> {
  const { terminal, signal } = context;
  const { stdin } = terminal.host;
  if (stdin.isTTY) throw new UsageError('git runs this command; set that up with `install --hook pre-push`');
  const updates = await readText(addAbortSignal(signal, stdin), 10 * MB, 'the list of pushed refs');
  const repository = await openRepository(flags.repoDir, context);
  for (const { ref, base, head } of await findPushedRanges(repository, remote, updates)) {
    terminal.say(`reviewing what is pushed to ${ref}`);
    const exitCode = await runCommand({ ...flags, target: `range:${base}..${head}`, format: 'text' }, context);
    if (!exitCode) continue;
    terminal.say('the push is stopped; `git push --no-verify` skips the review');
    return exitCode;
  }
  return 0;
}

export async function installHookCommand(context: CommandContext): Promise<void> {
  const { terminal } = context;
  const { root, env } = await openRepository(undefined, context);
  // Our git wrapper turns hooks off by setting core.hooksPath, so it cannot be asked for the user's.
  const { stdout } = await runTool('git', ['rev-parse', '--git-path', 'hooks/pre-push'], {
    ...context,
    env,
    cwd: root,
  });
  const file = await refuseRepositoryLinks(resolve(root, stdout.toString().trim()), context);
  if (!existsSync(file)) {
    await writeUserFile(file, HOOK, 0o755);
    await terminal.print(`Wrote ${file}\n`);
  } else if ((await readFile(file, 'utf8')) === HOOK) await terminal.print(`${file} is already installed.\n`);
  else {
    throw new UsageError(
      `${file} exists, and was left as it is; add this line to it, before anything that reads stdin: ${HOOK_LINE} || exit`,
    );
  }
  if (!findProgram('adversarial-review', env))
    terminal.say('warning: adversarial-review is not on PATH, so the hook will stop every push until it is');
}

async function openRepository(repoDir: string | undefined, context: CommandContext) {
  const repository = await findRepository(await resolveRepoDir(repoDir), context);
  if (!repository) throw new UsageError('this is not in a git work tree; run it in the repository that you push from');
  return repository;
}
