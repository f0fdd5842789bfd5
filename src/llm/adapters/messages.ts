import * as z from 'zod';
import { messagesToSend } from '../conversation.js';
import { readFinishReason } from '../vendors/finish-reasons.js';
import { type ApiAdapter, countThinking, loose, text } from './adapter.js';
import { readAnthropicUsage, usage } from './usage.js';

const block = z.object({ type: text, text, thinking: text, stop_reason: text });
const event = loose(
  z.object({
    type: text,
    error: z.unknown().optional(),
    message: loose(z.object({ usage })),
    delta: loose(block),
    content: loose(z.array(block)),
    stop_reason: text,
    usage,
  }),
);

function withBreakpoint(content: string): object[] {
  return [{ type: 'text', text: content, cache_control: { type: 'ephemeral' } }];
}

export const messages: ApiAdapter = {
  headers: { 'anthropic-version': '2023-06-01' },

  body(model, prompt, params) {
    const { system, schema } = prompt;
    const format = params.format === 'schema' ? { type: 'json_schema', schema: schema.schema } : undefined;
    return {
      model,
      system: params.cacheControl ? withBreakpoint(system) : system,
      messages: messagesToSend(prompt, params.cacheControl, withBreakpoint),
      stream: true,
      max_tokens: params.outputCap,
      output_config: format || params.effort ? { format, effort: params.effort } : undefined,
      temperature: params.temperature,
    };
  },

  read(payload, reply) {
    const data = event.parse(payload);
    if (!data) return;
    if (data.type === 'error' || data.error) reply.error = payload;
    for (const part of data.content ?? [data.delta]) {
      if (part?.type === 'text' || part?.type === 'text_delta') reply.text += part.text ?? '';
    }
    countThinking(reply, data.delta?.thinking);
    const stop = data.delta?.stop_reason ?? data.stop_reason;
    if (stop) reply.end = readFinishReason(stop, reply.text);
    const counts = data.usage ?? data.message?.usage;
    if (counts) readAnthropicUsage(counts, reply);
  },
};

/** Claude on Vertex AI takes the model in the URL, and the version in the body. */
export const vertexMessages: ApiAdapter = {
  body: (model, prompt, params) => ({
    ...messages.body(model, prompt, params),
    model: undefined,
    anthropic_version: 'vertex-2023-10-16',
  }),
  read: messages.read,
};
