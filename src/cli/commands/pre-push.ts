// The `pre-push` command, which reviews the commits that a push sends.

import { addAbortSignal } from 'node:stream';
import { findPushedRanges } from '../../git/pushed-ranges.ts';
import { findRepository, type Repository, resolveRepoDir } from '../../git/repository.ts';
import type { Env } from '../../platform/env.ts';
import { UsageError } from '../../platform/errors.ts';
import { MB, readText } from '../../platform/read-text.ts';
import type { CommandContext } from '../command.ts';
import { type RunFlags, runCommand } from './run.ts';

const NO_REFS = `if a hook manager runs this command, have it pass on git's stdin, as lefthook's \`use_stdin: true\` does`;

/** Returns the exit code of the first review that stops the push. */
export async function prePushCommand(
  given: string | undefined,
  flags: RunFlags,
  context: CommandContext,
): Promise<number> {
  const { env, terminal, signal } = context;
  const { stdin } = terminal.host;
  const repository = await openRepository(flags.repoDir, context);
  const named = await updateFromPreCommit(repository, env);
  if (stdin.isTTY && !named)
    throw new UsageError(`git runs this command; set that up with \`install --hook pre-push\`, or ${NO_REFS}`);
  const updates = named ?? (await readText(addAbortSignal(signal, stdin), 10 * MB, 'the list of pushed refs'));
  // Git also names no ref when everything is up to date, so this cannot stop the push.
  if (!updates.trim()) terminal.say(`nothing was reviewed, because no pushed ref was given; ${NO_REFS}`);
  const remote = given ?? env.PRE_COMMIT_REMOTE_NAME ?? 'origin';
  for (const { ref, base, head } of await findPushedRanges(repository, remote, updates)) {
    terminal.say(`reviewing what is pushed to ${ref}`);
    const exitCode = await runCommand({ ...flags, target: `range:${base}..${head}`, format: 'text' }, context);
    if (!exitCode) continue;
    terminal.say('the push is stopped; `git push --no-verify` skips the review');
    return exitCode;
  }
  return 0;
}

/** pre-commit keeps git's stdin to itself, and names the first ref that is pushed in variables. */
async function updateFromPreCommit({ git }: Repository, env: Env): Promise<string | undefined> {
  const {
    PRE_COMMIT_TO_REF: to = env.PRE_COMMIT_LOCAL_BRANCH,
    PRE_COMMIT_FROM_REF: from,
    PRE_COMMIT_REMOTE_BRANCH: ref,
  } = env;
  const head = to && ref && (await git.maybe(['rev-parse', '--verify', '--quiet', '--end-of-options', to]));
  return head ? `${ref} ${head} ${ref} ${from ?? '0'.repeat(head.length)}` : undefined;
}

export async function openRepository(repoDir: string | undefined, context: CommandContext) {
  const repository = await findRepository(await resolveRepoDir(repoDir), context);
  if (!repository) throw new UsageError('this is not in a git work tree; run it in the repository that you push from');
  return repository;
}
