// What the forges of the tests share: a server on loopback, pages, and the diff of a pull request.
import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';
import { onTestFinished } from 'vitest';
import { readMarker } from '../../../src/post/marker.ts';
import type { TestBox } from '../../support/box.ts';

export type Request = { method: string; url: URL; headers: IncomingHttpHeaders; body: Buffer };
/** A text or a buffer is sent as it is, and any other value as JSON. */
export type Answer = [status: number, value: unknown, headers?: Record<string, string>];

/** As an answer, this carries the request out and then closes the connection without a word. */
export const DROP: Answer = [0, ''];

/** `intercept` answers a request in place of `answer`, if it returns anything. */
export async function serve(answer: (request: Request) => Answer) {
  const requests: Request[] = [];
  const state = { requests, host: '', url: '', intercept: (_request: Request): Answer | undefined => undefined };
  const server = createServer((incoming, response) => {
    void buffer(incoming).then((body) => {
      const { method = '', url = '', headers } = incoming;
      const request = { method, url: new URL(url, state.url), headers, body };
      requests.push(request);
      const intercepted = state.intercept(request);
      const [status, value, extra] = intercepted && intercepted !== DROP ? intercepted : answer(request);
      if (intercepted === DROP) return void response.destroy();
      const isRaw = typeof value === 'string' || Buffer.isBuffer(value);
      response.writeHead(status, { 'content-type': isRaw ? 'text/plain' : 'application/json', ...extra });
      response.end(isRaw ? value : JSON.stringify(value));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`;
  return Object.assign(state, { host, url: `http://${host}` });
}

export function page(items: unknown[], url: URL): Answer {
  const size = Number(url.searchParams.get('per_page') ?? 20);
  const end = size * Number(url.searchParams.get('page') ?? 1);
  // The link leads nowhere, because it must not be followed.
  return [200, items.slice(end - size, end), end < items.length ? { link: '<http://127.0.0.1:1/>; rel="next"' } : {}];
}

/** The changed files, each with the pairs of old and new numbers of the lines that its diff shows. */
export function diffBetween(box: TestBox, base: string, head: string) {
  const sections = box.git('diff', '-M', base, head).split(/^diff --git /m);
  return sections.slice(1).map((section) => {
    const [, oldPath = '', path = ''] = /^a\/(\S+) b\/(\S+)/.exec(section) ?? [];
    const patch = /^@@[^]*/m.exec(section)?.[0] ?? '';
    const lines: { old?: number; new?: number; hunk: number }[] = [];
    let [oldLine, newLine, hunk] = [0, 0, 0];
    for (const line of patch.split('\n')) {
      const header = /^@@ -(\d+)\S* \+(\d+)/.exec(line);
      if (header) [oldLine, newLine, hunk] = [Number(header[1]), Number(header[2]), hunk + 1];
      else if (/^[-+ ]/.test(line)) {
        lines.push({
          old: line[0] === '+' ? undefined : oldLine++,
          new: line[0] === '-' ? undefined : newLine++,
          hunk,
        });
      }
    }
    return { oldPath, path, patch, lines };
  });
}

/** A pull request of the box's branch `feature`, as a test sees it on any forge. */
export type TestForge = {
  number: number;
  repo: string;
  host: string;
  /** The pull request's page. */
  page: string;
  /** Commits these files to the pull request. */
  push(files: Record<string, string | null>): Promise<string>;
  pushToTrunk(files: Record<string, string>): Promise<unknown>;
  posted: () => Promise<Posted>;
  /** The variables with which a command runs as that account. */
  loginOf(who: Account): Record<string, string>;
  /** Replies as a person would: in the thread whose first comment has `inThread` in it, or else outside any. */
  say(who: Account, body: string, inThread?: string): Promise<unknown>;
  deleteSummaries(): Promise<unknown>;
};

/** `me` is the default, and opened the pull request. It and `writer` have write access, and `bot` is the CI's account. */
export type Account = 'me' | 'bot' | 'writer' | 'stranger';

/** `bodies` are the texts that came with reviews, and `comments` the first of each thread. A deleted line has a negative number. */
export type Posted = {
  summaries: string[];
  bodies: string[];
  comments: { path: string; line: number; body: string }[];
  replies: string[];
};

export function isSummary(body: string): boolean {
  const marker = readMarker(body);
  return typeof marker === 'object' && marker.version === 2 && marker.summary !== undefined;
}

let lastTime = Date.UTC(2026, 0);

/** Each call is a second later than the one before. */
export const nextTime = () => new Date((lastTime += 1000)).toISOString();

/** Commits on `feature`, pushes that to `ref` of `remote`, and goes back to main. */
export function pushToFeature(box: TestBox, files: Record<string, string | null>, remote: string, ref: string): string {
  box.git('checkout', '-q', 'feature');
  const head = box.commit(files);
  box.git('push', '-q', '--force', remote, `HEAD:${ref}`);
  box.git('checkout', '-q', 'main');
  return head;
}

export function pushToMain(box: TestBox, files: Record<string, string>, remote: string): void {
  box.commit(files);
  box.git('push', '-q', remote, 'main');
}
