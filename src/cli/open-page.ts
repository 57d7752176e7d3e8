// Writes a page to a private file, and opens it in the user's browser.

import { delimiter, dirname, isAbsolute, resolve } from 'node:path';
import { splitArgs } from '../platform/args.ts';
import type { Env } from '../platform/env.ts';
import { findProgram } from '../platform/find-program.ts';
import { startDetached } from '../platform/process.ts';
import { makePrivateFolder, writePrivate } from '../platform/stored-file.ts';
import type { CommandContext } from './command.ts';

export async function openPage(html: string, file: string, context: CommandContext): Promise<void> {
  const { env, terminal } = context;
  const path = resolve(file);
  await makePrivateFolder(dirname(path));
  await writePrivate(path, html);
  terminal.say(`the page is at ${path}`);

  const browsers = browserCommands(path, env);
  for (const { program, args } of browsers) {
    if (await startDetached(program, args, context)) return;
  }
  const failed = browsers.map(({ program }) => program).join(' and ');
  const cause = failed ? `${failed} could not open it` : 'no browser was found';
  terminal.say(`${cause}; open ${path} yourself, or set BROWSER to your browser's command`);
}

const OPENERS = process.platform === 'darwin' ? ['open'] : ['xdg-open', 'wslview'];

/** By convention, BROWSER is a list of commands to try, in which `%s` stands for the page. */
function browserCommands(path: string, env: Env): { program: string; args: string[] }[] {
  return (env.BROWSER?.trim() ? env.BROWSER.split(delimiter) : OPENERS).flatMap((command) => {
    // The path of a program may have spaces in it.
    const [name = '', ...args] = findProgram(command, env) ? [command] : splitArgs(command);
    const program = findProgram(name, env);
    // A relative path would let the change under review supply the program.
    if (!program || !isAbsolute(program)) return [];
    const withPage = args.some((arg) => arg.includes('%s')) ? args : [...args, '%s'];
    return { program, args: withPage.map((arg) => arg.split('%s').join(path)) };
  });
}
