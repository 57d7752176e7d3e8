// When a forge's refusal is waited out, and what the user is told otherwise.
import { expect, test } from 'vitest';
import { type ApiRequest, createApi } from '../../../src/forge/api.ts';
import { SILENT_LOGGER } from '../../../src/platform/log.ts';

/** The forge refuses this many times, and then accepts. */
async function refusedWith(method: ApiRequest['method'], status: number, message: string, times = 1) {
  const waits: number[] = [];
  const send = async () => ({
    status: waits.length < times ? status : 200,
    headers: {},
    text: JSON.stringify({ message }),
  });
  const api = createApi(
    { send, loginHint: 'log in', pageSize: '' },
    { log: SILENT_LOGGER },
    async (ms) => void waits.push(ms),
  );
  const error = await api.send(method, 'path', 'do it').then(() => undefined, String);
  return { waits, error };
}

test('a secondary rate limit that names no time is waited out for a minute', async () => {
  expect(await refusedWith('POST', 403, 'You have exceeded a secondary rate limit.')).toEqual({
    waits: [60_000],
    error: undefined,
  });
});

test("a server's error is tried again three times, but never for a POST, which may have been carried out", async () => {
  expect(await refusedWith('GET', 502, 'Bad Gateway')).toEqual({ waits: [0], error: undefined });
  expect(await refusedWith('GET', 502, 'Bad Gateway', 4)).toEqual({
    waits: [0, 1000, 2000],
    error: expect.stringContaining('502'),
  });
  expect(await refusedWith('POST', 502, 'Bad Gateway')).toEqual({ waits: [], error: expect.stringContaining('502') });
});

test("a workflow's token is told which permission it lacks, and any other is told to log in", async () => {
  expect((await refusedWith('POST', 403, 'Resource not accessible by integration')).error).toMatch(
    /`pull-requests: write`$/,
  );
  expect((await refusedWith('POST', 403, 'Forbidden')).error).toMatch(/log in$/);
});
