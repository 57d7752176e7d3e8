// The real pipeline on a planted bug, with scripted reviewers in place of the vendors' CLIs.
import { existsSync } from 'node:fs';
import { execa } from 'execa';
import { CLI, reply, TestBox } from './support/box.ts';
import { AFTER, BEFORE, BUG, BUG_TEST } from './support/planted-bug.ts';
import { addSandbox, hasBubblewrap } from './support/sandbox.ts';

const SCRIPT = {
  codex: reply([BUG]),
  claude: reply([
    { ...BUG, severity: 'medium', line: 1, claim: 'A missing user now yields the default, not UserNotFound' },
  ]),
  gemini: { exit: 41, stderr: 'Please set an Auth method.' },
};

const box = new TestBox().branch({ 'users.py': BEFORE }, { 'users.py': AFTER });
box.reviewers(Object.keys(SCRIPT), ({ cli, brief }) => {
  const id = /^<<<FINDINGS \w+\n\{"id":"(\w+)"/m.exec(brief)?.[1];
  return id ? { text: JSON.stringify({ tests: [{ id, ...BUG_TEST }] }) } : SCRIPT[cli as keyof typeof SCRIPT];
});
const canProve = hasBubblewrap && existsSync('/usr/bin/python3');
if (canProve) addSandbox(box);
console.log('Demo: the reviewers are SCRIPTED and no model is called. The rest is the real pipeline.');
console.log(
  canProve
    ? 'The scripted test really runs, in the sandbox.\n'
    : '--prove is left out: it needs bubblewrap and python3.\n',
);
const env = { ...box.env, TERM: process.env.TERM, NO_COLOR: process.env.NO_COLOR };
const flags = ['--format', 'text', '--quiet', ...(canProve ? ['--prove'] : []), ...process.argv.slice(2)];
await execa(process.execPath, [CLI, 'run', ...flags], {
  cwd: box.repo,
  env,
  extendEnv: false,
  stdio: 'inherit',
}).finally(() => box.close());
