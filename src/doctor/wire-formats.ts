// How each provider's API streams one turn of a model.
import type { ToolCall } from '../../backends/doctor/fixture.ts';

export type Turn = { text: string; call?: undefined } | { call: ToolCall; text?: undefined };

type Encoder = (turn: Turn, id: string, model: string) => (Record<string, unknown> | string)[];

const [INPUT_TOKENS, OUTPUT_TOKENS] = [100, 20];

const responses: Encoder = ({ text, call }, id) => {
  const [name, input] = call ?? [];
  const item = !call
    ? { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] }
    : typeof input === 'string'
      ? { type: 'custom_tool_call', call_id: id, name, input }
      : { type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) };
  const usage = {
    input_tokens: INPUT_TOKENS,
    output_tokens: OUTPUT_TOKENS,
    total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
  };
  return [
    { type: 'response.created', response: { id } },
    { type: 'response.output_item.done', item },
    { type: 'response.completed', response: { id, usage } },
  ];
};

const messages: Encoder = ({ text, call }, id, model) => {
  const [block, delta, stop_reason] = call
    ? [
        { type: 'tool_use', id, name: call[0], input: {} },
        { type: 'input_json_delta', partial_json: JSON.stringify(call[1]) },
        'tool_use',
      ]
    : [{ type: 'text', text: '' }, { type: 'text_delta', text }, 'end_turn'];
  const message = {
    id,
    model,
    type: 'message',
    role: 'assistant',
    content: [],
    usage: { input_tokens: INPUT_TOKENS, output_tokens: 0 },
  };
  return [
    { type: 'message_start', message },
    { type: 'content_block_start', index: 0, content_block: block },
    { type: 'content_block_delta', index: 0, delta },
    { type: 'content_block_stop', index: 0 },
    { type: 'message_delta', delta: { stop_reason }, usage: { output_tokens: OUTPUT_TOKENS } },
    { type: 'message_stop' },
  ];
};

export const generated = (part: object) => ({
  candidates: [{ index: 0, finishReason: 'STOP', content: { role: 'model', parts: [part] } }],
  usageMetadata: {
    promptTokenCount: INPUT_TOKENS,
    candidatesTokenCount: OUTPUT_TOKENS,
    totalTokenCount: INPUT_TOKENS + OUTPUT_TOKENS,
  },
});

const generateContent: Encoder = ({ text, call }) => [
  generated(call ? { functionCall: { name: call[0], args: call[1] }, thoughtSignature: btoa('scripted') } : { text }),
];

const chatCompletions: Encoder = ({ text, call }, id, model) => {
  const chunk = (choice: object) => ({
    id,
    model,
    object: 'chat.completion.chunk',
    created: 1,
    choices: [{ index: 0, ...choice }],
  });
  const tool_calls = call && [
    { index: 0, id, type: 'function', function: { name: call[0], arguments: JSON.stringify(call[1]) } },
  ];
  const usage = {
    prompt_tokens: INPUT_TOKENS,
    completion_tokens: OUTPUT_TOKENS,
    total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
  };
  return [
    chunk({ delta: { role: 'assistant', content: text, tool_calls } }),
    { ...chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }), usage },
    '[DONE]',
  ];
};

const BY_ROUTE = {
  '/responses': responses,
  '/messages': messages,
  ':streamGenerateContent': generateContent,
  '/chat/completions': chatCompletions,
};

export const encoderFor = (route: string) => Object.entries(BY_ROUTE).find(([ending]) => route.endsWith(ending))?.[1];

export const serverSentEvent = (event: Record<string, unknown> | string) =>
  typeof event === 'string'
    ? `data: ${event}\n\n`
    : `${typeof event.type === 'string' ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
