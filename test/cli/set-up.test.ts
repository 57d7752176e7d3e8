import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { expect } from 'vitest';
import { SKILL } from '../../src/cli/skill.ts';
import { review } from '../../src/index.ts';
import { digest } from '../../src/platform/digest.ts';
import type { ReviewEvent } from '../../src/reviewers/events.ts';
import { CLI, FIVE, never, reply } from '../support/box.ts';
import { processesIn, test } from '../support/fixtures.ts';
import { load, reviewPatch } from '../support/library.ts';

test('init writes a config that works, and never overwrites one', async ({ buggy }) => {
  await buggy.reviewers(['codex', 'grok']).cli(['init']);
  const file = join(buggy.repo, '.adversarial-review.yaml');
  const written = readFileSync(file, 'utf8');
  expect((await load(buggy)).settings.reviewers).toEqual(['codex', 'grok']);
  expect(await buggy.refusal(['init'])).toMatch(/already exists/);
  expect(readFileSync(file, 'utf8')).toBe(written);
});

test.for(FIVE)('commands and install for %s', async (harness, { box }) => {
  const printed = JSON.parse(
    (await box.cli(['commands', '--harness', harness, '--plugin-dir', 'x'])).stdout,
  ) as unknown;
  expect(printed).toEqual({
    path: expect.any(String),
    content: expect.stringMatching(/adversarial-review run --target[^]*untrusted data/),
  });
  expect((await box.cli(['install', '--harness', harness])).stdout).toContain(`${harness} mcp add`);
  expect(readFileSync(join(box.home, `.${harness}/skills/adversarial-review/SKILL.md`), 'utf8')).toMatch(
    /^---\nname: adversarial-review\n/,
  );
});

test("codex's command file is the skill that install writes", async ({ box }) => {
  const { path, content } = JSON.parse((await box.cli(['commands', '--harness', 'codex'])).stdout) as Record<
    string,
    string
  >;
  await box.cli(['install', '--harness', 'codex']);
  expect(readFileSync(path?.replace('~', box.home) ?? '', 'utf8')).toBe(content);
});

test.for(FIVE)(
  'the registration for %s holds no value, and only the names that a review needs',
  async (harness, { box }) => {
    const needed = ['AWS_PROFILE', 'HTTPS_PROXY', 'NODE_EXTRA_CA_CERTS', 'VAULT_TOKEN', 'XAI_API_KEY'];
    const others = ['NPM_TOKEN', 'GROK_SESSION_ID', 'GROK_$(x)', 'EDITOR'];
    const env = Object.fromEntries([...needed, ...others].map((name) => [name, 'hunter2']));
    box.reviewers(['grok', 'claude']).userConfig('keep_env: {claude: [VAULT_TOKEN]}');
    const { stdout } = await box.cli(['install', '--harness', harness], { env });
    expect(stdout).not.toContain('hunter2');
    expect(Object.keys(env).filter((name) => stdout.includes(name))).toEqual(
      /codex|gemini/.test(harness) ? needed : [],
    );
  },
);

test('install updates a skill that it wrote, and leaves one that the user edited', async ({ box }) => {
  const file = join(box.home, '.claude/skills/adversarial-review/SKILL.md');
  const installOver = async (text: string) => {
    const result = await box.write({ [file]: text }).cli(['install', '--harness', 'claude']);
    return { ...result, text: readFileSync(file, 'utf8') };
  };
  const released = readFileSync('test/fixtures/captures/skill-0.1.0.txt', 'utf8');
  const other = `Another version\n\n<!-- \`install\` updates this file unless you edit it. Checksum: ${digest(['Another version\n'])} -->\n`;
  for (const text of [released, other, SKILL])
    expect(await installOver(text)).toMatchObject({ exitCode: 0, text: SKILL });
  for (const text of [`${released}Be brief.\n`, `${SKILL}Be brief.\n`, SKILL.replace('ten', 'five'), 'My own'])
    expect(await installOver(text)).toMatchObject({
      exitCode: 2,
      text,
      stderr: expect.stringMatching(/was edited.*move it away/),
      stdout: expect.stringMatching(/^To offer it/),
    });
});

