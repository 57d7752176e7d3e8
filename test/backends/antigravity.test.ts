import { expect } from 'vitest';
import { mergeSettings } from '../../src/config/settings.ts';
import { readOutput } from '../../src/reviewers/call.ts';
import { reviewerNamed } from '../../src/reviewers/select.ts';
import { BUG, test } from '../support/fixtures.ts';
import { reviewPatch } from '../support/library.ts';

const stream = (permission_mode: string, result: object, ...steps: object[]) => ({
  stdout: [{ event: 'init', init: { permission_mode } }, ...steps, { event: 'result', result }]
    .map((event) => JSON.stringify(event))
    .join('\n'),
});
const SUCCESS = { status: 'SUCCESS', response: JSON.stringify({ findings: [BUG] }) };

test('it reviews only when named, and the report says that it is unproven', async ({ box }) => {
  expect((await reviewPatch(box.reviewers(['agy'], () => stream('request-review', SUCCESS)))).reviewers).toEqual([]);
  expect(await reviewPatch(box, { reviewers: ['antigravity'] })).toMatchObject({
    reviewers: [{ status: 'ok', findings: 1 }],
    warnings: [expect.stringMatching(/unproven/)],
  });
  expect(JSON.parse(box.calls[0]?.brief ?? '')).toMatchObject({
    event: 'user',
    message: { content: expect.stringContaining('find_user') },
  });
});

test.for([
  [stream('always-proceed', SUCCESS), /permission mode/],
  [stream('strict', SUCCESS, { event: 'step_update', step_update: { step_type: 'subagent' } }), /subagent/],
  [stream('strict', { status: 'ERROR', error: 'It broke' }), /It broke/],
] as const)('run %# is an error', async ([{ stdout }, reason]) => {
  const reviewer = reviewerNamed('antigravity', mergeSettings([], {}), {});
  const { failure } = await readOutput({ exit: 0, stdout, stderr: '' }, reviewer, Promise.resolve(null));
  expect(failure).toMatchObject({ status: 'error', reason: expect.stringMatching(reason) });
});
