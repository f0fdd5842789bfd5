// Reads the `usage` object of each API, in all the variants that vendors send.
import * as z from 'zod';
import { loose, type ReplyUsage } from './adapter.js';

const amount = loose(z.number().nonnegative());
const inputDetails = loose(z.object({ cached_tokens: amount, cache_write_tokens: amount }));
const outputDetails = loose(z.object({ reasoning_tokens: amount, thinking_tokens: amount }));
const TICKS_PER_DOLLAR = 1e10;

export const usage = loose(
  z.object({
    // Chat
    prompt_tokens: amount,
    completion_tokens: amount,
    total_tokens: amount,
    prompt_tokens_details: inputDetails,
    completion_tokens_details: outputDetails,
    // Responses and Messages
    input_tokens: amount,
    output_tokens: amount,
    input_tokens_details: inputDetails,
    output_tokens_details: outputDetails,
    // Messages
    cache_read_input_tokens: amount,
    cache_creation_input_tokens: amount,
    // DeepSeek
    prompt_cache_hit_tokens: amount,
    // OpenRouter and LiteLLM
    cost: amount,
    // xAI
    cost_in_usd_ticks: amount,
  }),
);

type RawUsage = NonNullable<z.output<typeof usage>>;

function costOf({ cost, cost_in_usd_ticks: ticks }: RawUsage): number | undefined {
  return cost ?? (ticks === undefined ? undefined : ticks / TICKS_PER_DOLLAR);
}

/** For Chat and Responses, whose input count includes the cached tokens. */
export function readOpenAiUsage(raw: RawUsage, reply: ReplyUsage): void {
  const input = raw.prompt_tokens ?? raw.input_tokens;
  const output = raw.completion_tokens ?? raw.output_tokens;
  const cache = raw.prompt_tokens_details ?? raw.input_tokens_details;
  const reasoning = (raw.completion_tokens_details ?? raw.output_tokens_details)?.reasoning_tokens;
  // Gemini and xAI bill thinking as output, but count it only in the total.
  const uncounted = input && output !== undefined ? Math.max(0, (raw.total_tokens ?? 0) - input - output) : 0;
  update(reply, {
    inputTokens: input,
    cachedInputTokens: cache?.cached_tokens ?? raw.prompt_cache_hit_tokens,
    cacheWriteTokens: cache?.cache_write_tokens,
    outputTokens: (output ?? 0) + uncounted,
    reasoningTokens: Math.max(reasoning ?? 0, uncounted),
    cost: costOf(raw),
  });
}

/** For Messages, whose input count leaves out the cached tokens. */
export function readAnthropicUsage(raw: RawUsage, reply: ReplyUsage): void {
  const { input_tokens: uncached = 0, cache_read_input_tokens: read, cache_creation_input_tokens: written } = raw;
  update(reply, {
    inputTokens: uncached + (read ?? 0) + (written ?? 0),
    cachedInputTokens: read,
    cacheWriteTokens: written,
    outputTokens: raw.output_tokens,
    reasoningTokens: raw.output_tokens_details?.thinking_tokens,
    cost: costOf(raw),
  });
}

/** A stream may report usage more than once. The counts are cumulative, and a later report may leave some out. */
function update(reply: ReplyUsage, report: ReplyUsage): void {
  for (const name of Object.keys(report) as (keyof ReplyUsage)[]) {
    const value = report[name];
    if (value !== undefined) reply[name] = Math.max(value, reply[name] ?? 0);
  }
}
