import * as z from 'zod';
import { cacheBreakpoints, messagesOf } from '../conversation.js';
import { type ApiAdapter, loose, type ModelReply, text } from './adapter.js';
import { readAnthropicUsage, usage } from './usage.js';

const block = z.object({ type: text, text, stop_reason: text });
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

const FINISH_REASONS: Record<string, ModelReply['end']> = {
  end_turn: 'complete',
  stop_sequence: 'complete',
  max_tokens: 'cut-off',
  model_context_window_exceeded: 'cut-off',
  refusal: 'refused',
};

function withBreakpoint(content: string): object[] {
  return [{ type: 'text', text: content, cache_control: { type: 'ephemeral' } }];
}

export const messages: ApiAdapter = {
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),

  body(model, prompt, params) {
    const { system, schema } = prompt;
    const breakpoints = params.cacheMarks ? cacheBreakpoints(prompt) : [];
    const format = params.format === 'schema' ? { type: 'json_schema', schema: schema.schema } : undefined;
    return {
      model,
      system: params.cacheMarks ? withBreakpoint(system) : system,
      messages: messagesOf(prompt).map(({ role, content }, index) => ({
        role,
        content: breakpoints.includes(index) ? withBreakpoint(content) : content,
      })),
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
    const stop = data.delta?.stop_reason ?? data.stop_reason;
    if (stop) reply.end = FINISH_REASONS[stop] ?? 'broken';
    const counts = data.usage ?? data.message?.usage;
    if (counts) readAnthropicUsage(counts, reply);
  },
};
