// The events that the simulated provider streams on each API.

export interface StreamedReply {
  text: string;
  input: number;
  output: number;
  cutOff?: boolean;
}

const data = (payload: object) => `data: ${JSON.stringify(payload)}\n\n`;
const event = (type: string, fields = {}) => `event: ${type}\n${data({ type, ...fields })}`;
const halves = (text: string) => [text.slice(0, text.length >> 1), text.slice(text.length >> 1)];

export const STREAMS: Record<string, (reply: StreamedReply) => string[]> = {
  '/chat/completions': ({ text, input, output, cutOff }) => [
    data({ choices: [{ delta: { role: 'assistant', reasoning_content: '{"findings": []}' } }] }),
    ...halves(text).map((content) => data({ choices: [{ delta: { content }, finish_reason: null }] })),
    `${data({ choices: [{ delta: {}, finish_reason: cutOff ? 'length' : 'stop' }] })}${data({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } })}data: [DONE]\n\n`,
  ],
  '/responses': ({ text, input, output, cutOff }) => {
    const message = (content: string, phase?: string) => ({
      type: 'message',
      phase,
      content: [{ type: 'output_text', text: content }],
    });
    const status = cutOff ? 'incomplete' : 'completed';
    const response = {
      status,
      output: [message('Let me look.', 'commentary'), message(text)],
      usage: { input_tokens: input, output_tokens: output },
    };
    return [
      event('response.created', { response: { status: 'in_progress', error: null } }),
      ...['Let me look.', ...halves(text)].map((delta) => event('response.output_text.delta', { delta })),
      event(`response.${status}`, { response }),
    ];
  },
  '/messages': ({ text, input, output, cutOff }) => [
    event('message_start', {
      message: { usage: { input_tokens: input - 1, cache_read_input_tokens: 1, output_tokens: 1 } },
    }),
    event('content_block_delta', { delta: { type: 'thinking_delta', thinking: '{"findings": []}' } }) + event('ping'),
    ...halves(text).map((part) => event('content_block_delta', { delta: { type: 'text_delta', text: part } })),
    event('message_delta', {
      delta: { stop_reason: cutOff ? 'max_tokens' : 'end_turn' },
      usage: { output_tokens: output },
    }) + event('message_stop'),
  ],
};
