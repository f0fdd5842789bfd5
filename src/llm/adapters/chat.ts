import * as z from 'zod';
import { messagesOf } from '../conversation.js';
import { type ApiAdapter, bearer, loose, type ModelReply, text } from './adapter.js';
import { readOpenAiUsage, usage } from './usage.js';

const parts = z
  .array(z.object({ type: text, text }))
  .transform((all) => all.map((part) => (part.type === 'text' ? part.text : '')).join(''));
const message = loose(z.object({ content: loose(z.union([z.string(), parts])), refusal: text }));
const event = loose(
  z.object({
    error: z.unknown().optional(),
    choices: loose(z.array(z.object({ delta: message, message, finish_reason: text, error: z.unknown().optional() }))),
    usage,
    x_groq: loose(z.object({ usage })),
  }),
);

const FINISH_REASONS: Record<string, ModelReply['end']> = {
  stop: 'complete',
  eos: 'complete',
  end_turn: 'complete',
  length: 'cut-off',
  model_length: 'cut-off',
  max_tokens: 'cut-off',
  content_filter: 'refused',
};

export const chat: ApiAdapter = {
  headers: bearer,

  body: (model, prompt, params) => ({
    model,
    messages: [{ role: 'system', content: prompt.system }, ...messagesOf(prompt)],
    stream: true,
    stream_options: params.streamUsage ? { include_usage: true } : undefined,
    response_format: {
      schema: { type: 'json_schema', json_schema: { ...prompt.schema, strict: true } },
      json: { type: 'json_object' },
      text: undefined,
    }[params.format],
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
    if (content?.refusal) reply.end = 'refused';
    if (choice?.finish_reason) reply.end ??= FINISH_REASONS[choice.finish_reason.toLowerCase()] ?? 'broken';
    const counts = data?.usage ?? data?.x_groq?.usage;
    if (counts) readOpenAiUsage(counts, reply);
  },
};