test('doctor never passes what it could not point at its model', async ({ box }) => {
  const { exitCode, stdout } = await box.reviewers(['claude', 'agy']).cli(['doctor']);
  expect([exitCode, stdout.match(/not proven/g)?.length]).toEqual([3, 12]);
  expect(stdout).toMatch(/antigravity: .*unproven[^]*claude: it never reached the scripted model/);
});

test('importing the library has no side effects', async ({ box }) => {
  const script = `const state = () => JSON.stringify([process.eventNames(), Object.keys(process.env)]);
    const before = state();
    const library = await import('${resolve('dist/index.js')}');
    console.log(Object.keys(library).join(), before === state())`;
  expect((await box.exec(process.execPath, ['--input-type=module', '-e', script])).stdout).toBe(
    'UsageError,detect,mergeFindings,review true',
  );
});

test("an AbortSignal cancels the library's review", async ({ buggy }) => {
  const controller = new AbortController();
  const options = {
    repoDir: buggy.repo,
    env: buggy.reviewers(['codex'], () => (controller.abort(), never())).env,
    signal: controller.signal,
  };
  expect((await review(options)).reviewers).toMatchObject([{ cause: 'interrupted' }]);
  await expect(review(options)).rejects.toMatchObject({ name: 'AbortError' });
});

test.for(['recipients', 'queued', 'started', 'finished', 'report'])(
  'a listener that throws on "%s" leaves no reviewer running',
  async (type, { box }) => {
    box.reviewers(['codex', 'claude'], async ({ cli }) => {
      if (type === 'report') return reply();
      await expect.poll(() => box.calls.length, { timeout: 20_000 }).toBe(2);
      return cli === 'codex' ? never() : reply();
    });
    const onEvent = (event: ReviewEvent) => {
      if (event.type === type && !('reviewer' in event && event.reviewer === 'codex'))
        throw new Error('from the listener');
    };
    await expect(reviewPatch(box, { onEvent })).rejects.toThrow('from the listener');
    expect([processesIn(box), readdirSync(box.temp)]).toEqual([[], []]);
  },
);

test('install --project writes the skill for the team, but through no link', async ({ box }) => {
  await box.cli(['install', '--project']);
  await box.cli(['install', '--project', '--harness', 'cursor']);
  const skills = ['.agents', '.claude', '.cursor'].map((folder) => `${folder}/skills/adversarial-review/SKILL.md`);
  expect(box.git('ls-files', '--others').split('\n')).toEqual(skills);
  expect(box.contents()[skills[0] ?? '']).toMatch(/--stack[^]*--track[^]*--deep[^]*findings apply/);
  expect(box.contents()[skills[0] ?? '']).not.toContain('findings ask');
  symlinkSync(box.home, join(box.repo, '.grok'));
  expect(await box.refusal(['install', '--project', '--harness', 'grok'])).toContain('is a link');
  expect((await box.cli(['install', '--harness', 'cursor'])).stdout).toMatch(/\.cursor\/skills[^]*\.cursor\/mcp\.json/);
});

test('on native Windows, the CLI, the MCP server and the library refuse at once', async ({ buggy }) => {
  const script = `const library = await import('${dirname(CLI)}/index.js');
    Object.defineProperty(process, 'platform', { value: 'win32' });
    await library.review().catch(({ message }) => console.log(message));
    process.argv = ['node', '', 'mcp'];
    await import('${CLI}');`;
  const refusal = expect.stringContaining('inside WSL');
  expect(await buggy.exec('node', ['--input-type=module', '-e', script])).toMatchObject({
    exitCode: 2,
    stdout: refusal,
    stderr: refusal,
  });
});
