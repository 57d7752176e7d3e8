// A local HTTP server that plays a model for the real CLIs. A script decides each of its turns, and it records every
// request.

import { once } from 'node:events';
import { createServer, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text as readAll } from 'node:stream/consumers';
import type { ToolCall } from '../../backends/doctor/fixture.ts';
import { at, listAt, textAt, tryParseJson } from '../platform/json.ts';
import { encoderFor, generated, serverSentEvent, type Turn } from './wire-formats.ts';

/** What the model does next: answer, call a tool, or fail as a provider would. */
export type ModelAction = { answer: object } | { call: ToolCall } | { status: number; message: string; code?: string };

export type ModelRequest = { route: string; body: string; tools: string[]; key: string };

export type ScriptedModel = { url: string; requests: ModelRequest[]; close(): void };

/** A stand-in for every provider's API, on loopback. As a proxy it lets nothing through. */
export async function startScriptedModel(script: (request: ModelRequest) => ModelAction): Promise<ScriptedModel> {
  const requests: ModelRequest[] = [];
  const respond = (route: string, key: string, body: string, response: ServerResponse) => {
    const sent = tryParseJson(body);
    const request = { route, body, tools: toolsIn(sent), key };
    requests.push(request);
    const reply = (status: number, value: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(value));
    const refuse = (status: number, message: string, code?: string) =>
      reply(status, { error: { code: code ?? status, message } });

    const other = OTHER_ROUTES.find(([pattern]) => pattern.test(route));
    if (other) return reply(200, other[1]);
    const encode = encoderFor(route);
    // grok asks for a title on the side, and carries on without one.
    if (!encode || !sent || request.tools.includes('session_title')) return refuse(404, 'not scripted');
    const action = script(request);
    if ('status' in action) return refuse(action.status, action.message, action.code);
    const events = encode(turnOf(action, request.tools), `call_${requests.length}`, textAt(sent, 'model') ?? '');
    return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(events.map(serverSentEvent).join(''));
  };

  const server = createServer((request, response) => {
    readAll(request).then(
      (body) => respond(request.url?.split('?')[0] ?? '', request.headers.authorization ?? '', body, response),
      () => response.destroy(),
    );
  });
  // Without an answer, Node's `fetch` asks for the tunnel again without end.
  server.on('connect', (_, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    close: () => server.close().closeAllConnections(),
  };
}

// What CLIs ask besides turns. The last is gemini asking a small model which large one to use.
const OTHER_ROUTES: [RegExp, object][] = [
  [/^\/v1\/models$/, { object: 'list', data: [{ id: 'scripted-model' }] }],
  [/count_?tokens$/i, { input_tokens: 100, totalTokens: 100 }],
  [
    /:generateContent$/,
    generated({
      text: JSON.stringify({
        complexity_score: 90,
        complexity_reasoning: '-',
        reasoning: '-',
        model_choice: 'pro',
        next_speaker: 'user',
      }),
    }),
  ],
];

/** claude takes a structured answer as a call of a tool. */
function turnOf(action: { answer: object } | { call: ToolCall }, tools: string[]): Turn {
  if ('call' in action) return action;
  return tools.includes('StructuredOutput')
    ? { call: ['StructuredOutput', { ...action.answer }] }
    : { text: JSON.stringify(action.answer) };
}

function toolsIn(holder: unknown): string[] {
  return ['tools', 'functionDeclarations', 'input'].flatMap((key) =>
    listAt(holder, key).flatMap((entry) => {
      if (key === 'input' || at(entry, 'tools') || at(entry, 'functionDeclarations')) return toolsIn(entry);
      return textAt(entry, 'function.name') ?? textAt(entry, 'name') ?? textAt(entry, 'type') ?? [];
    }),
  );
}
