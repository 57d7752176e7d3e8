// The rules of `findings apply`, on findings from a review in memory and files in a plain folder.
import { chmodSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { planEdits, writeEdits } from '../../src/follow-up/apply.ts';
import type { TestBox } from '../support/box.ts';
import { test } from '../support/fixtures.ts';
import { type FileTexts, replyText, reviewAdded } from '../support/in-memory.ts';

const ONE = 'def one(a):\n    log(a)\n    run(a)\n    return a\n';
const TWO = ONE.replace('one', 'two');
const fixed = (text: string) => text.replace('run(a)', 'run(safe(a))');
const suggest = (line = 3, quote = 'run(a)', suggestion = 'run(safe(a))', file = 'a.py') => ({
  severity: 'high',
  file,
  line,
  quote,
  suggestion,
  claim: `${suggestion} is missing`,
});

/** Reviews `tree`, and returns a function that applies all its findings to what is then in the box. */
async function reviewed(box: TestBox, tree: FileTexts, ...given: object[]) {
  const { findings } = await reviewAdded(tree, {}, () => replyText(given));
  box.write(tree);
  return async (edited: Record<string, string | Buffer | null> = {}) => {
    await writeEdits(await planEdits(findings, box.write(edited).repo));
    return readFileSync(join(box.repo, 'a.py'), 'latin1');
  };
}

test.for([
  ['lines above it', `import os\n\n${ONE}`],
  ['lines on both sides of it', ONE.replace('    run(a)\n', '    b = 1\n    run(a)\n    c = 2\n')],
  ['a new name for its function', TWO],
])('it finds the code after %s', async ([, text = ''], { box }) => {
  const apply = await reviewed(box, { 'a.py': ONE }, suggest());
  expect(await apply({ 'a.py': text })).toBe(fixed(text));
});

test('a copy of the quoted code is never edited in its place', async ({ box }) => {
  const apply = await reviewed(box, { 'a.py': ONE }, suggest());
  expect(await apply({ 'a.py': `${TWO}\n${ONE}` })).toBe(`${TWO}\n${fixed(ONE)}`);
  await expect(apply({ 'a.py': `${TWO}\n${ONE.replace('run(a)', 'go(a)')}` })).rejects.toThrow('a.py:3 has changed');

  const twice = ONE.replace('    return', '    wait()\n    run(a)\n    return');
  const applyToFirst = await reviewed(box, { 'a.py': twice }, suggest());
  expect(await applyToFirst()).toBe(fixed(twice));
  await expect(applyToFirst()).rejects.toThrow('which copy');
});

test('a suggestion that only adds lines is not applied twice', async ({ box }) => {
  const apply = await reviewed(box, { 'a.py': ONE }, suggest(3, 'run(a)', 'check(a)\nrun(a)'));
  expect(await apply()).toContain('    check(a)\n    run(a)\n');
  await expect(apply()).rejects.toThrow('in place already');
});

const utf16 = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

test.for<[string, (text: string) => Buffer]>([
  ['a BOM and CRLF', (text) => Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`)],
  ['mixed line ends', (text) => Buffer.from(text.replace('\n', '\r\n'))],
  ['no last line end', (text) => Buffer.from(text.trimEnd())],
  ['UTF-16', utf16],
  ['big-endian UTF-16', (text) => utf16(text).swap16()],
  ['Latin-1', (text) => Buffer.from(`# café\n${text}`, 'latin1')],
])('a file with %s keeps it, and its mode', async ([, saved], { box }) => {
  const apply = await reviewed(box, { 'a.py': ONE }, suggest());
  chmodSync(join(box.repo, 'a.py'), 0o751);
  expect(await apply({ 'a.py': saved(ONE) })).toBe(saved(fixed(ONE)).toString('latin1'));
  expect(statSync(join(box.repo, 'a.py')).mode & 0o777).toBe(0o751);
});

test('text beyond ASCII is written only where the encoding is known', async ({ box }) => {
  const apply = await reviewed(box, { 'a.py': ONE }, suggest(3, 'run(a)', 'run("é")'));
  expect(Buffer.from(await apply(), 'latin1').toString()).toContain('run("é")');
  await expect(apply({ 'a.py': Buffer.from(`# é\n${ONE}`, 'latin1') })).rejects.toThrow('not UTF-8');
});

test('several edits of a file are made together, unless they overlap or break it', async ({ box }) => {
  const tree = { 'a.py': ONE };
  const both = await reviewed(box, tree, suggest(2, 'log(a)', ''), suggest(4, 'return a', 'b = a\nreturn b'));
  expect(await both()).toBe('def one(a):\n    run(a)\n    b = a\n    return b\n');
  const overlapping = await reviewed(box, tree, suggest(2, 'log(a)\n    run(a)', 'go()'), suggest());
  await expect(overlapping()).rejects.toThrow('overlap at a.py:3');
  const emptying = await reviewed(
    box,
    { 'a.py': 'if a:\n    b()\n    c()\n' },
    suggest(2, 'b()', ''),
    suggest(3, 'c()', ''),
  );
  await expect(emptying()).rejects.toThrow('syntax error');
});

test('if one of them cannot be applied or written, none is', async ({ box }) => {
  const tree = { 'a.py': ONE, 'b/b.py': TWO };
  const given = [suggest(), suggest(3, 'run(a)', 'go(a)', 'b/b.py')];
  await expect((await reviewed(box, tree, ...given))({ 'b/b.py': null })).rejects.toThrow('b/b.py is gone');

  const edits = await planEdits((await reviewAdded(tree, {}, () => replyText(given))).findings, box.write(tree).repo);
  renameSync(join(box.repo, 'b'), join(box.repo, 'c'));
  await expect(writeEdits(edits)).rejects.toThrow('nothing was applied');
  expect(box.contents()['a.py']).toBe(ONE);
});

test.for(['b', 'b/b.py'])('a link at %s is not followed', async (link, { box }) => {
  const apply = await reviewed(box, { 'b/b.py': ONE }, suggest(3, 'run(a)', 'go(a)', 'b/b.py'));
  mkdirSync(join(box.home, 'b'));
  renameSync(join(box.repo, link), join(box.home, link));
  symlinkSync(join(box.home, link), join(box.repo, link));
  await expect(apply()).rejects.toThrow('leads through the link');
});

test.for(['../a.py', '/etc/a.py', '.git/config'])('the path %s is refused', async (file, { box }) => {
  const { findings } = await reviewAdded({ 'a.py': ONE }, {}, () => replyText([suggest()]));
  const moved = findings.map((one) => ({ ...one, suggestion: one.suggestion && { ...one.suggestion, file } }));
  await expect(planEdits(moved, box.repo)).rejects.toThrow("not in the repository's working tree");
});

test('a line within a long comment is found', async ({ box }) => {
  const text = 'def one():\n    """Start.\n\n    x = old()\n    """\n';
  expect(await (await reviewed(box, { 'a.py': text }, suggest(4, 'old()', 'new()')))()).toBe(
    text.replace('old', 'new'),
  );
});
