// Opens a file at a line in the user's editor, and waits for it.

import { UsageError } from '../platform/errors.ts';
import { runOnTerminal } from '../platform/process.ts';
import type { CommandContext } from './command.ts';

/** `path` has to be absolute, so that no editor takes it for a flag. */
export async function openEditor(path: string, line: number, { env }: CommandContext): Promise<void> {
  const editor = env.VISUAL?.trim() || env.EDITOR?.trim() || 'vi';
  const isNamed = (names: string) => new RegExp(`(^|/)(${names})["']?( |$)`).test(editor);
  const args = isNamed('code|code-insiders|codium|cursor')
    ? ['--goto', `${path}:${line}`]
    : isNamed('subl|zed|hx')
      ? [`${path}:${line}`]
      : [`+${line}`, path];
  // As for git, the variable is a shell command, and may have flags of its own.
  if (!(await runOnTerminal('/bin/sh', ['-c', `${editor} "$@"`, editor, ...args], env)))
    throw new UsageError(`${editor} failed; set EDITOR to your editor's command`);
}
