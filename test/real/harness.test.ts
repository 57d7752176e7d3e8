import { appendFileSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { CLI, FIVE, reply } from '../support/box.ts';
import { BUG, test } from '../support/fixtures.ts';
import { connectToScriptedModels, REAL_PATH } from './support.ts';

const ASK: Record<string, string[]> = {
  codex: ['exec', 'hello'],
  copilot: ['-p', 'hello'],
  gemini: ['-p', 'hello'],
  grok: ['-p', 'hello'],
  claude: ['-p', 'hello'],
};

test.for(FIVE)(
  '%s finds the installed skill, and starts the server as registered, with the variables that reviewers need',
  async (cli, { buggy }) => {
    const { env: connected, requests, home } = await connectToScriptedModels([cli], () => ({ answer: {} }));
    // It stands in for our server, and records the variables that it is started with.
    const dump = join(buggy.root, 'variables');
    buggy.executable('adversarial-review', `export -p > '${dump}'`);
    const needed = { XAI_API_KEY: 'dummy-key', AWS_PROFILE: 'dummy-profile', GH_TOKEN: 'dummy-token' };
    const env = { ...connected, ...needed, GEMINI_CLI_TRUST_WORKSPACE: 'true', PATH: `${REAL_PATH}:${buggy.bin}` };
    const { stdout } = await buggy.spawn(['install', '--harness', cli], { env });
    const [register = '', configLine] = Array.from(stdout.matchAll(/^ {2}(.*)/gm), ([, line]) => line);
    expect(await buggy.exec('sh', ['-c', register], { env })).toMatchObject({ exitCode: 0 });
    if (configLine) appendFileSync(join(home, '.codex/config.toml'), `${configLine}\n`);
    expect(Object.values(buggy.contents(home)).join()).not.toContain('dummy-key');

    const { stderr } = await buggy.exec(cli, ASK[cli] ?? [], { env });
    // codex lists a skill by its path alone.
    expect(
      requests.get(cli)?.some(({ body }) => /read-only second opinion|adversarial-review\/SKILL\.md/.test(body)),
      stderr,
    ).toBe(true);
    for (const value of Object.values(needed)) expect(readFileSync(dump, 'utf8')).toContain(value);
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
