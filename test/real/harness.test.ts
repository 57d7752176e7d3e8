import { expect } from 'vitest';
import { BUG, test } from '../support/fixtures.ts';
import { CLI, FIVE, reply } from '../support/sandbox.ts';
import { connectToScriptedModels } from './support.ts';

const ASK: Record<string, string[]> = {
  codex: ['exec', 'hello'],
  copilot: ['-p', 'hello'],
  gemini: ['--skip-trust', '-p', 'hello'],
  grok: ['-p', 'hello'],
  claude: ['-p', 'hello'],
};

test.for(FIVE)(
  '%s finds the installed skill, and accepts the line that registers the server',
  async (cli, { buggy }) => {
    const { env, requests } = await connectToScriptedModels([cli], () => ({ answer: {} }));
    const register =
      (await buggy.spawn(['install', '--harness', cli], { env })).stdout.split('\n').at(-1)?.trim().split(' ') ?? [];
    const { stderr } = await buggy.exec(cli, ASK[cli] ?? [], { env });
    // codex lists a skill by its path alone.
    expect(
      requests.get(cli)?.some(({ body }) => /read-only second opinion|adversarial-review\/SKILL\.md/.test(body)),
      stderr,
    ).toBe(true);
    expect(await buggy.exec(cli, register.slice(1), { env })).toMatchObject({ exitCode: 0 });
  },
);

test('claude gets a review over MCP, and is itself skipped', async ({ buggy }) => {
  let turns = 0;
  const { env, requests } = await connectToScriptedModels(['claude'], () =>
    turns++ === 0 ? { call: ['mcp__ar__review', { reviewers: ['codex', 'claude'] }] } : { answer: {} },
  );
  buggy.reviewers(['codex'], () => reply([BUG]));
  const config = JSON.stringify({
    mcpServers: { ar: { command: process.execPath, args: [CLI, 'mcp'], env: { PATH: buggy.bin, CLAUDECODE: '' } } },
  });
  await buggy.exec('claude', ['-p', 'review', '--mcp-config', config, '--allowedTools', 'mcp__ar'], { env });
  const result = requests.get('claude')?.at(-1)?.body.replaceAll('\\"', '"');
  for (const text of ['"verdict":"request_changes"', '"self":"claude"', BUG.claim]) expect(result).toContain(text);
});
