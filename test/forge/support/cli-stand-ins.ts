// Plays `gh` and `glab` for tests that run without the real ones. Each sends its requests to the test's server.
import { existsSync } from 'node:fs';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';
import type { Program, ProgramCall } from '../../support/relay.ts';

/** The server is named by HTTP_PROXY. */
export const gh: Program = (call) => {
  const { GH_HOST, GH_TOKEN, HOME, HTTP_PROXY = '' } = call.env;
  if (GH_HOST !== 'github.localhost' || !(GH_TOKEN || existsSync(`${HOME}/.config/gh/hosts.yml`))) return { exit: 4 };
  return apiCommand(call, HTTP_PROXY, `http://api.${GH_HOST}/`, { authorization: `token ${GH_TOKEN ?? 'dummy'}` });
};

/** It knows only the token in GITLAB_TOKEN. */
export const glab: Program = (call) => {
  const { GITLAB_HOST, GITLAB_TOKEN = '' } = call.env;
  if (call.args[0] === '--version') return { stdout: 'glab 1.91.0 (0000000)\n' };
  if (call.args[0] === 'config') return { stdout: `${GITLAB_TOKEN}\n` };
  if (!GITLAB_TOKEN) return { stderr: 'Unauthenticated.\n', exit: 1 };
  if (call.args[0] === 'auth') return { stdout: `username=\npassword=${GITLAB_TOKEN}\n` };
  return apiCommand(call, `http://${GITLAB_HOST}`, '/api/v4/', { authorization: `Bearer ${GITLAB_TOKEN}` });
};

/** The `api --include` command, which both have. */
async function apiCommand(
  { args, input }: ProgramCall,
  server: string,
  prefix: string,
  headers: Record<string, string>,
) {
  const string = { type: 'string' } as const;
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { method: string, input: string, header: string, include: { type: 'boolean' } },
  });
  const options = { method: values.method, path: prefix + positionals[1], headers, agent: false };
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) =>
      request(server, options, resolve)
        .on('error', reject)
        .end(values.input && input),
    );
    const { statusCode = 0 } = response;
    const headerLines = Object.entries(response.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
    const stdout = `HTTP/1.1 ${statusCode} Status\n${headerLines.join('')}\r\n${await text(response)}`;
    return { stdout, exit: statusCode >= 400 ? 1 : 0 };
  } catch (error) {
    return { stderr: String(error), exit: 1 };
  }
}
