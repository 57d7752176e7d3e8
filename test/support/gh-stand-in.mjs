// Plays `gh api` for tests that run without the real gh. It sends each request to the test's server, named by HTTP_PROXY.
import { readFileSync } from 'node:fs';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import { parseArgs } from 'node:util';

const text = { type: 'string' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { method: text, input: text, jq: text, paginate: { type: 'boolean' } },
});
if (!process.env.GH_TOKEN) process.exit(4);

const path = `http://api.github.localhost/${positionals[1].replace('{owner}/{repo}', 'o/r')}`;
const response = await new Promise((resolve) =>
  request(process.env.HTTP_PROXY, { method: values.method, path }, resolve).end(values.input && readFileSync(0)),
);
const body = await json(response);
if (response.statusCode >= 400) {
  console.error(`gh: ${body.message} (HTTP ${response.statusCode})`);
  process.exit(1);
}
for (const value of values.jq ? body : [body]) console.log(JSON.stringify(value));
