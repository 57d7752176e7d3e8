// Measures how much time the sandbox adds to one command in a tree of 5,000 files, apart from making the copy.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { inSandbox } from '../sandbox/support.ts';
import { TestBox } from '../support/box.ts';
import { addSandbox, hasBubblewrap } from '../support/sandbox.ts';

const FILES = 5000;
const TARGET_MS = 300;

/** The times are medians. `addedMs` is `runMs` less `copyMs`, and is the one that has a target. */
export type SandboxFigures = { files: number; runMs: number; copyMs: number; addedMs: number; targetMs: number };

/** Returns undefined on a machine that has no working bubblewrap. */
export async function measureSandbox(repeats = 9): Promise<SandboxFigures | undefined> {
  if (!hasBubblewrap) return undefined;
  const box = addSandbox(new TestBox());
  try {
    const sources = Array.from({ length: FILES }, (_, n) => [
      `src/${n % 250}/${n}.js`,
      `export const n = ${n};\n`.repeat(50),
    ]);
    const commit = box.commit({ ...Object.fromEntries(sources), '.gitignore': 'node_modules\n' });
    box.write({ 'node_modules/a/index.js': '' });
    return await inSandbox(box, async (sh) => {
      const run = async () => {
        const { exit, output } = await sh('true', { commit, files: [{ path: 'test.js', content: '' }] });
        if (exit !== 0) throw new Error(`the command failed in the sandbox: ${output}`);
      };
      // The first run also finds the toolchains, which happens once in a review.
      await run();
      const times = { run: [] as number[], copy: [] as number[] };
      for (let count = 0; count < repeats; count++) {
        const started = performance.now();
        await run();
        times.run.push(performance.now() - started);
        times.copy.push(timeCopy(box, commit));
      }
      const [runMs, copyMs] = [median(times.run), median(times.copy)];
      return { files: FILES, runMs, copyMs, addedMs: runMs - copyMs, targetMs: TARGET_MS };
    });
  } finally {
    box.close();
  }
}

/** Makes the copy as the sandbox does, in memory and through an archive, but without a sandbox. */
function timeCopy(box: TestBox, commit: string): number {
  const [folder, archive] = [mkdtempSync('/dev/shm/ar-bench-'), join(box.temp, 'copy.tar')];
  try {
    const started = performance.now();
    box.git('archive', '-o', archive, commit);
    execFileSync('tar', ['-xf', archive, '--no-same-owner', '--no-same-permissions', '-C', folder]);
    return performance.now() - started;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const median = (numbers: number[]) => Math.round(numbers.toSorted((a, b) => a - b)[numbers.length >> 1] ?? 0);
