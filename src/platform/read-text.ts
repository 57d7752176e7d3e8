// Reads a file or a stream as text, up to a limit on its size.

import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { errorCode, UsageError } from './errors.ts';

export const KB = 1000;
export const MB = 1000 * KB;

export const formatSize = (bytes: number) => (bytes >= MB ? `${bytes / MB} MB` : `${bytes / KB} kB`);

/** UTF-8, or the UTF-16 that a byte order mark announces. */
export const decode = (bytes: Uint8Array): string => legacyHookDecode(bytes, 'utf-8');

/** Reads a user's file or stream, and stops as soon as it proves too large. */
export async function readText(source: string | Readable, limit: number, label: string): Promise<string> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  try {
    for await (const chunk of (typeof source === 'string'
      ? createReadStream(source)
      : source) as AsyncIterable<Buffer>) {
      bytes += chunk.length;
      if (bytes > limit) throw new UsageError(`${label} is over the limit of ${formatSize(limit)}`);
      chunks.push(chunk);
    }
  } catch (error) {
    const why = UNREADABLE[errorCode(error) ?? ''];
    throw why ? new UsageError(`cannot read ${label}: ${why}`) : error;
  }
  return decode(Buffer.concat(chunks));
}

const UNREADABLE: Record<string, string> = {
  ENOENT: 'no such file',
  ENOTDIR: 'no such file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
};
