// Tells `doctor` whether the sandbox of `--prove` works on this machine, by opening it.

import { createScratchRepository } from '../git/scratch.ts';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { openSandbox } from '../sandbox/sandbox.ts';

/** `detail` names bubblewrap's version, or else the cause and the fix. */
export type SandboxDiagnosis = { available: boolean; detail: string };

export async function diagnoseSandbox(mounts: string[] | undefined, context: Context): Promise<SandboxDiagnosis> {
  try {
    const { version } = await openSandbox(await createScratchRepository(context), { mounts }, context);
    return { available: true, detail: `bubblewrap ${version} passed the self-test` };
  } catch (error) {
    if (error instanceof UsageError) return { available: false, detail: error.message };
    throw error;
  }
}

export const sandboxText = ({ available, detail }: SandboxDiagnosis) =>
  `--prove is ${available ? 'available' : 'not available'}: ${detail}\n`;
