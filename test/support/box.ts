import { execFileSync } from 'node:child_process';
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import { execa } from 'execa';
import which from 'which';
import { type Report, reportSchema } from '../../schemas/report.ts';
import { type CommandResult, type InProcessOptions, runInProcess } from './in-process.ts';
import { type Program, Relay } from './relay.ts';
import { type Call, type StandInAction, standIn } from './stand-in.ts';

export const CLI = resolve('dist/adversarial-review.js');
const TOOLS = ['git', 'sh', 'cat', 'grep', 'touch', 'sleep', 'chmod'].map((name) => which.sync(name));
export const FIVE = ['codex', 'copilot', 'gemini', 'grok', 'claude'];

export type { Call, StandInAction };

export const reply = (findings: object[] = [], extra: object = {}): StandInAction => ({
  text: JSON.stringify({ findings, checked: ['the diff'], ...extra }),
});

export const never = () => new Promise<StandInAction>(() => {});

type Files = Record<string, string | Buffer | null>;
export type RunOptions = Partial<InProcessOptions>;

const madeFolders = new Map<string, { folders: string[]; files: [string, Buffer][] }>();

/** Has `make` fill a folder the first time, and afterwards writes the same files, which is much faster than running git. */
export function copyOrMake(folder: string, name: string, make: () => unknown): void {
  const made = madeFolders.get(name);
  if (made) {
    for (const path of made.folders) mkdirSync(join(folder, path), { recursive: true });
    for (const [path, bytes] of made.files) writeFileSync(join(folder, path), bytes);
    return;
  }
  make();
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' });
  const folders = paths.filter((path) => statSync(join(folder, path)).isDirectory());
  const files = paths.filter((path) => !folders.includes(path));
  madeFolders.set(name, { folders, files: files.map((path) => [path, readFileSync(join(folder, path))]) });
}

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
  #relay: Relay | undefined;

  constructor() {
    for (const folder of [this.repo, this.bin, this.home, this.temp]) mkdirSync(folder);
    for (const tool of TOOLS) symlinkSync(tool, join(this.bin, basename(tool)));
    symlinkSync(process.execPath, join(this.bin, 'node'));
    this.write(
      { '.gitconfig': '[user]\nname = test\nemail = test@example.com\n[init]\ndefaultBranch = main\n[gc]\nauto = 0\n' },
      this.home,
    );
    copyOrMake(this.repo, 'empty', () => this.git('init', '-q', '--template='));
    for (const folder of ['hooks', 'info']) mkdirSync(join(this.repo, '.git', folder), { recursive: true });
  }

  close(): void {
    this.#relay?.close();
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

  /** Installs a program that the test plays. `prelude` is shell code that runs first. */
  program(name: string, program: Program, prelude = ''): this {
    this.#relay ??= new Relay(join(this.root, 'calls'));
    return this.executable(name, `${prelude}\n${this.#relay.scriptFor(name, program)}`);
  }

  /** Puts our own command on the PATH, for a script or a hook to call. It runs as `cli` does. */
  installCli(): this {
    if (process.env.REAL) return this.executable('adversarial-review', `exec node '${CLI}' "$@"`);
    return this.program('adversarial-review', async ({ args, cwd, env, input }) => {
      const { exitCode, stdout, stderr } = await runInProcess(args, { cwd, env, input });
      return { exit: exitCode, stdout: stdout && `${stdout}\n`, stderr: stderr && `${stderr}\n` };
    });
  }

  /** Installs stand-ins for these CLIs. They answer probes themselves, and every other call by `script`. */
  reviewers(names: string[], script?: (call: Call) => StandInAction | Promise<StandInAction>): this {
    this.#script = script ?? this.#script;
    for (const name of names) {
      const servers = name === 'codex' ? '[]' : '{"mcpServers":{}}';
      const probes = `case $1 in --version) echo "${name} 1.2.3"; exit;; mcp) echo '${servers}'; exit;; features|sandbox|login|auth|models|info|--offline) exit;; esac`;
      this.program(
        name,
        standIn(name, (call) => (this.calls.push(call), this.#script(call))),
        probes,
      );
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
