// Plays `gh api` for tests that run without the real gh. It sends each request to the test's server, named by HTTP_PROXY.
import { existsSync } from 'node:fs';
import { playApiCommand } from '../forge/support/api-command.mjs';

const { GH_HOST, GH_TOKEN, HOME, HTTP_PROXY } = process.env;
if (GH_HOST !== 'github.localhost' || !(GH_TOKEN || existsSync(`${HOME}/.config/gh/hosts.yml`))) process.exit(4);
await playApiCommand(HTTP_PROXY, `http://api.${GH_HOST}/`, {});
