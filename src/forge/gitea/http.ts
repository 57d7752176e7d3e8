// Calls the API of Gitea or Forgejo with `fetch`. These are the only network calls that the tool makes itself.

import { Readable } from 'node:stream';
import type { Context } from '../../platform/context.ts';
import { timedOut } from '../../platform/deadline.ts';
import type { Env } from '../../platform/env.ts';
import { messageOf, UsageError } from '../../platform/errors.ts';
import { readText } from '../../platform/read-text.ts';
import { DIFF_LIMIT } from '../../platform/run-tool.ts';
import { type Api, type ApiRequest, type ApiResponse, createApi } from '../api.ts';
import type { Project } from '../forge.ts';

/** By now the environment holds only the tokens that are meant for this host. */
export function tokenIn(env: Env): string | undefined {
  const variable = ['GITEA_TOKEN', 'FORGEJO_TOKEN'].find((name) => env[name]?.trim());
  const token = variable && env[variable]?.trim();
  // `fetch` would put a value that is no valid header into its error.
  if (token && !/^[!-~]+$/.test(token)) throw new UsageError(`${variable} is not a token; set it to the token alone`);
  return token;
}

export const loginHintFor = ({ siteUrl }: Project) =>
  `set GITEA_URL=${siteUrl} and a GITEA_TOKEN with the scopes write:repository, write:issue and read:user (or FORGEJO_URL and FORGEJO_TOKEN)`;

export const giteaApi = (project: Project, context: Context): Api =>
  createApi(
    { send: (request) => send(project, request, context), loginHint: loginHintFor(project), pageSize: 'limit=50' },
    context,
  );

const MAX_REDIRECTS = 3;

/** A renamed repository answers with a redirect. One that leaves the site is not followed, so the token stays there. */
async function send({ siteUrl }: Project, request: ApiRequest, context: Context): Promise<ApiResponse> {
  let url = new URL(`${siteUrl}/api/v1/${request.path}`);
  for (let redirects = 0; ; redirects++) {
    const response = await fetchOnce(url, request, context);
    const { location } = response.headers;
    if (response.status < 300 || response.status >= 400 || !location) return response;
    const next = URL.canParse(location, url.href) ? new URL(location, url) : undefined;
    if (next?.origin !== url.origin || request.method !== 'GET' || redirects === MAX_REDIRECTS) {
      throw new UsageError(
        `cannot ${request.action}: ${url.origin} redirects to ${next?.origin ?? 'no valid address'}, which was not followed; set GITEA_URL to the site's own address`,
      );
    }
    url = next;
  }
}

async function fetchOnce(
  url: URL,
  { method, action, body }: ApiRequest,
  { env, signal, log }: Context,
): Promise<ApiResponse> {
  const token = tokenIn(env);
  const headers = { 'content-type': 'application/json', ...(token && { authorization: `token ${token}` }) };
  try {
    const response = await fetch(url, {
      method,
      headers,
      redirect: 'manual',
      signal,
      ...(body && { body: JSON.stringify(body) }),
    });
    log.line(`forge: ${method} ${url.href}: HTTP ${response.status}`);
    const text = response.body
      ? await readText(Readable.from(response.body as AsyncIterable<Uint8Array>), DIFF_LIMIT, 'the answer')
      : '';
    return { status: response.status, headers: Object.fromEntries(response.headers), text };
  } catch (error) {
    if (signal && timedOut(signal)) throw new UsageError(`cannot ${action}: ${url.origin} did not answer in time`);
    signal?.throwIfAborted();
    // `fetch` says only that it failed, and keeps the reason in `cause`.
    const reason = messageOf(error instanceof Error && error.cause ? error.cause : error).trim();
    throw new UsageError(
      `cannot ${action}: no answer from ${url.origin} (${reason}); check the address, or set GITEA_URL`,
    );
  }
}
