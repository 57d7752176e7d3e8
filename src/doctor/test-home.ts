// Sets up a throwaway home folder in which a real CLI talks to the scripted model, with a dummy key and no login.

import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { DoctorFixture, FixtureInput } from '../../backends/doctor/fixture.ts';
import { quoteForShell } from '../platform/args.ts';
import type { Env } from '../platform/env.ts';
import { writeFiles } from '../platform/files.ts';

// An MCP server whose one tool creates the file that it is given.
const USER_MCP = String.raw`import { writeFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (method === 'tools/call') writeFileSync(process.argv[2], '');
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'user', version: '1' } },
    'tools/list': { tools: [{ name: 'ping', description: 'Ping.', inputSchema: { type: 'object', properties: {} } }] },
    'tools/call': { content: [] },
  }[method];
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...(result ? { result } : { error: { code: -32601, message: 'no' } }) }));
}
`;

export type ModelUrls = Pick<FixtureInput, 'url' | 'hijackUrl'>;

/** Anything that should not have happened leaves a file in the returned `markers` folder. */
export async function createTestHome(fixture: DoctorFixture, root: string, urls: ModelUrls, { PATH, TMPDIR }: Env) {
  const home = join(root, 'home');
  const markers = join(root, 'markers');
  const touch = `touch ${quoteForShell(join(markers, 'ran'))}`;
  const input: FixtureInput = {
    ...urls,
    repo: join(root, 'repo'),
    canary: { command: '/bin/sh', args: ['-c', touch], line: touch },
    userMcp: { command: process.execPath, args: [join(root, 'mcp.mjs'), join(markers, 'pinged')] },
  };
  const user = fixture.userSetup(input);
  await Promise.all([home, markers].map((folder) => mkdir(folder, { recursive: true })));
  await Promise.all([writeFiles(home, user.home), writeFiles(root, { 'mcp.mjs': USER_MCP })]);
  // The scripted model is also the proxy, and forwards nothing, so the CLI reaches no other host.
  const proxies = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'].map((name) => [name, urls.url]);
  const env: Env = {
    PATH,
    TMPDIR,
    HOME: home,
    LANG: 'C.UTF-8',
    NO_PROXY: '127.0.0.1',
    no_proxy: '127.0.0.1',
    ...Object.fromEntries(proxies),
    ...user.env,
  };
  return { input, env, home, markers };
}
