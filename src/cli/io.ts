import { codeOf, messageOf, UsageError } from '../platform/errors.ts';
import { toJson } from '../platform/terminal.ts';
import { printable, printableLine } from '../platform/text.ts';

export const EXIT = { failed: 1, usage: 2, unproven: 3, needsPerson: 4 };

/** One line on stderr. */
export const say = (line: string) => void process.stderr.write(`adversarial-review: ${printableLine(line)}\n`);

/** Writes to stdout. A reader that has gone, as `head` does, is no error. */
export const print = (text: string) =>
  new Promise<void>((resolve, reject) => {
    process.stdout.write(text, (error) =>
      !error || codeOf(error) === 'EPIPE'
        ? resolve()
        : reject(new UsageError(`cannot write to stdout: ${messageOf(error)}`)),
    );
  });

export type ListFlags = { format?: 'json' | 'text' };

/** For listings: text on a terminal, JSON elsewhere. */
export const printEither = (
  { format = process.stdout.isTTY ? 'text' : 'json' }: ListFlags,
  value: unknown,
  text: string,
) => print(format === 'json' ? toJson(value) : printable(text));
