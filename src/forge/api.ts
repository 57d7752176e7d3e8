// Calls a forge's REST API over any transport. It checks answers, follows pages, waits when the forge asks us to, and
// turns a refusal into an error with the forge's own reason.

import { setTimeout } from 'node:timers/promises';
import * as z from 'zod';
import type { Context } from '../platform/context.ts';
import { UsageError } from '../platform/errors.ts';
import { at, isRecord, tryParseJson } from '../platform/json.ts';
import { unique } from '../platform/lists.ts';
import { clip, printableLine } from '../platform/text.ts';

/** `action` completes the words "cannot …". */
export type ApiRequest = {
  method: 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
  path: string;
  action: string;
  body?: object;
};

/** The names of the headers are in lower case. */
export type ApiResponse = { status: number; headers: Record<string, string>; text: string };

type Transport = {
  send: (request: ApiRequest) => Promise<ApiResponse>;
  /** What the user can do when the forge does not accept their login. */
  loginHint: string;
  /** The query parameter that asks for the longest pages. */
  pageSize: string;
};

class Refusal extends UsageError {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

export const isRefusal = (error: unknown, ...statuses: number[]) =>
  error instanceof Refusal && statuses.includes(error.status);

export const commitId = z.string().regex(/^[0-9a-f]{40,64}$/);

/** A time in milliseconds, or 0 if the forge gives none. */
export const time = z.string().transform(Date.parse).pipe(z.number()).catch(0);

const MAX_RETRIES = 3;
const MAX_WAIT_SECONDS = 60;
const MAX_PAGES = 200;

export type Api = ReturnType<typeof createApi>;

export function createApi(
  { send, loginHint, pageSize }: Transport,
  { signal, log }: Pick<Context, 'signal' | 'log'>,
  sleep = (ms: number) => setTimeout(ms, undefined, { signal }),
) {
  async function call(request: ApiRequest): Promise<ApiResponse> {
    for (let retries = 0; ; retries++) {
      const response = await send(request);
      if (response.status >= 200 && response.status < 300) return response;
      const seconds = secondsToWait(request, response, retries);
      if (seconds === undefined || seconds > MAX_WAIT_SECONDS || retries === MAX_RETRIES) {
        throw refusal(
          request,
          response,
          seconds === undefined ? hintFor(response, loginHint) : `try again in ${seconds} s`,
        );
      }
      log.line(`forge: HTTP ${response.status}, so waiting ${seconds} s`);
      await sleep(seconds * 1000);
    }
  }

  return {
    text: async (path: string, action: string) => (await call({ method: 'GET', path, action })).text,

    get: async <T>(path: string, schema: z.ZodType<T>, action: string) =>
      parse(await call({ method: 'GET', path, action }), schema, action),

    post: async <T>(path: string, body: object, schema: z.ZodType<T>, action: string) =>
      parse(await call({ method: 'POST', path, action, body }), schema, action),

    /** For a change whose answer may be empty, and is not needed. */
    send: (method: ApiRequest['method'], path: string, action: string, body?: object) =>
      call({ method, path, action, body }),

    /** Pages are asked for by number, because a link to the next page could lead to another host. */
    async list<T>(path: string, schema: z.ZodType<T>, action: string): Promise<T[]> {
      const items: T[] = [];
      for (let page = 1; page <= MAX_PAGES; page++) {
        const response = await call({
          method: 'GET',
          path: `${path}${path.includes('?') ? '&' : '?'}${pageSize}&page=${page}`,
          action,
        });
        const onPage = parse(response, z.array(schema), action);
        items.push(...onPage);
        const { link = '', 'x-total-count': total } = response.headers;
        if (!link.includes('rel="next"') && !(onPage.length > 0 && items.length < Number(total))) return items;
      }
      throw new UsageError(`cannot ${action}: there are more than ${MAX_PAGES} pages`);
    },
  };
}

function parse<T>({ text }: ApiResponse, schema: z.ZodType<T>, action: string): T {
  const parsed = schema.safeParse(tryParseJson(text));
  if (parsed.success) return parsed.data;
  throw new UsageError(
    `cannot ${action}: the answer is not what the forge's API documents; check the host and --forge`,
  );
}

// GitHub's docs ask for this wait after a secondary rate limit that names none.
const SECONDARY_LIMIT_SECONDS = 60;

/** Returns undefined if waiting would not help. A POST that met a server's error may have been carried out, so it is not repeated. */
function secondsToWait(
  { method }: ApiRequest,
  { status, headers, text }: ApiResponse,
  retries: number,
): number | undefined {
  const mayPass = status >= 500 && status <= 504 && status !== 501 && method !== 'POST';
  if (!(status === 403 || status === 429 || mayPass)) return undefined;
  const { 'retry-after': after, 'x-ratelimit-remaining': remaining, 'x-ratelimit-reset': reset } = headers;
  if (after && /^\d+$/.test(after)) return Number(after);
  const until = after ? Date.parse(after) : remaining === '0' ? Number(reset) * 1000 : Number.NaN;
  if (!Number.isNaN(until)) return Math.max(0, Math.ceil((until - Date.now()) / 1000));
  if (mayPass) return retries;
  return status === 429 || /secondary rate limit/i.test(text) ? SECONDARY_LIMIT_SECONDS : undefined;
}

/** A workflow's token is logged in already, and lacks a permission. */
const hintFor = ({ text }: ApiResponse, loginHint: string) =>
  text.includes('not accessible by integration')
    ? "give the workflow's job the permission `pull-requests: write`"
    : loginHint;

function refusal({ action }: ApiRequest, { status, text }: ApiResponse, hint: string): Refusal {
  const json = tryParseJson(text);
  const reasons =
    json === undefined ? [text.startsWith('<') ? '' : text] : REASON_KEYS.flatMap((key) => textsIn(at(json, key)));
  const reason = clip(printableLine(unique(reasons.filter(Boolean)).join(': ')), 400) || 'no reason was given';
  const fix =
    status === 404
      ? `; check the number, and pass --repo OWNER/NAME or the URL; if the repository is private, ${hint}`
      : [401, 403, 429].includes(status)
        ? `; ${hint}`
        : '';
  return new Refusal(status, `cannot ${action}: ${reason} (HTTP ${status})${fix}`);
}

const REASON_KEYS = ['message', 'errors', 'error', 'error_description'];

/** A reason is a text, a list of reasons, an object with a `message`, or an object with reasons by field. */
function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  if (Array.isArray(value)) return value.flatMap(textsIn);
  if (!isRecord(value)) return [];
  if (value.message) return textsIn(value.message);
  return [
    Object.entries(value)
      .map(([field, reasons]) => `${field} ${textsIn(reasons).join(', ')}`)
      .join(', '),
  ];
}

/** For a promise's `catch`: gives `value` if the forge refused with one of these statuses. */
export const ifRefused =
  <T>(statuses: number[], value: T) =>
  (error: unknown) =>
    isRefusal(error, ...statuses) ? value : Promise.reject(error);
