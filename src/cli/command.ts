// What the code of every command is given, and the exit codes that it may return.
import type { Context } from '../platform/context.ts';
import { Terminal } from './terminal.ts';

export type CommandContext = Context & { signal: AbortSignal; terminal: Terminal };

/** Runs a command's code in a new context. The command returns its exit code, or nothing for 0. */
export type Execute = (verbose: boolean, command: (context: CommandContext) => Promise<number | void>) => Promise<void>;

export const EXIT = { failed: 1, usage: 2, unproven: 3, needsPerson: 4 };

/** Loads a command's module, and calls `use` with it in a new context. */
export type Load = <Module>(
  load: () => Promise<Module>,
  use: (module: Module, context: CommandContext) => Promise<number | void>,
) => Promise<void>;
