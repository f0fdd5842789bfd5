import * as z from 'zod';
import { messagesOf } from '../conversation.js';
import { type ApiAdapter, bearer, loose, type ModelReply, text, tokens } from './adapter.js';

const usage = loose(z.object({ prompt_tokens: tokens, completion_tokens: tokens }));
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

const ENDS: Record<string, ModelReply['end']> = {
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

  body: (model, prompt, options) => ({
    model,
    messages: [{ role: 'system', content: prompt.system }, ...messagesOf(prompt)],
    stream: true,
    stream_options: options.streamUsage ? { include_usage: true } : undefined,
    response_format: {
      schema: { type: 'json_schema', json_schema: { ...prompt.schema, strict: true } },
      json: { type: 'json_object' },
      text: undefined,
    }[options.format],
    temperature: options.temperature,
    reasoning_effort: options.effort,
  }),

  read(payload, reply) {
    // Some servers give no finish reason, and end with this alone.
    if (payload === '[DONE]') reply.end ??= 'complete';
    const data = event.parse(payload);
    const choice = data?.choices?.[0];
    const said = choice?.delta ?? choice?.message;
    if (data?.error || choice?.error) reply.error = { error: data?.error ?? choice?.error };
    reply.text += said?.content ?? '';
    if (said?.refusal) reply.end = 'refused';
    if (choice?.finish_reason) reply.end ??= ENDS[choice.finish_reason.toLowerCase()] ?? 'broken';
    const counted = data?.usage ?? data?.x_groq?.usage;
    reply.inputTokens = counted?.prompt_tokens ?? reply.inputTokens;
    reply.outputTokens = counted?.completion_tokens ?? reply.outputTokens;
  },
};
