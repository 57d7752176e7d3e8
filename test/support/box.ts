import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { type Report, reportSchema } from '../../schemas/report.ts';
import { type CommandResult, type InProcessOptions, runInProcess } from './in-process.ts';

export const CLI = resolve('dist/adversarial-review.js');
const STAND_IN = resolve('test/support/stand-in.mjs');
export const FIVE = ['codex', 'copilot', 'gemini', 'grok', 'claude'];

export type Call = {
  cli: string;
  args: string[];
  brief: string;
  cwd: string;
  env: Record<string, string>;
  pids: number[];
};

/** What a stand-in does: it prints `text` as its CLI would print a reply, or else `stdout` as it is. */
export type StandInAction = {
  text?: string;
  model?: string;
  stdout?: string;
  stderr?: string;
  exit?: number;
  flood?: boolean;
};

export const reply = (findings: object[] = [], extra: object = {}): StandInAction => ({
  text: JSON.stringify({ findings, checked: ['the diff'], ...extra }),
});

export const never = () => new Promise<StandInAction>(() => {});

type Files = Record<string, string | Buffer | null>;
export type RunOptions = Partial<InProcessOptions>;

/** A home, a temp folder, a real git repository, and a PATH that holds only what a test puts there. */
export class TestBox {
  readonly root = realpathSync(mkdtempSync(join(tmpdir(), 'ar-test-')));
  readonly repo = join(this.root, 'repo');
  readonly bin = join(this.root, 'bin');
  readonly home = join(this.root, 'home');
  readonly temp = join(this.root, 'tmp');
  readonly env: Record<string, string> = {
    PATH: this.bin,
    HOME: this.home,
    TMPDIR: this.temp,
    GIT_CONFIG_NOSYSTEM: '1',
  };
  readonly calls: Call[] = [];
  #script: (call: Call) => StandInAction | Promise<StandInAction> = () => reply();
  readonly #socket = join(this.root, 'socket');
  readonly #server = createServer({ allowHalfOpen: true }, (connection) => {
    const chunks: Buffer[] = [];
    const answer = async () => {
      const call = JSON.parse(Buffer.concat(chunks).toString()) as Call;
      this.calls.push(call);
      connection.end(JSON.stringify(await this.#script(call)));
    };
    connection.unref().on('error', () => {});
    connection.on('data', (chunk) => chunks.push(chunk)).on('end', () => void (chunks.length > 0 && answer()));
  }).listen(this.#socket);

  constructor() {
    for (const folder of [this.repo, this.bin, this.home, this.temp]) mkdirSync(folder);
    for (const tool of ['git', 'sh', 'cat', 'grep', 'touch', 'sleep', 'chmod'])
      symlinkSync(which.sync(tool), join(this.bin, tool));
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.write(
      { '.gitconfig': '[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n' },
      this.home,
    );
    this.git('init', '-q');
  }

  close(): void {
    this.#server.close();
    rmSync(this.root, { recursive: true, force: true });
  }

  git(...args: string[]): string {
    return execFileSync('git', args, {
      cwd: this.repo,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: Infinity,
    }).trimEnd();
  }

  /** Null deletes. */
  write(files: Files, folder = this.repo): this {
    for (const [name, content] of Object.entries(files)) {
      const path = resolve(folder, name);
      mkdirSync(dirname(path), { recursive: true });
      if (content === null) rmSync(path);
      else writeFileSync(path, content);
    }
    return this;
  }

  commit(files: Files = {}): string {
    // One shell for all three commands, because forking the test's large process is the slow part.
    const script = 'git add -A && git commit -q --allow-empty -m change && git rev-parse HEAD';
    return execFileSync('sh', ['-c', script], {
      cwd: this.write(files).repo,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  /** Commits `base` on main, and `change` on a new branch. */
  branch(base: Files, change: Files): this {
    this.commit(base);
    this.git('checkout', '-q', '-b', 'feature');
    this.commit(change);
    return this;
  }

  userConfig(yaml: string, name = 'config.yaml'): this {
    return this.write({ [`.config/adversarial-review/${name}`]: yaml }, this.home);
  }

  executable(name: string, script: string): this {
    rmSync(join(this.bin, name), { force: true });
    writeFileSync(join(this.bin, name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    return this;
  }

  /** Installs stand-ins for these CLIs. They answer probes themselves, and every other call by `script`. */
  reviewers(names: string[], script?: (call: Call) => StandInAction | Promise<StandInAction>): this {
    this.#script = script ?? this.#script;
    for (const name of names) {
      const servers = name === 'codex' ? '[]' : '{"mcpServers":{}}';
      const probes = `case $1 in --version) echo "${name} 1.2.3"; exit;; mcp) echo '${servers}'; exit;; features|sandbox|login|auth|models|info|--offline) exit;; esac`;
      this.executable(name, `${probes}\nexec '${process.execPath}' '${STAND_IN}' '${this.#socket}' ${name} "$@"`);
    }
    return this;
  }

  exec(file: string, args: string[], { cwd = this.repo, env, input = '' }: RunOptions = {}) {
    return execa(file, args, {
      cwd,
      env: { ...this.env, ...env },
      extendEnv: false,
      input,
      reject: false,
      maxBuffer: 1e9,
    });
  }

  /** Runs a command of the CLI in this process or, in `test:real`, in a process of its own. */
  cli(args: string[], options: RunOptions = {}): Promise<CommandResult> {
    const { cwd = this.repo, env } = options;
    if (process.env.REAL)
      return this.spawn(args, options).then(({ exitCode = -1, stdout, stderr }) => ({ exitCode, stdout, stderr }));
    return runInProcess(args, { ...options, cwd, env: { ...this.env, ...env } });
  }

  /** Starts the built CLI as a process of its own, which a test can signal. */
  spawn(args: string[], options?: RunOptions) {
    return this.exec(process.execPath, [CLI, ...args], options);
  }

  /** The report of a command that has to succeed. It is checked against the published schema. */
  async report(args: string[], options?: RunOptions): Promise<Report> {
    const { exitCode, stdout, stderr } = await this.cli(args, options);
    if (exitCode !== 0) throw new Error(`exit ${exitCode}: ${stderr}`);
    const report: unknown = JSON.parse(stdout);
    reportSchema.parse(report);
    return report as Report;
  }

  run(...args: string[]): Promise<Report> {
    return this.report(['run', ...args]);
  }

  /** What a command that has to be refused says. */
  async refusal(args: string[], options?: RunOptions): Promise<string> {
    const { exitCode, stdout, stderr } = await this.cli(args, options);
    if (exitCode !== 2 || stdout || /\n\s+at |a bug/.test(stderr))
      throw new Error(`not a clean refusal, exit ${exitCode}: ${stdout} ${stderr}`);
    return stderr;
  }

  /** Every file under a folder, with its bytes. */
  contents(folder = this.repo): Record<string, string> {
    const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    return Object.fromEntries(
      files.map(({ parentPath, name }) => [
        join(parentPath, name).slice(folder.length + 1),
        readFileSync(join(parentPath, name), 'latin1'),
      ]),
    );
  }
}
