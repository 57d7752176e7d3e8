// The CLI's standard streams. Results go to stdout, and everything else to stderr.
import type { Env } from '../../backends/backend.ts';
import { errorCode, messageOf, UsageError } from '../platform/errors.ts';
import { toJson } from '../platform/terminal.ts';
import { printable, printableLine, withoutCiCommands } from '../platform/text.ts';

/** What the CLI uses of the process that it runs in. */
export type Host = {
  env: Env;
  stdin: NodeJS.ReadStream;
  stdout: NodeJS.WriteStream;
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
  print(text: string): Promise<void> {
    return new Promise((resolve, reject) => {
      this.host.stdout.write(withoutCiCommands(text), (error) => {
        if (!error || errorCode(error) === 'EPIPE') resolve();
        else reject(new UsageError(`cannot write to stdout: ${messageOf(error)}`));
      });
    });
  }

  /** Unless `--format` says otherwise, prints `text` on a terminal and `value` as JSON elsewhere. */
  printListing({ format = this.host.stdout.isTTY ? 'text' : 'json' }: ListFlags, value: unknown, text: string) {
    return this.print(format === 'json' ? toJson(value) : printable(text));
  }
}
