import * as z from 'zod';
import { messagesToSend } from '../conversation.js';
import { readFinishReason } from '../vendors/finish-reasons.js';
import { type ApiAdapter, capField, countThinking, loose, text } from './adapter.js';
import { readOpenAiUsage, usage } from './usage.js';

const parts = z
  .array(z.object({ type: text, text }))
  .transform((all) => all.map((part) => (part.type === 'text' ? part.text : '')).join(''));
const message = loose(
  z.object({ content: loose(z.union([z.string(), parts])), refusal: text, reasoning_content: text, reasoning: text }),
);
const event = loose(
  z.object({
    error: z.unknown().optional(),
    choices: loose(z.array(z.object({ delta: message, message, finish_reason: text, error: z.unknown().optional() }))),
    usage,
    x_groq: loose(z.object({ usage })),
  }),
);

function withBreakpoint(content: string): object[] {
  return [{ type: 'text', text: content, prompt_cache_breakpoint: { mode: 'explicit' } }];
}

export const chat: ApiAdapter = {
  body: (model, prompt, params) => ({
    model,
    messages: [
      { role: 'system', content: prompt.system },
      ...messagesToSend(prompt, params.cacheControl, withBreakpoint),
    ],
    stream: true,
    stream_options: params.streamUsage ? { include_usage: true } : undefined,
    response_format: {
      schema: { type: 'json_schema', json_schema: { ...prompt.schema, strict: true } },
      json: { type: 'json_object' },
      text: undefined,
    }[params.format],
    store: params.noStore ? false : undefined,
    prompt_cache_options: params.cacheControl ? { mode: 'explicit' } : undefined,
    ...capField(params),
    temperature: params.temperature,
    reasoning_effort: params.effort,
  }),

  read(payload, reply) {
    // Some servers give no finish reason, and end with this alone.
    if (payload === '[DONE]') reply.end ??= 'complete';
    const data = event.parse(payload);
    const choice = data?.choices?.[0];
    const content = choice?.delta ?? choice?.message;
    if (data?.error || choice?.error) reply.error = { error: data?.error ?? choice?.error };
    reply.text += content?.content ?? '';
    countThinking(reply, choice?.delta?.reasoning_content ?? choice?.delta?.reasoning);
    if (content?.refusal) reply.end = 'refused';
    if (choice?.finish_reason) reply.end ??= readFinishReason(choice.finish_reason, reply.text);
    const counts = data?.usage ?? data?.x_groq?.usage;
    if (counts) readOpenAiUsage(counts, reply);
  },
};
