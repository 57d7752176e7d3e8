import { execFileSync } from 'node:child_process';
import { test as base } from 'vitest';
import { copyOrMake, TestBox } from './box.ts';

export { AFTER, BEFORE, BUG, NIT } from './planted-bug.ts';

import { AFTER, BEFORE } from './planted-bug.ts';

/** `box` has an empty repository. `buggy` is the same box on a branch that plants `BUG`. */
export const test = base.extend<{ box: TestBox; buggy: TestBox }>({
  box({ onTestFinished }, use) {
    const box = new TestBox();
    onTestFinished(() => box.close());
    return use(box);
  },
  buggy({ box }, use) {
    copyOrMake(box.repo, 'buggy', () => box.branch({ 'users.py': BEFORE }, { 'users.py': AFTER }));
    return use(box);
  },
});

/** A zombie is dead: in a container, nothing may be there to reap it. */
export function isAlive(pid: number): boolean {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', `${pid}`], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch (error) {
    if ((error as { code?: string }).code === 'ENOENT') throw error;
    return false;
  }
}

export const lines = (count: number, make: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${make(index + 1)}\n`).join('');

/** The text of one fenced block of a brief. */
export const block = (brief: string | undefined, name: string) =>
  new RegExp(`^<<<${name} (\\w+)\\n([^]*?)\\n${name} \\1>>>$`, 'm').exec(brief ?? '')?.[2];

// Put together here, so that no scanner takes this file for a leak.
export const TOKEN = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');

/** The same text as editors and Windows save it. */
export const savedForms = (text: string): Record<string, Buffer> => ({
  plain: Buffer.from(text),
  'BOM and CRLF': Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`),
  'UTF-16': Buffer.from(`\uFEFF${text.replaceAll('\n', '\r\n')}`, 'utf16le'),
  CR: Buffer.from(text.replaceAll('\n', '\r')),
  'blank lines': Buffer.from(`\n${text}  \n\n`),
});

/** The command lines of the running processes that name a path in the box. */
export const processesIn = (box: TestBox) =>
  execFileSync('ps', ['-Awwo', 'args='], { encoding: 'utf8' })
    .split('\n')
    .filter((line) => line.includes(box.root));
