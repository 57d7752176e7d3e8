// Reads and edits one file of the user's working tree, which a finding names. The path comes from a change, so it is not trusted.

import { isUtf8 } from 'node:buffer';
import { lstatSync, readFileSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import type { Suggestion } from '../../schemas/report.ts';
import { applyEdit } from '../findings/suggestions/edit.ts';
import { UsageError } from '../platform/errors.ts';
import { followLinks, staysInTree } from '../platform/files.ts';
import { readPlainFile } from '../workspace/snapshot.ts';

export type WorkingFile = { path: string; text: string; bytes: Buffer };

export function readWorkingFile(root: string, file: string): WorkingFile {
  if (!staysInTree(file)) throw new UsageError(`${file} is not in the repository's working tree`);
  const path = join(realpathSync(root), file);
  const [link] = followLinks(path).links;
  if (link) throw new UsageError(`the path ${file} leads through the link ${link}`);
  const text = readPlainFile(path);
  if (text !== undefined) return { path, text, bytes: readFileSync(path) };
  throw new UsageError(
    `${file} ${lstatSync(path, { throwIfNoEntry: false }) ? 'is too large, or no plain file' : 'is gone'}`,
  );
}

const BYTE_ORDER_MARKS = { efbbbf: 'utf8', fffe: 'utf16le', feff: 'utf16be' };

/** `edits` come last line first. Every byte outside them stays, so a file that is not valid UTF-8 is not altered elsewhere. */
export function editBytes({ bytes }: WorkingFile, edits: Suggestion[]): Buffer {
  const [mark = '', encoding = 'utf8'] =
    Object.entries(BYTE_ORDER_MARKS).find(([start]) => bytes.toString('hex', 0, 3).startsWith(start)) ?? [];
  const [start, body] = [bytes.subarray(0, mark.length / 2), Buffer.from(bytes.subarray(mark.length / 2))];
  if (encoding !== 'utf8') {
    const inFileOrder = (units: Buffer) => (encoding === 'utf16be' ? units.swap16() : units);
    const edited = edits.reduce(applyEdit, inFileOrder(body).toString('utf16le'));
    return Buffer.concat([start, inFileOrder(Buffer.from(edited, 'utf16le'))]);
  }
  const foreign = edits.find(({ after }) => !isUtf8(body) && /\P{ASCII}/u.test(after));
  if (foreign) throw new UsageError(`${foreign.file} is not UTF-8, and the suggestion has characters beyond ASCII`);
  // In Latin-1 each byte is one character.
  const inBytes = edits.map((edit) => ({ ...edit, after: Buffer.from(edit.after).toString('latin1') }));
  return Buffer.concat([start, Buffer.from(inBytes.reduce(applyEdit, body.toString('latin1')), 'latin1')]);
}
