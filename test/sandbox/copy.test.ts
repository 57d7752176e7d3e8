import { chmodSync, existsSync, mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, expect } from 'vitest';
import { TOKEN, test } from '../support/fixtures.ts';
import { addSandbox, needsSandbox, PODMAN } from '../support/sandbox.ts';
import { inSandbox } from './support.ts';

beforeEach(needsSandbox);

// A container gets its dependencies and its toolchains from its image.
const testBubblewrap = test.skipIf(PODMAN);

test('the copy has the commit as it is, and is new for each run', async ({ box }) => {
  box.write({ 'AGENTS.md': 'rules\n', 'run.sh': 'echo ran\n', '.gitattributes': '* export-ignore\n', 'old.txt': '' });
  chmodSync(join(box.repo, 'run.sh'), 0o755);
  symlinkSync('AGENTS.md', join(box.repo, 'link'));
  const commit = box.commit();
  box.commit({ 'AGENTS.md': 'later\n' });
  await inSandbox(addSandbox(box), async (sh) => {
    const files = [
      { path: 'new/file', content: 'extra\n' },
      { path: 'run.sh', content: 'echo edited\n' },
      { path: 'old.txt', content: null },
    ];
    const script = 'pwd; readlink link; cat link new/file; ./run.sh; ls; rm AGENTS.md; exit 3';
    expect(await sh(script, { commit, files })).toMatchObject({
      ending: 'exited',
      exit: 3,
      output: `${PODMAN ? '/project' : box.repo}\nAGENTS.md\nrules\nextra\nedited\nAGENTS.md\nlink\nnew\nrun.sh\n`,
    });
    expect((await sh(`cat AGENTS.md; printf '\\033[31m${TOKEN}\\n' >&2`)).output).toBe('later\n[secret masked]\n');
    expect(await sh('', { argv: ['no-such-runner'] })).toMatchObject({
      ending: 'not_started',
      exit: null,
      output: expect.stringContaining('no program called no-such-runner'),
    });
  });
  expect(readdirSync(box.temp)).toEqual([]);
});

test('an extra file cannot be put outside the copy, in .git, through a link, or in place of a folder', async ({
  box,
}) => {
  symlinkSync(box.home, join(box.repo, 'out'));
  addSandbox(box).commit({ 'src/a': '' });
  const before = box.contents(box.home);
  await inSandbox(box, async (sh) => {
    for (const path of ['../x', join(box.home, 'x'), '.git/config', 'a/.GIT/x', 'out/x', 'src', 'src/a/x', 'git~1/x']) {
      await expect(sh('true', { files: [{ path, content: 'x' }] }), path).rejects.toThrow(/cannot have|refuses/);
    }
    expect((await sh('cat out', { files: [{ path: 'out', content: 'plain' }] })).output).toBe('plain');
  });
  expect(box.contents(box.home)).toEqual(before);
});

testBubblewrap(
  "a workspace's dependencies are read-only, lead back into the copy, and may come from another work tree",
  async ({ box }) => {
    box.commit({ '.gitignore': 'node_modules\n', 'packages/a/index.js': 'committed\n' });
    box.write({
      'node_modules/top': 'top\n',
      'packages/a/node_modules/own': 'own\n',
      'packages/a/index.js': 'edited\n',
    });
    symlinkSync('../packages/a', join(box.repo, 'node_modules/a'));
    const other = join(box.root, 'other');
    box.git('worktree', 'add', '-q', other);
    box.write({ 'node_modules/top': 'other\n' }, other);
    await inSandbox(addSandbox(box), async (sh) => {
      const script = 'cat node_modules/top packages/a/node_modules/own node_modules/a/index.js; touch node_modules/x';
      expect((await sh(script)).output).toMatch(/^top\nown\ncommitted\ntouch: .*(Read-only|denied)/);
      expect((await sh('pwd; cat node_modules/top', { dependenciesFrom: other })).output).toBe(`${other}\nother\n`);
    });
  },
);

