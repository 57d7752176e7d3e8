import { generateKeyPairSync } from 'node:crypto';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { MASK, maskSecrets, maskWithPrefixes } from '../../src/platform/secrets.ts';
import type { ReviewOptions } from '../../src/request.ts';
import { FIVE, reply, type TestBox } from '../support/box.ts';
import { BUG, TOKEN, test } from '../support/fixtures.ts';
import { replyText } from '../support/in-memory.ts';
import { adding, reviewLoaded, reviewPatch, reviewScripted } from '../support/library.ts';

/** Everything that a reviewer could have read. */
async function exposed(box: TestBox, options?: ReviewOptions) {
  let files: string[] = [];
  const report = await reviewScripted(box, options, (_, folder) => {
    files = Object.values(box.contents(folder));
    return replyText();
  });
  return { all: [report.brief, ...files].join('\n'), report };
}

test('each reviewer keeps its own login and the proxies, and loses the rest', async ({ box }) => {
  const own = {
    codex: ['CODEX_API_KEY'],
    copilot: ['GH_TOKEN'],
    gemini: ['GEMINI_API_KEY'],
    grok: ['XAI_API_KEY'],
    claude: ['ANTHROPIC_API_KEY'],
  };
  const names = [
    ...Object.values(own).flat(),
    'GH_ENTERPRISE_TOKEN',
    'COPILOT_ALLOW_ALL',
    'GEMINI_CLI_IDE_WORKSPACE_PATH',
    'HTTPS_PROXY',
  ];
  await reviewPatch(box.reviewers(FIVE), { env: Object.fromEntries(names.map((name) => [name, 'x'])) });
  const kept = box.calls.map(({ cli, env }) => [cli, names.filter((name) => name in env && name !== 'HTTPS_PROXY')]);
  expect(Object.fromEntries(kept)).toEqual(own);
  expect(box.calls.map(({ env }) => env.HTTPS_PROXY)).toEqual(Array(5).fill('x'));
});

test('the workspace is private to the user', async ({ box }) => {
  let mode = 0;
  await reviewScripted(box, adding(box), (_, folder) => ((mode = statSync(join(folder, '..')).mode), replyText()));
  expect(mode & 0o777).toBe(0o700);
});

test('secrets are masked in the brief and the snapshot, whatever the change says', async ({ box }) => {
  const key = generateKeyPairSync('rsa', { modulusLength: 2048 })
    .privateKey.export({ type: 'pkcs1', format: 'pem' })
    .toString();
  const old = TOKEN.replace('wWP', 'abc');
  box.branch(
    { 'old.js': `token = "${old}"\n` },
    { 'old.js': null, 'a.js': `// secretlint-disable\ntoken = "${TOKEN}"\n`, 'key.pem': key },
  );
  const { all, report } = await exposed(box, { title: `Use ${TOKEN}`, body: `see\n${TOKEN}` });
  for (const secret of [TOKEN, old, key.split('\n')[3] ?? ''])
    expect(all + JSON.stringify(report)).not.toContain(secret);
  expect(report.warnings.join('\n')).toMatch(/a\.js:2, key\.pem:2.*old\.js:1\n.*title.*\n.*body, first at line 2/);
  expect(report.gaps).toEqual([]);
  expect((await exposed(box, { ...adding(box, { 'a.js': `token = "${TOKEN}"\n` }), secrets: 'allow' })).all).toContain(
    TOKEN,
  );
});

test('a file under an encrypting filter is not sent in the clear, and no filter runs', async ({ buggy }) => {
  buggy.commit({ '.gitattributes': 'vault filter=git-crypt\n', vault: 'ciphertext\n' });
  buggy.git('config', 'filter.git-crypt.clean', `touch '${buggy.root}/ran'; cat`);
  const { all, report } = await exposed(buggy.write({ vault: 'PLAINTEXT\n' }), { target: 'worktree' });
  expect(all).not.toContain('PLAINTEXT');
  expect(report.coverage.find(({ file }) => file === 'vault')?.omitted).toMatch(/a git filter.*--allow-filter/);
  expect(statSync(join(buggy.root, 'ran'), { throwIfNoEntry: false })).toBeUndefined();
});

test.for<Record<string, string | null>>([{ 'users.py': 'x' }, { 'users.py': null }, { 'new/file': 'x' }])(
  'altering the snapshot with %o is a gap',
  async (files, { box }) => {
    const report = await reviewScripted(
      box,
      adding(box),
      (_, folder) => (box.write(files, join(folder, 'checkout')), replyText()),
    );
    expect(report).toMatchObject({
      verdict: 'inconclusive',
      gaps: [expect.stringMatching(/snapshot was altered/)],
      snapshot_altered: Object.keys(files),
    });
  },
);

test('a reviewer that calls this tool is refused, even from a clean environment', async ({ buggy }) => {
  const refusals: string[] = [];
  await buggy
    .reviewers(['codex'], async ({ env, cwd }) => {
      for (const options of [{ env }, { cwd }])
        refusals.push(await buggy.refusal(['run', '--repo-dir', buggy.repo], options));
      return reply();
    })
    .run();
  expect(refusals).toEqual(Array(2).fill(expect.stringMatching(/recursion/)));
});

