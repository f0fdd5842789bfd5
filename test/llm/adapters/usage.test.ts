import { expect, test } from 'vitest';
import { chat } from '../../../src/llm/adapters/chat.js';
import { messages } from '../../../src/llm/adapters/messages.js';
import { responses } from '../../../src/llm/adapters/responses.js';

function read(adapter, ...events) {
  const reply = { text: '' };
  for (const event of events) adapter.read(event, reply);
  return reply;
}

test.each([
  [
    'OpenAI',
    {
      total_tokens: 130,
      prompt_tokens_details: { cached_tokens: 40, cache_write_tokens: 5 },
      completion_tokens_details: { reasoning_tokens: 20 },
    },
    { inputTokens: 100, cachedInputTokens: 40, cacheWriteTokens: 5, outputTokens: 30, reasoningTokens: 20 },
  ],
  ['Gemini', { total_tokens: 1030 }, { outputTokens: 930, reasoningTokens: 900 }],
  [
    'xAI',
    { total_tokens: 1030, completion_tokens_details: { reasoning_tokens: 900 }, cost_in_usd_ticks: 25e8 },
    { outputTokens: 930, reasoningTokens: 900, cost: 0.25 },
  ],
  ['DeepSeek', { prompt_cache_hit_tokens: 64 }, { inputTokens: 100, cachedInputTokens: 64 }],
  ['a free model on OpenRouter', { cost: 0 }, { cost: 0 }],
  ['a server that sends nulls', { total_tokens: null, prompt_tokens_details: null }, { outputTokens: 30 }],
])('the Chat usage of %s is read', (_, usage, expected) => {
  expect(read(chat, { usage: { prompt_tokens: 100, completion_tokens: 30, ...usage } })).toMatchObject(expected);
});

test('the usage of Responses is read', () => {
  const usage = {
    input_tokens: 100,
    input_tokens_details: { cached_tokens: 40 },
    output_tokens: 30,
    output_tokens_details: { reasoning_tokens: 20 },
  };
  expect(read(responses, { type: 'response.completed', response: { usage } })).toMatchObject({
    inputTokens: 100,
    cachedInputTokens: 40,
    outputTokens: 30,
    reasoningTokens: 20,
  });
});

test('the usage of Messages adds the cached tokens to the input, over two events', () => {
  const start = { input_tokens: 10, cache_read_input_tokens: 60, cache_creation_input_tokens: 30, output_tokens: 1 };
  const end = { input_tokens: 10, output_tokens: 30, output_tokens_details: { thinking_tokens: 20 } };
  expect(read(messages, { message: { usage: start } }, { usage: end })).toMatchObject({
    inputTokens: 100,
    cachedInputTokens: 60,
    cacheWriteTokens: 30,
    outputTokens: 30,
    reasoningTokens: 20,
  });
});
