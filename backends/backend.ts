// The `Backend` type: everything that we know about how to call one vendor's CLI. A backend only declares this.
// The runner in src/reviewers starts the processes.
import type { Login } from '../schemas/detection.ts';
import type { Usage } from '../schemas/report.ts';
import type { Env } from '../src/platform/env.ts';
import type { Files } from '../src/platform/files.ts';

/** What a seat may do: read the snapshot, edit it as a worker, or search the web with no snapshot at all. */
export type Access = 'read' | 'edit' | 'web';

export type Backend = {
  name: string;
  command: string;
  /** Whose model answers, unless the model's name says otherwise. A CLI that serves many vendors gives its own name. */
  vendor: string;
  testedVersion: string | null;
  /** How to install it and how to log in. Error messages end with these. */
  install: string;
  login: string;
  /** Login failures for which that advice is wrong, each with its own. */
  loginFailures?: { pattern: RegExp; fix: string }[];
  /** What we cannot vouch for. A backend with a caveat reviews only when named, and the report repeats the caveat. */
  caveat?: string;
  access: Access[];
  /** Set if it may have no tool to read the snapshot with, and so sees only the brief. */
  mayLackTools?: boolean;
  takesEffort: boolean;
  /** Whether its schema flag accepts an object that has optional keys. */
  takesOptionalKeys?: boolean;
  /** Set for a command from the user's config. It is not asked for its `--version`, and its arguments are not logged. */
  isUserCommand?: boolean;
  /** Whether these variables show that this CLI is the one calling us, and not a person in a terminal that it opened. */
  isCaller(env: Env, onTerminal: boolean): boolean;
  /** The variables that it may log in with. It gets no other variable that looks like a secret. */
  credentials: RegExp[];
  /** The variables that the user's own configuration of this CLI names for its login. It gets those too. */
  configuredVariables?(env: Env): string[];
  /** The variables that would turn off one of its safeguards. No CLI gets them. */
  unsafeVariables?: RegExp;
  /** The files and folders that it loads as instructions or settings. The snapshot renames them. */
  autoLoadedFiles: string[];
  /** A command that tells whether the user is logged in. `read` gives null if the output does not say. */
  loginProbe?: { args: string[]; read(output: Output): boolean | null };
  /** Which login a review would use, if that can be told. `probed` is the output of `loginProbe`. */
  activeLogin?(env: Env, probed?: Output): Login | undefined;
  /** A note for its model, appended to every brief. */
  briefNote?: string;
  /** For a CLI that attaches the file named after an `@` in its prompt. */
  escaping?: { escape(brief: string): string; unescape(reply: string): string };
  /** Settings files to write in the reviewers' working directory, by relative path. */
  settingsFiles?(access: Access): Files;
  /** Inspects this installation before any seat runs. `run` starts the CLI, and must not cause a model call. */
  probe?(launch: Launch, run: (args: string[]) => Promise<Output>): Promise<ProbeResult>;
  buildCommand(call: CallInput, probed: ProbeResult): CommandLine;
  parseOutput(output: Output): ParsedOutput;
  /** For a CLI whose own retries cannot be limited: the errors of the request that it is now retrying. */
  retriedErrors?(stderr: string): string[];
  harness?: Harness;
};

/** Where, and with what rights, a CLI is started. */
export type Launch = {
  executable: string;
  /** The working directory. The tree under review is its `checkout/`. */
  cwd: string;
  env: Env;
  access: Access;
};

export type CallInput = Launch & {
  /** A folder for this call alone, outside `cwd`. */
  folder: string;
  brief: string;
  briefFile: string;
  /** The reply's JSON Schema, as text and as a file. */
  schema: string;
  schemaFile: string;
  model?: string;
  effort?: string;
};

type CommandLine = {
  args: string[];
  env?: Env;
  stdin?: string;
  /** Files to write before the CLI starts, by absolute path. */
  files?: Files;
  /** A file that the CLI writes. `parseOutput` gets its text as `file`. */
  resultFile?: string;
};

export type Output = { exit: number | null; stdout: string; stderr: string; file?: string };

/** The model's reply, taken out of what the CLI printed. There may be some text even beside an error. */
export type ParsedOutput = {
  text: string;
  error?: string;
  model?: string;
  usage?: Usage;
  /** The files that the model opened and the commands that it ran, if the CLI tells. */
  opened?: string[];
};

export type ProbeResult = {
  /** The user's own MCP servers, which the command line has to turn off by name. */
  mcpServers?: string[];
  /** The CLI's own programs, which its sandbox has to be able to read. */
  ownFiles?: string[];
  /** Settings that this installation would reject. */
  unsupported?: string[];
  unverifiedSafeguards?: UnverifiedSafeguard[];
  /** Why the CLI must not run here at all. */
  refusal?: string;
};

/** A safeguard that a failed probe could not confirm, and what may happen without it. */
export type UnverifiedSafeguard = { safeguard: 'mcp_servers' | 'sandbox' | 'provider'; risk: string };

/** How to set this CLI up as an agent that calls us. */
export type Harness = {
  /** The name that it gives as an MCP client. */
  client: RegExp;
  /** The folder in which it looks for skills. */
  skills(env: Env): string;
  /** The same within a repository. */
  projectSkills: string;
  /** The path of Magpie's command file for it. */
  commandFile: string;
  /** The steps that register our MCP server with it, and have it pass on these variables. They hold no value. */
  registerMcp(variables: string[], env: Env): Registration;
  /** Which variables it keeps from us, and the way out. A reviewer's login failure ends with this. */
  withholds?: string;
};

/** A shell line, unless `step` says what else to do with it, and what the user has to know or do besides. */
type Registration = { command: string; step?: string; note?: string };
