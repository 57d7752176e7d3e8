// The CLI's standard streams. Results go to stdout, and everything else to stderr.
import { fstatSync, writeFileSync } from 'node:fs';
import type { Env } from '../platform/env.ts';
import { errorCode, messageOf, UsageError } from '../platform/errors.ts';
import { toJson } from '../platform/terminal.ts';
import { printable, printableLine, withoutCiCommands } from '../platform/text.ts';

/** What the CLI uses of the process that it runs in. */
export type Host = {
  env: Env;
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream & { fd?: number };
  stderr: NodeJS.WriteStream;
};

export type ListFlags = { format?: 'json' | 'text' };

export class Terminal {
  readonly host: Host;

  constructor(host: Host) {
    this.host = host;
  }

  /** Writes one line to stderr. */
  readonly say = (line: string): void => {
    this.printError(`adversarial-review: ${printableLine(line)}\n`);
  };

  printError(text: string): void {
    this.host.stderr.write(withoutCiCommands(text));
  }

  /** Writes to stdout. It is no error if the reader has gone, as `head` does. */
  async print(text: string): Promise<void> {
    await writeAll(this.host.stdout, withoutCiCommands(text)).catch((error: unknown) => {
      if (errorCode(error) !== 'EPIPE') throw new UsageError(`cannot write to stdout: ${messageOf(error)}`);
    });
  }

  /** Unless `--format` says otherwise, prints `text` on a terminal and `value` as JSON elsewhere. */
  printListing({ format = this.host.stdout.isTTY ? 'text' : 'json' }: ListFlags, value: unknown, text: string) {
    return this.print(format === 'json' ? toJson(value) : printable(text));
  }
}

/** Node's stream for a file that the shell opened takes a short write for success, and would cut a report in silence. */
async function writeAll(stream: Host['stdout'], text: string): Promise<void> {
  if (stream.fd !== undefined && fstatSync(stream.fd).isFile()) return writeFileSync(stream.fd, text);
  return new Promise((resolve, reject) => stream.write(text, (error) => (error ? reject(error) : resolve())));
}
