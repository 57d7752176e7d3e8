// Reads the messages of a change's commits, which reviewers are shown beside its title and body.

import type { Git } from '../git/git.ts';
import { splitArgs } from '../platform/args.ts';
import { KB } from '../platform/read-text.ts';

export const MAX_COMMITS = 50;
const MAX_BYTES = 256 * KB;

/** The newest commits' messages, oldest first. Only first parents are followed, so a merged trunk adds none. */
export async function readCommitMessages(git: Git, base: string | null, head: string | null): Promise<string> {
  if (!head || head === base) return '';
  const log = splitArgs(
    `log -z --format=%B --encoding=UTF-8 --no-show-signature --first-parent --max-count=${MAX_COMMITS}`,
  );
  const { stdout } = await git.raw([...log, base ? `${base}..${head}` : head, '--'], {
    maxBytes: MAX_BYTES,
    truncate: true,
  });
  // What follows the last NUL is a message that was cut, perhaps in the middle of a secret.
  const messages = stdout.toString().split('\0').slice(0, -1);
  return messages
    .reverse()
    .map((message) => `* ${message.trim().replaceAll('\n', '\n  ')}`)
    .join('\n');
}
