// Lets a test play a program. The product starts a real shell script, which hands its call to the test and prints what the
// test answers. That takes a twentieth of the time of starting Node for each call.

import { execFileSync } from 'node:child_process';
import { closeSync, constants, mkdirSync, openSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import which from 'which';

export type ProgramCall = { args: string[]; cwd: string; env: Record<string, string>; input: string; pids: number[] };

/** With `flood`, it prints without end. */
export type ProgramOutput = { stdout?: string; stderr?: string; exit?: number; flood?: boolean };

export type Program = (call: ProgramCall) => ProgramOutput | Promise<ProgramOutput>;

const [CAT, ENV, MKFIFO] = ['cat', 'env', 'mkfifo'].map((name) => which.sync(name));

export class Relay {
  readonly #folder: string;
  readonly #programs = new Map<string, Program>();
  readonly #requests: Socket;

  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder);
    execFileSync(MKFIFO!, [join(folder, 'requests')]);
    const fd = openSync(join(folder, 'requests'), constants.O_RDWR | constants.O_NONBLOCK);
    this.#requests = new Socket({ fd, writable: false }).unref();
    createInterface(this.#requests).on('line', (line) => void this.#answer(line));
  }

  close(): void {
    this.#requests.destroy();
  }

  /** Returns the shell script that plays `program`. With STAND_IN_CHILD, it also leaves a descendant that ignores SIGTERM. */
  scriptFor(name: string, program: Program): string {
    this.#programs.set(name, program);
    const call = `'${this.#folder}'/$$`;
    return `${CAT} > ${call}.input
{ printf '%s\\0' "$#" "$PWD" "$@"; ${ENV} -0; } > ${call}.call
if [ -n "$STAND_IN_CHILD" ]; then { trap "" TERM; sleep 600; } & fi
${MKFIFO} ${call}.done && exec 3<> ${call}.done
echo ${name} $$ \${STAND_IN_CHILD:+$!} > '${this.#folder}/requests'
read -r code <&3
[ "$code" != flood ] || exec ${CAT} /dev/zero
[ ! -s ${call}.stderr ] || ${CAT} ${call}.stderr >&2
${CAT} ${call}.stdout
exit $code`;
  }

  async #answer(line: string): Promise<void> {
    const [name = '', ...pids] = line.split(' ');
    const file = (kind: string) => join(this.#folder, `${pids[0]}.${kind}`);
    const [count, cwd = '', ...rest] = readFileSync(file('call'), 'utf8').split('\0').slice(0, -1);
    const variables = rest.slice(Number(count)).map((one) => one.split(/=(.*)/s, 2) as [string, string]);
    const call = {
      args: rest.slice(0, Number(count)),
      cwd,
      env: Object.fromEntries(variables),
      pids: pids.map(Number),
    };
    const output = await this.#programs.get(name)?.({ ...call, input: readFileSync(file('input'), 'utf8') });
    const { stdout = '', stderr = '', exit = 0, flood } = output ?? {};
    try {
      writeFileSync(file('stdout'), stdout);
      writeFileSync(file('stderr'), stderr);
      const done = openSync(file('done'), constants.O_WRONLY | constants.O_NONBLOCK);
      writeSync(done, `${flood ? 'flood' : exit}\n`);
      closeSync(done);
    } catch {
      // The program has been stopped, or the test is over.
    }
  }
}