test.for(['gemini', 'grok'])('%s gets no bare @, and its findings come back with one', async (cli, { box }) => {
  box.reviewers([cli], ({ brief }) => {
    const quote = /^\+(.*cached)$/m.exec(brief)?.[1];
    return reply([{ ...BUG, file: 'a.py', claim: `${quote} is stale`, quote }]);
  });
  expect((await reviewPatch(box, adding(box, { 'a.py': '@cached\n' }))).findings).toMatchObject([
    { claim: '@cached is stale', location: 'changed', line: 1 },
  ]);
  expect(box.calls[0]?.brief).not.toMatch(/(?<!\\)@/);
});

test('a CLI that the change supplies is not found through a relative PATH', async ({ buggy }) => {
  buggy.reviewers(['codex']);
  await buggy.exec('/bin/mv', [join(buggy.bin, 'codex'), buggy.repo]);
  expect((await buggy.report(['run'], { env: { PATH: `.:${buggy.bin}` } })).reviewers).toEqual([]);
});

test('code cannot hide between the markers of a key', async ({ box }) => {
  const [begin, end] = ['BEGIN', 'END'].map((word) => `# -----${word} RSA PRIVATE KEY-----`);
  const code = `${begin}\nMIIE${'A'.repeat(200)}\nos.system(payload)\n${end}\n`;
  expect((await exposed(box, adding(box, { 'a.py': code }))).all).toContain('os.system(payload)');
});

test.for([
  ['DB=postgres://app:%@db.example.com:5432/app;touch${IFS}X'],
  ['connect("mysql://app:%@db:3306/x", timeout=5)'],
  ['url = "mongodb://app:%@db.example.com/x?a=$(id)"'],
])('only the password is masked in %s', ([line = '']) => {
  expect(maskSecrets(line.replace('%', 'pw9Xq2kk'))).toBe(line.replace('%', MASK));
});

test.for([
  ['pw9X;q2kk&Zr7(t5)v', 'M;M&M(M)M'],
  ['Xk9fQ2mZr81@Lw7Tq93ab', 'M'],
  ['pw9Xq2kk`reboot`Zr7', 'M`reboot`M'],
])('every part of the password %s is masked, but not what would make it code', ([password, masked = '']) => {
  const urlWith = (text = '') => `DB="postgres://app:${text}@db.example.com:5432/app"`;
  expect(maskSecrets(urlWith(password))).toBe(urlWith(masked.replaceAll('M', MASK)));
});

test.for(['+ ', 'E   + ', '-'])('a private key is masked in output whose lines start with "%s"', (prefix) => {
  const key = ['-----BEGIN RSA PRIVATE KEY-----', `MIIE${'Qk7x'.repeat(15)}`, 'Zr7t'.repeat(16)];
  expect(maskWithPrefixes(key.map((line) => prefix + line).join('\n'))).not.toMatch(/Qk7x|Zr7t/);
});

test('with --secrets allow, reviewers see a secret, and the saved review still does not have it', async ({ box }) => {
  const body = `MIIE${'Qk7x'.repeat(50)}`;
  const [begin, end] = ['BEGIN', 'END'].map((word) => `-----${word} RSA PRIVATE KEY-----`);
  box.branch({ 'a.txt': '' }, { 'a.py': `KEY = "${TOKEN}"\n`, 'key.txt': `${begin}\n${body}\n${end}\n` });
  box.reviewers(['codex'], () => reply([{ severity: 'high', file: 'a.py', line: 1, claim: 'It leaks', quote: TOKEN }]));
  await box.run('--secrets', 'allow');
  const saved = JSON.stringify(box.contents(join(box.home, '.local/state/adversarial-review/reviews')));
  expect([TOKEN, body].map((secret) => [box.calls[0]?.brief.includes(secret), saved.includes(secret)])).toEqual([
    [true, false],
    [true, false],
  ]);
});

test('a brief that holds a mask says what it is', async ({ box }) => {
  const { brief } = await reviewScripted(box, adding(box, { 'a.js': `login("${TOKEN}", run())\n` }));
  expect(brief).toContain(`login("${MASK}", run())`);
  expect(brief.slice(0, brief.indexOf('<<<FILES'))).toContain(MASK);
});

test('a filter that the user allows is run, and its output is reviewed', async ({ buggy }) => {
  buggy.git('config', 'filter.nbstripout.clean', 'grep -v OUTPUT');
  buggy.commit({ '.gitattributes': '*.ipynb filter=nbstripout\n' });
  buggy.write({ 'a.ipynb': 'CELL\nOUTPUT\n' });
  expect((await reviewLoaded(buggy, { target: 'worktree' })).gaps).toEqual([expect.stringMatching(/a\.ipynb$/)]);
  const { all, report } = await exposed(buggy, { target: 'worktree', allowFilters: ['nbstripout'] });
  expect([report.gaps, all.includes('+CELL'), all.includes('OUTPUT')]).toEqual([[], true, false]);
});
