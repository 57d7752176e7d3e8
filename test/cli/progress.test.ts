import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { plainProgress } from '../../src/cli/progress.ts';

test('without a terminal, a silent reviewer causes a heartbeat until the review ends', async () => {
  const lines: string[] = [];
  const progress = plainProgress((line) => lines.push(line), 10);
  progress.onEvent({ type: 'started', reviewer: 'codex', seat: '' });
  await expect.poll(() => lines.length).toBeGreaterThan(2);
  progress.end();
  expect(lines.splice(0).join('\n')).toMatch(/^codex: started(\nstill working after \d+ s)+$/);
  await sleep(40);
  expect(lines).toEqual([]);
});
