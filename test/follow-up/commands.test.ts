// `findings show`, `ask`, `apply` and `triage`, through the CLI.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { reply, type TestBox } from '../support/box.ts';
import { isReview } from '../support/fix.ts';
import { AFTER, BUG, block, TOKEN, test } from '../support/fixtures.ts';
import { startGitHub } from '../support/github.ts';

const SUGGESTED = { ...BUG, suggestion: 'return user' };

/** Returns the ids of the findings. Each later call is answered with the text of users.py that it can see. */
async function review(box: TestBox, findings: object[], args: string[] = [], input?: string) {
  box.reviewers(['codex', 'grok'], (call) => {
    if (isReview(call)) return reply(findings);
    const seen = readFileSync(join(call.cwd, 'checkout/users.py'), 'utf8');
    return { text: JSON.stringify({ answer: `\u001b[2J${seen}` }) };
  });
  return (await box.report(['run', '--reviewers', 'codex', ...args], { input })).findings.map(({ id }) => id);
}

test('show prints one finding whole, and apply makes its edit and nothing else', async ({ buggy }) => {
  const other = { ...BUG, evidence: 'The second account.' };
  buggy.reviewers(['codex', 'grok'], ({ cli }) => reply([cli === 'codex' ? SUGGESTED : other]));
  const { run_id, findings } = await buggy.run();
  const { id = '' } = findings[0] ?? {};
  const { stdout } = await buggy.cli(['findings', 'show', id.slice(0, 5)]);
  for (const text of [BUG.evidence, other.evidence, '+     return user\n', `${run_id}  open`, `findings apply ${id}`])
    expect(stdout).toContain(text);
  expect((await buggy.cli(['show', id])).stdout).toBe(stdout);
  expect(await buggy.refusal(['show', id, '--fail-on', 'high'])).toContain('is a finding');
  expect(await buggy.refusal(['findings', 'show', 'ffff'])).toContain('no saved or tracked finding');

  const preview = await buggy.cli(['findings', 'apply', id, '--dry-run']);
  expect(preview.stdout).toMatch(/^--- a\/users.py\n[^]*\n- {4}return user or default\n\+ {4}return user$/);
  expect(buggy.git('status', '--short')).toBe('');
  expect((await buggy.cli(['findings', 'apply', id])).stdout).toBe(preview.stdout);
  expect([buggy.git('status', '--short'), buggy.calls.length]).toEqual([' M users.py', 2]);
  expect(await buggy.refusal(['findings', 'apply', id])).toContain('has changed');
  expect(await buggy.refusal(['findings', 'apply', id], { cwd: buggy.home })).toContain('another repository');
});

test('ask shows the reviewed code, masked, and the earlier questions, and changes no verdict', async ({ buggy }) => {
  buggy.commit({ 'users.py': `${AFTER}KEY = "${TOKEN}"\n` });
  const [id = ''] = await review(buggy, [BUG]);
  buggy.commit({ 'users.py': 'rewritten = 1\n' });
  const { stdout } = await buggy.cli(['findings', 'ask', id, `Is ${TOKEN} safe?`]);
  expect(stdout).toMatch(/codex answers[^]*or default[^]*\[secret\s+masked\]/);
  expect(stdout).not.toContain('\u001b');

  await buggy.cli(['findings', 'ask', id, 'Are you sure?', '--reviewer', 'grok']);
  const { cli, brief = '' } = buggy.calls.at(-1) ?? {};
  expect([cli, block(brief, 'QUESTION')]).toEqual(['grok', 'Are you sure?']);
  expect(block(brief, 'EARLIER QUESTIONS')).toContain('Is [secret masked] safe?');
  expect(JSON.parse((await buggy.cli(['findings', 'show', id, '--format', 'json'])).stdout)).toMatchObject({
    status: 'open',
    questions: [{ reviewer: 'codex' }, { reviewer: 'grok' }],
  });
  expect((await buggy.cli(['show', '--log', 'grok'])).stdout).toContain('Are you sure?');

  expect(await buggy.refusal(['findings', 'ask', id, 'x'.repeat(2001)])).toContain('limit is 2,000');
  expect(await buggy.refusal(['findings', 'ask', id, 'Why?', '--reviewer', 'claude'])).toContain('not on PATH');
  buggy.git('reset', '-q', '--hard', 'main');
  buggy.git('reflog', 'expire', '--expire=now', '--all');
  buggy.git('prune');
  expect(await buggy.refusal(['findings', 'ask', id, 'Why?'])).toMatch(/is gone, because .* no longer has commit/);
  expect(buggy.calls).toHaveLength(3);
});

test('ask finds the code of uncommitted work and of a patch, for as long as it is there', async ({ buggy }) => {
  const ask = async (id = '') => (await buggy.cli(['findings', 'ask', id, 'Why?'])).stdout;
  buggy.write({ 'users.py': `${AFTER}extra = 1\n` });
  const [id = ''] = await review(buggy, [BUG], ['--target', 'worktree']);
  expect(await ask(id)).toContain('extra = 1');
  const patch = `${buggy.git('diff')}\n`;
  buggy.git('checkout', '.');
  expect(await buggy.refusal(['findings', 'ask', id, 'Why?'])).toContain('the uncommitted work has changed');

  const [ofPatch] = await review(buggy, [{ ...BUG, claim: 'Another' }], ['--target', 'diff:-'], patch);
  expect(await ask(ofPatch)).toContain('extra = 1');
});

test('ask fetches the commit of a pull request that was reviewed, and not its newest', async ({ buggy }) => {
  const github = await startGitHub(buggy);
  const [id = ''] = await review(buggy, [BUG], ['--target', 'pr:7']);
  await github.push({ 'users.py': 'rewritten = 1\n' });
  expect((await buggy.cli(['findings', 'ask', id, 'Why?'])).stdout).toContain('or default');
});

test('triage goes from the most severe finding down, and Ctrl-C keeps what was decided', async ({ buggy }) => {
  const lesser = (severity: string, line: number, claim: string) => ({ severity, file: 'users.py', line, claim });
  const findings = [lesser('low', 1, 'A builtin is hidden'), SUGGESTED, lesser('medium', 2, 'It may block')];
  await review(buggy, findings, ['--target', 'worktree']);
  expect(await buggy.refusal(['findings', 'triage'])).toContain('needs a terminal');

  buggy.executable('editor', `echo "$@" > ${buggy.home}/edited`);
  const keys = ['a', 'e', 'k', 'Why?', 'd', '', 'd', 'It is cached', '\u0003'];
  const { exitCode, stdout } = await buggy.cli(['findings', 'triage'], { keys, env: { EDITOR: 'editor -w' } });
  expect([exitCode, stdout]).toEqual([130, expect.stringMatching(/high: [^]*medium: [^]*or default[^]*low: /)]);
  expect(stdout).toContain('1 suggestion applied, 1 dismissed, 1 left.');
  expect(buggy.contents(buggy.home).edited).toBe(`-w +2 ${buggy.repo}/users.py\n`);
  expect(buggy.contents()['users.py']).not.toContain('or default');
  expect((await buggy.cli(['findings', 'list', '--format', 'json'])).stdout).toContain('It is cached');
});
