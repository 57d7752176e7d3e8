import { beforeEach, expect } from 'vitest';
import { MB } from '../../src/platform/read-text.ts';
import { processesIn, test } from '../support/fixtures.ts';
import { addSandbox, needsSandbox, PODMAN } from '../support/sandbox.ts';
import { inSandbox } from './support.ts';

beforeEach(needsSandbox);

const limits = { memoryBytes: 200 * MB, processes: 40, diskBytes: 2 * MB, outputBytes: MB };

test('disk, processes, memory and output are bounded', async ({ box }) => {
  addSandbox(box).commit({ file: '' });
  await inSandbox(
    box,
    async (sh) => {
      for (const folder of ['.', '/tmp']) {
        const fill = await sh(`for n in 1 2 3 4; do dd if=/dev/zero of=${folder}/$n bs=1000000 count=1; done`);
        expect(fill.output).toContain('No space left');
      }
      expect((await sh('touch /x /dev/x /bin/x')).output.match(/Read-only|denied/g)).toHaveLength(3);

      const forks = await sh('for n in $(seq 60); do sleep 60 & done; echo all started');
      expect(forks.output).toMatch(/fork/i);
      expect(forks.output).not.toContain('all started');

      const hold = (megabytes: number) => `dd if=/dev/zero bs=${megabytes}M count=1 | sleep ${PODMAN ? 3 : 50}`;
      expect((await sh('dd if=/dev/zero of=/dev/null bs=300M count=1')).output).toMatch(
        /memory exhausted|out of memory/,
      );
      expect((await sh(`${hold(80)} & ${hold(80)} & ${hold(80)} & wait`)).ending).toBe('out_of_memory');

      expect(await sh('seq 400000')).toMatchObject({ ending: 'too_much_output', exit: null });
      expect((await sh('seq 20000')).output).toMatch(/^[\d\n]{5994}20000\n$/);
    },
    { limits },
  );
});

test('nothing outlives a run, whether it exits or runs out of time', async ({ box }) => {
  addSandbox(box).commit({ file: '' });
  const stray = `setsid sh -c 'trap "" TERM; touch up; sleep 100; : ${box.root}' & until [ -e up ]; do sleep 0.01; done`;
  await inSandbox(box, async (sh) => {
    expect(await sh(stray)).toMatchObject({ ending: 'exited', exit: 0 });
    expect(await sh(`${stray}; sleep 100`, { timeoutMs: PODMAN ? 3000 : 500 })).toMatchObject({
      ending: 'timed_out',
      exit: null,
    });
    await expect.poll(() => processesIn(box), { timeout: 20_000 }).toEqual([]);
  });
});
