// Runs the CLI's `main` in the test's own process, which saves starting Node and loading the libraries for each command.
// Git and the reviewers are still real child processes.
import { PassThrough } from 'node:stream';
import { main } from '../../src/cli/main.ts';
import type { Host } from '../../src/cli/terminal.ts';
import type { Env } from '../../src/platform/env.ts';

export type CommandResult = { exitCode: number; stdout: string; stderr: string };

/** With `keys`, all three streams are terminals. Each time that a prompt is shown, the next line of `keys` is typed. */
export type InProcessOptions = { cwd: string; env: Env; input?: string; keys?: string[] };

const TEST_FOLDER = process.cwd();
let running = 0;

export async function runInProcess(
  args: string[],
  { cwd, env, input = '', keys }: InProcessOptions,
): Promise<CommandResult> {
  const terminal = keys && { isTTY: true, columns: 100, rows: 40, hasColors: () => false };
  const stream = () => Object.assign(new PassThrough(), terminal);
  const host = { env, stdin: stream(), stdout: stream(), stderr: stream() };
  const printed = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr'] as const)
    host[name].setEncoding('utf8').on('data', (text) => (printed[name] += text));
  const type = () => host.stdin.write(`${keys?.shift() ?? ''}\n`);
  if (keys) {
    host.stderr.on('data', (text: string) => text.endsWith(': ') && type());
    // A pipe that closes does not end the real stdout either.
    Object.assign(host.stdout, { end() {} });
    // The prompts of `findings triage` redraw themselves, and each one starts by putting the terminal in raw mode.
    Object.assign(host.stdin, { setRawMode: (isRaw: boolean) => isRaw && setTimeout(type, 20) });
  } else host.stdin.end(input);

  // Commands that overlap share one working directory, so they must be given the same one.
  process.chdir(cwd);
  running++;
  try {
    const exitCode = await main(args, host as unknown as Host, new AbortController().signal);
    await new Promise(setImmediate);
    return { exitCode, stdout: printed.stdout.replace(/\n$/, ''), stderr: printed.stderr.replace(/\n$/, '') };
  } finally {
    if (--running === 0) process.chdir(TEST_FOLDER);
  }
}