test('a change cannot get a folder mounted by tracking a link, a node_modules or a .venv', async ({ box }) => {
  box.write(
    { 'private/node_modules/key': 'CANARY', 'private/bin/python3': 'CANARY', 'private/lib/key': 'CANARY' },
    box.home,
  );
  const secret = join(box.home, 'private');
  const base = box.commit({ 'a/file': '', 'b/file': '', 'c/file': '' });
  box.write({ 'c/node_modules/file': 'tracked\n', '.venv/pyvenv.cfg': `home = ${secret}/bin\n`, 'b/file': null });
  box.git('rm', '-qr', 'b');
  symlinkSync(join(secret, 'node_modules'), join(box.repo, 'a/node_modules'));
  symlinkSync(secret, join(box.repo, 'b'));
  const head = box.commit();
  // A patch that was applied but not added leaves files that git does not track.
  box.write({ 'venv/pyvenv.cfg': `home = ${secret}/bin\n`, 'c/node_modules/untracked': 'CANARY' });
  mkdirSync(join(box.repo, 'venv/bin'));
  symlinkSync(join(secret, 'bin/python3'), join(box.repo, 'venv/bin/python'));
  await inSandbox(addSandbox(box), async (sh) => {
    const script = `cat */node_modules/* venv/bin/python ${secret}/*/* 2> /dev/null`;
    expect((await sh(script, { commit: head })).output).toBe('tracked\n');
    expect((await sh(script, { commit: base })).output).toBe('');
  });
});

testBubblewrap(
  "a toolchain in the home is mounted without its settings, and the checkout's programs never run outside",
  async ({ box }) => {
    const ruby = join(box.home, 'rubies/3/bin/ruby');
    const ran = join(box.root, 'ran');
    box.write({ [ruby]: '#!/bin/sh\ncat "${0%/*}/../lib/version"\n', 'rubies/3/lib/version': 'three\n' }, box.home);
    box.write({ 'rubies/3/etc/token': 'CANARY', 'data/file': 'mounted\n' }, box.home);
    box.write({ 'bin/python3': `#!/bin/sh\ntouch ${ran}\n`, 'bin/bwrap': `#!/bin/sh\ntouch ${ran}\n` });
    for (const path of [ruby, join(box.repo, 'bin/python3'), join(box.repo, 'bin/bwrap')]) chmodSync(path, 0o755);
    // What is on PATH only says where the real one is, as a version manager's script does.
    box.executable('ruby', `echo ${ruby}`).commit();
    box.env.PATH = `${box.repo}/bin:${box.bin}`;
    const script = `ruby; cat ${box.home}/data/file ${box.home}/rubies/3/etc/token 2> /dev/null`;
    const { output } = await inSandbox(addSandbox(box), (sh) => sh(script), { mounts: ['~/data'] });
    expect([output, existsSync(ran)]).toEqual(['three\nmounted\n', false]);
  },
);

test('a folder that the user mounts can be read, and not written to', async ({ box }) => {
  box.write({ 'data/file': 'mounted\n', other: 'CANARY' }, box.home).commit({ file: '' });
  chmodSync(join(box.home, 'data'), 0o777);
  const script = `cat ${box.home}/data/file ${box.home}/other 2> /dev/null; touch ${box.home}/data/new`;
  const { output } = await inSandbox(addSandbox(box), (sh) => sh(script), { mounts: ['~/data'] });
  expect(output).toMatch(/^mounted\ntouch: .*Read-only/);
});

testBubblewrap("a dependency's folder may have any name", async ({ box }) => {
  const folder = 'a b\\040\t"é"\n#,$x';
  box.commit({ '.gitignore': 'node_modules\n', [`${folder}/index.js`]: '' });
  box.write({ [`${folder}/node_modules/dep`]: 'found' });
  expect((await inSandbox(addSandbox(box), (sh) => sh('cat */node_modules/dep'))).output).toBe('found');
});
