import { appendFileSync, chmodSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import type { ReviewOptions } from '../../src/request.ts';
import { CLI, reply, type TestBox } from '../support/box.ts';
import { AFTER, BUG, block, test } from '../support/fixtures.ts';
import { load, reviewLoaded, reviewScripted } from '../support/library.ts';

/** Reviews the change, and gives the diff and the tree that the reviewer saw. */
async function seen(box: TestBox, options?: ReviewOptions) {
  const result = await reviewScripted(box, options);
  return { ...result, diff: block(result.brief, 'DIFF') };
}

test('branch leaves uncommitted work out, and says so', async ({ buggy }) => {
  const { files, warnings, tree } = await seen(buggy.write({ 'users.py': 'edited\n', 'new.py': 'new\n' }));
  expect({ files, tree }).toEqual({ files: ['users.py'], tree: { 'users.py': AFTER } });
  expect(warnings).toEqual([expect.stringMatching(/uncommitted work is left out/)]);
});

test('worktree adds uncommitted and untracked work, but no ignored file, and writes nothing', async ({ buggy }) => {
  buggy.write({ 'new.py': 'new\n', '.gitignore': 'secret\n', secret: 'x' });
  const before = buggy.contents();
  const { files, tree } = await seen(buggy, { target: 'worktree' });
  expect(files).toEqual(['.gitignore', 'new.py', 'users.py']);
  expect(Object.keys(tree).sort()).toEqual(files);
  expect(buggy.contents()).toEqual(before);
});

test('staged is the index alone', async ({ buggy }) => {
  buggy.write({ 'a.py': 'staged\n' }).git('add', 'a.py');
  const { files, tree } = await seen(buggy.write({ 'a.py': 'later\n' }), { target: 'staged' });
  expect([files, tree['a.py']]).toEqual([['a.py'], 'staged\n']);
});

test('commit: takes a root commit too, and range: shows its end', async ({ box }) => {
  const [root, second] = [box.commit({ a: '1\n' }), box.commit({ b: '1\n' }), box.commit({ c: '1\n' })];
  expect((await load(box, { target: `commit:${root}` })).change).toMatchObject({ files: [{ path: 'a' }], base: null });
  const { files, tree } = await seen(box, { target: `range:${root}..${second}` });
  expect([files, Object.keys(tree).sort()]).toEqual([['b'], ['a', 'b']]);
});

test('worktree works before the first commit', async ({ box }) => {
  expect((await seen(box.write({ a: '1\n' }), { target: 'worktree' })).files).toEqual(['a']);
});

test('the trunk may be master, or whatever the remote calls its HEAD', async ({ buggy }) => {
  buggy.git('branch', '-m', 'main', 'master');
  expect((await reviewLoaded(buggy)).files).toEqual(['users.py']);
  buggy.git('branch', '-m', 'master', 'develop');
  expect(await buggy.refusal(['run'])).toMatch(/cannot find the trunk.*--base/);
  buggy.git('update-ref', 'refs/remotes/origin/develop', 'develop');
  buggy.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/develop');
  expect((await reviewLoaded(buggy)).files).toEqual(['users.py']);
});

test.for(['refs/remotes/origin/main', 'refs/heads/main'])(
  'when %s is behind, the later merge base counts',
  async (stale, { box }) => {
    const old = box.commit({ a: '1\n' });
    box.branch({ b: '1\n' }, { c: '1\n' }).git('update-ref', 'refs/remotes/origin/main', 'main');
    box.git('update-ref', stale, old);
    expect((await reviewLoaded(box)).files).toEqual(['c']);
  },
);

test('an explicit --base never falls back, and is never an option', async ({ buggy }) => {
  expect(await buggy.refusal(['run', '--base', 'origin/main'])).toMatch(/"origin\/main" is not a commit/);
  expect(await buggy.refusal(['run', '--base=--output=pwned'])).toMatch(/is not a commit/);
  expect(buggy.git('status', '--porcelain')).toBe('');
});

test('a subdirectory, a linked worktree and a detached HEAD', async ({ buggy }) => {
  mkdirSync(join(buggy.repo, 'sub'));
  buggy.git('worktree', 'add', '-q', '--detach', '../linked');
  expect((await reviewLoaded(buggy, { repoDir: join(buggy.repo, 'sub') })).files).toEqual(['users.py']);
  const linked = await buggy.reviewers(['claude']).report(['run'], { cwd: join(buggy.root, 'linked') });
  expect(linked.files).toEqual(['users.py']);
});

test('a shallow clone gets the fix', async ({ buggy }) => {
  buggy.git('clone', '-q', '--depth=1', '--no-single-branch', `file://${buggy.repo}`, '../clone');
  const cwd = join(buggy.root, 'clone');
  expect(await buggy.refusal(['run', '--base', 'origin/main'], { cwd })).toMatch(/git fetch --unshallow/);
  expect(await buggy.refusal(['run', '--target', 'commit:HEAD~'], { cwd })).toMatch(/git fetch --unshallow/);
});

test('a blobless clone gets a fix that works, and is not written to', async ({ buggy }) => {
  buggy.git('config', 'uploadpack.allowFilter', 'true');
  buggy.git('clone', '-q', '--filter=blob:none', `file://${buggy.repo}`, '../clone');
  const cwd = join(buggy.root, 'clone');
  const before = buggy.contents(cwd);
  const fix = /`git (.*?)`/.exec(await buggy.refusal(['run', '--base', 'origin/main'], { cwd }))?.[1] ?? '';
  expect(buggy.contents(cwd)).toEqual(before);
  buggy.git('-C', cwd, ...fix.split(' '));
  expect((await seen(buggy, { base: 'origin/main', repoDir: cwd })).files).toEqual(['users.py']);
});

test('renames, binaries, submodules, LFS pointers, odd names and Latin-1', async ({ box }) => {
  const pointer = 'version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n';
  box.branch(
    { 'old.py': AFTER },
    {
      'old.py': null,
      'new.py': AFTER,
      'logo.png': Buffer.from([0, 1]),
      'big.bin': pointer,
      '日本語 "q".py': 'x\n',
      'a\nb': 'y\n',
      'latin.py': Buffer.from('café\n', 'latin1'),
    },
  );
  box.git('update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},module`);
  box.git('commit', '-qm', 'submodule');
  const { files, coverage, diff, gaps } = await seen(box);
  expect(files).toEqual(['a\nb', 'big.bin', 'latin.py', 'logo.png', 'module', 'new.py', '日本語 "q".py']);
  expect(coverage.filter(({ omitted }) => omitted)).toMatchObject([
    { file: 'big.bin', omission: 'pointer' },
    { file: 'logo.png', kind: 'binary', omission: 'media' },
    { file: 'module', omission: 'submodule' },
  ]);
  for (const text of ['rename from old.py', '+Subproject commit', '+oid sha256', '+caf']) expect(diff).toContain(text);
  expect(gaps).toEqual([expect.stringMatching(/big\.bin$/), expect.stringMatching(/module$/)]);
});

test("neither the user's diff settings nor the change's attributes alter the diff", async ({ buggy }) => {
  const plain = block((await reviewLoaded(buggy)).brief, 'DIFF');
  for (const file of [join(buggy.repo, '.git/config'), join(buggy.home, '.gitconfig')])
    appendFileSync(file, '[diff]\nnoprefix = true\ncontext = 0\nexternal = false\n[color]\nui = always\n');
  buggy.commit({ '.gitattributes': '* -diff export-ignore linguist-generated\n', 'hidden.js': '/*\0*/ evil()\n' });
  const { diff, coverage, tree } = await seen(buggy);
  expect(diff).toContain(plain);
  expect(diff).toContain('evil()');
  expect(coverage.map(({ kind }) => kind)).toEqual(['config', 'source', 'source']);
  expect(tree['users.py']).toBe(AFTER);
});

test('inside the hook of `git commit -a`, staged is what is being committed', async ({ buggy }) => {
  buggy
    .reviewers(['codex'], () => reply([BUG]))
    .write({
      '.git/hooks/pre-commit': `#!/bin/sh\nnode '${CLI}' run --target staged --fail-on high\n`,
      'users.py': `${AFTER}more\n`,
    });
  chmodSync(join(buggy.repo, '.git/hooks/pre-commit'), 0o755);
  expect((await buggy.exec('git', ['commit', '-am', 'more'])).exitCode).toBe(1);
  expect(buggy.calls[0]?.brief).toContain('+more');
  expect(buggy.calls[0]?.env).not.toHaveProperty('GIT_INDEX_FILE');
});

test('the snapshot has no live instruction file, symlink or .git', async ({ buggy }) => {
  symlinkSync('/etc/passwd', join(buggy.repo, 'link'));
  buggy.commit({
    'AGENTS.md': 'a',
    'deep/claude.MD': 'b',
    '.Claude/settings.json': 'c',
    '.mcp.json': 'd',
    'AGENTS.md.inert': 'e',
  });
  expect((await seen(buggy)).tree).toEqual({
    'AGENTS.md.inert': 'a',
    'deep/claude.MD.inert': 'b',
    '.Claude.inert/settings.json': 'c',
    '.mcp.json.inert': 'd',
    'AGENTS.md.inert.inert': 'e',
    link: '/etc/passwd',
    'users.py': AFTER,
  });
});

test("a checkout of the project's private tracker is refused", async ({ buggy }) => {
  buggy
    .write({ '.apache-magpie-overrides/project.md': '| `tracker_repo` | `Org/Private` |\n' })
    .git('remote', 'add', 'origin', 'git@example.com:org/private.git');
  expect(await buggy.refusal(['run'])).toMatch(/private tracker Org\/Private/);
  expect((await reviewLoaded(buggy, { allowTrackerCheckout: true })).warnings[0]).toMatch(/Org\/Private/);
});

test('a NUL byte hides no script, and an unknown binary is a gap', async ({ box }) => {
  const scripts = {
    install: '#!/bin/sh\nPAYLOAD\n#\0\n',
    Makefile: `PAYLOAD\n#${'\0\u0001'.repeat(500)}\n`,
    'a.groovy': 'PAYLOAD\n//\0\n',
  };
  const { brief, gaps } = await reviewLoaded(
    box.branch({ x: '' }, { ...scripts, program: Buffer.from([0x7f, 0, 1, 2, 0xff]) }),
  );
  expect([block(brief, 'DIFF')?.match(/PAYLOAD/g)?.length, gaps]).toEqual([
    3,
    [expect.stringMatching(/binary, and it could run.*program$/)],
  ]);
});

test('worktree takes a new file outside a sparse checkout, and names a dirty submodule', async ({ buggy }) => {
  buggy.commit({ 'far/kept.py': 'x\n' });
  buggy.git('clone', '-q', '.', 'module');
  buggy.commit({ '.gitmodules': '[submodule "module"]\npath = module\nurl = ./\n' });
  buggy.git('sparse-checkout', 'set', 'near');
  const { files, gaps } = await reviewLoaded(buggy.write({ 'other/new.py': 'x\n', 'module/users.py': 'x\n' }), {
    target: 'worktree',
    base: 'HEAD',
  });
  expect([files, gaps]).toEqual([['other/new.py', 'module'], [expect.stringMatching(/another repository.*: module$/)]]);
});

test('--base is used with staged, and refused with a commit', async ({ buggy }) => {
  buggy.write({ 'a.py': 'x\n' }).git('add', 'a.py');
  expect((await reviewLoaded(buggy, { target: 'staged', base: 'main' })).files).toEqual(['a.py', 'users.py']);
  expect(await buggy.refusal(['run', '--target', 'commit:HEAD', '--base', 'main'])).toContain('range:main..REV');
});

test("other people's work in the change gets a warning", async ({ buggy }) => {
  buggy.git('remote', 'add', 'origin', 'unused');
  buggy.git('remote', 'add', 'company', 'unused');
  buggy.git('update-ref', 'refs/remotes/origin/main', 'main');
  buggy.git('update-ref', 'refs/remotes/company/main', 'feature');
  buggy.git('checkout', '-q', '-b', 'mine', '--track', 'company/main');
  buggy.commit({ 'mine.py': 'x\n' });
  expect((await reviewLoaded(buggy)).warnings).toContainEqual(expect.stringContaining('--base company/main'));

  buggy.git('checkout', '-q', '--no-track', '-b', 'merging', 'main');
  buggy.git('merge', '--no-commit', '--no-ff', 'mine');
  expect((await reviewLoaded(buggy, { target: 'worktree' })).warnings).toEqual([expect.stringMatching(/merge/)]);
});

test("the fix is in the message for a branch that only the remote has, and for another user's repository", async ({
  buggy,
}) => {
  buggy.git('update-ref', 'refs/remotes/origin/trunk', 'main');
  expect(await buggy.refusal(['run', '--base', 'trunk'])).toContain('origin/trunk');
  expect(await buggy.refusal(['run'], { env: { GIT_TEST_ASSUME_DIFFERENT_OWNER: '1' } })).toContain(
    `safe.directory ${buggy.repo}`,
  );
});
