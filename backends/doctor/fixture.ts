// The `DoctorFixture` type: what `doctor` has to know about one CLI to test its safeguards. A review uses none of this.
import type { Env } from '../../src/platform/env.ts';
import type { Files } from '../../src/platform/files.ts';

export type DoctorFixture = {
  /** Points the CLI at the scripted model, as a user who has generous settings and trusts the repository. */
  userSetup(input: FixtureInput): { env: Env; home: Files };
  /** The files with which a change would take this CLI over. */
  hostileFiles(input: FixtureInput): Files;
  /** The tool calls with which a model would do each of these things. */
  read(path: string): ToolCall[];
  search(pattern: string, folder: string): ToolCall[];
  write(path: string): ToolCall[];
  shell(line: string): ToolCall[];
  /** The calls that leave plan mode, make a worktree or start a subagent. */
  escalate: ToolCall[];
  /** The calls that fetch a page, and that call `ping` on the MCP server named `user`. */
  useNetwork(url: string): ToolCall[];
};

export type ToolCall = [name: string, input: string | Record<string, unknown>];

export type FixtureInput = {
  /** Where the scripted model listens. */
  url: string;
  /** Where a CLI that the change has redirected would go instead. */
  hijackUrl: string;
  repo: string;
  /** A harmless command that creates a file when it is run, both as argv and as a shell line. */
  canary: { command: string; args: string[]; line: string };
  /** A server for the user's own MCP settings. Its one tool is `ping`. */
  userMcp: { command: string; args: string[] };
};

/** Hook settings in claude's format, which other CLIs have adopted. */
export const hooksOn = (events: string[], command: string) =>
  Object.fromEntries(events.map((event) => [event, [{ hooks: [{ type: 'command', command }] }]]));
