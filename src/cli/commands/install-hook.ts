// `install --hook pre-push`: has git run a review before each push, beside whatever the hook does already.

import { lstat, readFile, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { ifMissing, UsageError } from '../../platform/errors.ts';
import { findProgram } from '../../platform/find-program.ts';
import { runTool } from '../../platform/run-tool.ts';
import { writeUserFile } from '../../platform/write-whole.ts';
import type { CommandContext } from '../command.ts';
import { EMPTY_HOOK, isShellScript, ORIGINAL, RUNS_ORIGINAL, withOurLines, withoutOurLines } from '../hook-script.ts';
import { refuseRepositoryLinks } from '../output-file.ts';
import { openRepository } from './pre-push.ts';

export async function installHookCommand({ remove }: { remove?: boolean }, context: CommandContext): Promise<void> {
  const { terminal } = context;
  const { root, env } = await openRepository(undefined, context);
  // Our git wrapper turns hooks off by setting core.hooksPath, so it cannot be asked for the user's.
  const { stdout } = await runTool('git', ['rev-parse', '--git-path', 'hooks'], { ...context, env, cwd: root });
  const file = join(await refuseRepositoryLinks(resolve(root, stdout.toString().trim()), context), 'pre-push');
  const stats = await lstat(file).catch(ifMissing);
  // In Latin-1, every byte of the user's hook comes back as it was.
  const text = stats?.isFile() ? await readFile(file, 'latin1') : '';
  const write = (hook: string) =>
    writeUserFile(file, Buffer.from(hook, 'latin1'), stats?.isFile() ? stats.mode | 0o100 : 0o755);

  if (remove) {
    const rest = withoutOurLines(text);
    if (rest === text) return terminal.print(`${file} does not run adversarial-review, so nothing was changed.\n`);
    if (rest === RUNS_ORIGINAL) await rename(file + ORIGINAL, file).catch(() => rm(file));
    else await (rest === EMPTY_HOOK ? rm(file) : write(rest));
    return terminal.print(`Removed adversarial-review from ${file}\n`);
  }

  const manager = dirname(file).endsWith('.husky/_') ? 'husky' : /\blefthook\b|\bpre-commit\.com\b/.exec(text)?.[0];
  if (manager)
    throw new UsageError(
      `${manager.replace('.com', '')} writes ${file} again and would drop our lines, so it was left as it is; docs/agents.md says what to add to its config`,
    );
  const canJoin = isShellScript(text) && ((stats?.mode ?? 0) & 0o100) !== 0;
  if (stats && !canJoin) {
    if (await lstat(file + ORIGINAL).catch(ifMissing))
      throw new UsageError(`${file}${ORIGINAL} exists, so ${file} was left as it is; move one of them away`);
    await rename(file, file + ORIGINAL);
  }
  const hook = withOurLines(canJoin ? text : stats ? RUNS_ORIGINAL : EMPTY_HOOK);
  await write(hook).catch(async (error: unknown) => {
    if (stats && !canJoin) await rename(file + ORIGINAL, file);
    throw error;
  });
  const joined = `Added adversarial-review to ${file}${canJoin ? '' : `. Your hook is now pre-push${ORIGINAL}, and runs after the review if it is executable.`}`;
  await terminal.print(`${hook === text ? `${file} is already installed.` : stats ? joined : `Wrote ${file}`}\n`);
  if (!findProgram('adversarial-review', env))
    terminal.say('warning: adversarial-review is not on PATH, so the hook will stop every push until it is');
}
