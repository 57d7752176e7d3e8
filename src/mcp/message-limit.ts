// Drops an MCP message that is too large, and has the client told. The SDK would close the connection instead, and that
// would end every other job too.

import { tryParseJson } from '../platform/json.ts';
import { MB } from '../platform/read-text.ts';

export const MESSAGE_LIMIT = 10 * MB;

const NEWLINE = 0x0a;
// A client puts a request's id before its params or after them, so this much of each end is enough to find it.
const END_BYTES = 500;

/** Yields each line that is within the limit. For any other, `refuse` gets its request id, if it has one. */
export async function* linesWithinLimit(
  input: AsyncIterable<Buffer>,
  refuse: (id: string | number | undefined) => void,
): AsyncGenerator<Buffer> {
  let [pieces, size]: [Buffer[], number] = [[], 0];
  for await (const chunk of input) {
    for (let start = 0; start < chunk.length; ) {
      const end = chunk.indexOf(NEWLINE, start) + 1 || chunk.length;
      pieces.push(chunk.subarray(start, end));
      size += end - start;
      start = end;
      if (size > MESSAGE_LIMIT) pieces = bothEnds(Buffer.concat(pieces));
      if (chunk[end - 1] !== NEWLINE) continue;
      if (size > MESSAGE_LIMIT) refuse(requestIdIn(pieces.map(String)));
      else yield Buffer.concat(pieces);
      [pieces, size] = [[], 0];
    }
  }
}

const bothEnds = (line: Buffer) => [line.subarray(0, END_BYTES), line.subarray(-END_BYTES)];

function requestIdIn([start = '', end = '']: string[]): string | number | undefined {
  const [, json = ''] =
    /^\s*\{[^{]*?"id"\s*:\s*(-?\d+|"[^"]*")/.exec(start) ?? /"id"\s*:\s*(-?\d+|"[^"]*")[^{}]*\}\s*$/.exec(end) ?? [];
  const id = tryParseJson(json);
  return typeof id === 'string' || typeof id === 'number' ? id : undefined;
}
