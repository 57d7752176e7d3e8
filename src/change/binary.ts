// Decides what to do with a file that git calls binary. One NUL byte is enough for that, and a script still runs with
// one in it, so such a file is shown as text if it reads as text. Of the rest, only media may go unread.

import type { Omission } from '../../schemas/report.ts';
import { MODE } from '../git/blobs.ts';
import { decode } from '../platform/read-text.ts';
import { type FileDiff, type FileEntry, withHunks } from './change.ts';
import { isCode } from './kinds.ts';

const MEDIA_NAME =
  /\.(a?png|jpe?g|gif|webp|avif|heic|ico|icns|bmp|tiff?|psd|pdf|woff2?|[ot]tf|ttc|eot|mp[34]|m4[av]|wav|flac|aac|og[agv]|opus|webm|mov|avi|mkv)$/i;

// How ELF, Windows, Mach-O, Java, WebAssembly and zip files start.
const PROGRAM_START = /^(7f454c46|4d5a|[cf][ef]faedfe|feedfac[ef]|cafebabe|0061736d|504b0304)/;

export const hasMediaName = (path: string) => MEDIA_NAME.test(path);

/** A picture, font, sound or video that is not marked as executable. */
export const isMedia = ({ path, newMode }: FileEntry) => hasMediaName(path) && newMode !== MODE.executable;

/** Reviewers are told that a binary was deleted, which is all that there is to know about it. */
export function binaryDiff(entry: FileEntry, isProgram = false, ifUnread: Omission = 'binary'): FileDiff {
  const unread = entry.status === 'deleted' ? undefined : isMedia(entry) && !isProgram ? 'media' : ifUnread;
  return { ...withHunks({ ...entry, unread }), binary: true };
}

/** Judges a file by its first bytes. `hasBinaryPart` means that showing it as text does not show all that it holds. */
export function inspectContent(entry: FileEntry, start: Buffer) {
  const text = textOfBlob(entry, start).replaceAll('\0', '');
  const noise = text.match(/(?![\n\r\t])[\p{Cc}\uFFFD]/gu)?.length ?? 0;
  const hasBinaryPart = start.includes(0) && noise > text.length / 20;
  const isProgram = start.includes(0) && PROGRAM_START.test(start.toString('hex', 0, 4));
  const isScript = text.startsWith('#!') || isCode(entry.path);
  // A small picture can be mostly zeros and the letters of its header, so a media file has to show lines of words too.
  const readsAsText =
    !hasBinaryPart && (isMedia(entry) ? noise === 0 && /\p{L}{2}.*\n/u.test(text) : /\p{L}{2}/u.test(text));
  return { showAsText: !start.includes(0) || (!isProgram && (isScript || readsAsText)), isProgram, hasBinaryPart };
}

const MAY_BE_SHELL = /(\.(ba|z|k)?sh|(^|\/)\.?[^./]+)$/i;

/** A shell ignores a byte order mark, so a file that it may run is read as UTF-8, as it would be run. */
export const textOfBlob = ({ path, newMode }: FileEntry, bytes: Buffer) =>
  newMode === MODE.executable || MAY_BE_SHELL.test(path) ? bytes.toString() : decode(bytes);
