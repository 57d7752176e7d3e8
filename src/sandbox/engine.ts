// What the two kinds of sandbox, bubblewrap and a container, have in common.

import type { Context } from '../platform/context.ts';
import type { Command, SandboxResult } from './launch.ts';
import type { Limits } from './limits.ts';

/** The code for one command. `checkout` is the work tree whose installed dependencies go with it, if there is one. */
export type Copy = { files: string[]; archive: string; archiveBytes: number; checkout?: string };

export type Engine = {
  /** For `doctor`, such as "bubblewrap 0.12.0". */
  name: string;
  /** Throws only if the context is aborted. */
  run(copy: Copy, command: Command): Promise<SandboxResult>;
  /** For the self-test: a pattern that the variables of the sandbox's first process match only if ours got in. */
  leakedVariable: string;
  /** What to do if the self-test gets out, and if it cannot run and prints `output`. */
  advice: { unsafe: string; broken(output: string): string };
};

/** `folder` is a private temp folder, and `userPaths` are the user's `sandbox.mounts`. */
export type EngineOptions = { folder: string; userPaths: string[]; limits: Limits; context: Context };

// Where the copy appears, unless it has to be at the path of the checkout.
export const DEFAULT_PATH = '/project';

const PAGE_BYTES = 4096;

/** The room that a copy needs, with what a command may write. Every file takes up whole pages. */
export const roomFor = ({ archiveBytes, files }: Copy, { diskBytes }: Limits) =>
  archiveBytes + files.length * PAGE_BYTES + diskBytes;
