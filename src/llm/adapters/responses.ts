import * as z from 'zod';
import { messagesToSend } from '../conversation.js';
import { type ApiAdapter, capField, countThinking, loose, type ModelReply, type Prompt, text } from './adapter.js';
import { readOpenAiUsage, usage } from './usage.js';

const item = z.object({ type: text, phase: text, content: loose(z.array(z.object({ type: text, text }))) });
const response = z.object({
  status: text,
  error: z.unknown().optional(),
  incomplete_details: loose(z.object({ reason: text })),
  output: loose(z.array(item)),
  usage,
});
const event = loose(response.extend({ type: text, delta: text, response: loose(response) }));

const STATUSES = new Map<unknown, ModelReply['end']>([
  ['completed', 'complete'],
  ['incomplete', 'cut-off'],
]);

function finish(whole: z.output<typeof response>, reply: ModelReply): void {
  const answers = whole.output?.filter(({ type, phase }) => type === 'message' && phase !== 'commentary') ?? [];
  const parts = answers.flatMap((answer) => answer.content ?? []);
  // The final output leaves out commentary, which the deltas do not. Some gateways send it empty.
  if (whole.output?.length) reply.text = parts.map((part) => (part.type === 'output_text' ? part.text : '')).join('');
  if (whole.usage) readOpenAiUsage(whole.usage, reply);
  if (whole.incomplete_details?.reason === 'content_filter' || parts.some((part) => part.type === 'refusal'))
    reply.end = 'refused';
  else reply.end = STATUSES.get(whole.status) ?? 'broken';
}

function inputOf(prompt: Prompt, cacheControl: boolean): unknown {
  const messages = messagesToSend(prompt, cacheControl, (content) => [
    { type: 'input_text', text: content, prompt_cache_breakpoint: { mode: 'explicit' } },
  ]);
  if (messages.length === 1 && messages[0]?.content === prompt.user) return prompt.user;
  // OpenAI infers the type, but llama.cpp needs it on an assistant's message.
  return messages.map((message) => ({ type: 'message', ...message }));
}

export const responses: ApiAdapter = {
  body: (model, prompt, params) => ({
    model,
    instructions: prompt.system,
    input: inputOf(prompt, params.cacheControl),
    stream: true,
    // The default keeps the code on the provider's side for 30 days or more.
    store: false,
    text: {
      schema: { format: { type: 'json_schema', ...prompt.schema, strict: true } },
      json: { format: { type: 'json_object' } },
      text: undefined,
    }[params.format],
    prompt_cache_options: params.cacheControl ? { mode: 'explicit' } : undefined,
    ...capField(params),
    temperature: params.temperature,
    reasoning: params.effort && { effort: params.effort },
  }),

  read(payload, reply) {
    const data = event.parse(payload);
    if (!data) return;
    if (data.type === 'error' || data.error) reply.error = payload;
    if (data.response?.error) reply.error = { error: data.response.error };
    if (data.type === 'response.output_text.delta') reply.text += data.delta ?? '';
    if (/^response\.reasoning\w*\.delta$/.test(data.type ?? '')) countThinking(reply, data.delta);
    const [, status] = /^response\.(completed|incomplete|failed)$/.exec(data.type ?? '') ?? [];
    if (status) finish({ ...data.response, status: data.response?.status ?? status }, reply);
    else if (!data.type && data.status) finish(data, reply);
  },
};
