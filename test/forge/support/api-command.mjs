// The `api --include` command, as the stand-ins for gh and glab both play it.
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

export async function playApiCommand(server, prefix, headers) {
  const string = { type: 'string' };
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { method: string, input: string, header: string, include: { type: 'boolean' } },
  });
  const options = { method: values.method, path: prefix + positionals[1], headers };
  const response = await new Promise((resolve) =>
    request(server, options, resolve).end(values.input && readFileSync(0)),
  );
  const headerLines = Object.entries(response.headers).map(([name, value]) => `${name}: ${String(value)}\r\n`);
  process.stdout.write(`HTTP/1.1 ${response.statusCode} Status\n${headerLines.join('')}\r\n${await text(response)}`);
  process.exitCode = response.statusCode >= 400 ? 1 : 0;
}
