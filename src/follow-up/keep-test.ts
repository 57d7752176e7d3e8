// Writes the test that reproduced a finding into the working tree. A model chose its path, so that is checked first.

import { existsSync, mkdirSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Proof } from '../../schemas/proof.ts';
import { errorCode, UsageError } from '../platform/errors.ts';
import { followLinks, staysInTree } from '../platform/files.ts';
import { causeOfFailedWrite } from '../platform/write-whole.ts';
import { toSnapshotPath } from '../workspace/inert-names.ts';
import { readPlainFile } from '../workspace/snapshot.ts';

/** Editors, hooks, CI and coding agents run what is in hidden folders, among dependencies, or has one of their names. */
export const isPlaceForTest = (path: string) =>
  staysInTree(path) && toSnapshotPath(path) === path && !/(^|\/)(\.|(node_modules|venv|vendor)\/)/i.test(path);

/** It never replaces a file. */
export function keepTest({ path, content }: NonNullable<Proof['test']>, root: string): void {
  const refuse = (why: string) => new UsageError(`the test was not kept as ${path}, because ${why}`);
  if (!isPlaceForTest(path)) throw refuse('other programs may run what is there');
  const file = join(realpathSync(root), path);
  if (followLinks(file).links.length > 0) throw refuse('that path leads through a link');
  if (readPlainFile(file) === content) return;
  if (existsSync(file)) throw refuse('that file exists; `findings show` prints the test');
  try {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { flag: 'wx' });
  } catch (error) {
    if (errorCode(error) !== 'EEXIST' && existsSync(file)) rmSync(file);
    throw refuse(`it cannot be written (${causeOfFailedWrite(error)})`);
  }
}
