// How servers say that they refuse a parameter, or that the output cap is too high.
import type { Features } from '../adapters/adapter.js';

interface RefusedParam {
  text: RegExp;
  /** What to change. A row whose change would alter nothing is passed over. */
  change(sent: Features): Partial<Features>;
}

export const REFUSED_PARAMS: RefusedParam[] = [
  { text: /temperature/i, change: () => ({ temperature: undefined }) },
  { text: /stream_options|include_usage/i, change: () => ({ streamUsage: false }) },
  { text: /cache_control|prompt_cache_/i, change: () => ({ cacheControl: false }) },
  { text: /\bstore\b/i, change: () => ({ noStore: false }) },
  { text: /max_(completion_|output_)?tokens/i, change: ({ capFields }) => ({ capFields: capFields.slice(1) }) },
  { text: /effort|\breasoning\b/i, change: () => ({ effort: undefined }) },
  {
    text: /(response_|text\.|output_)format|json_schema|json_object|structured.output|output_config/i,
    change: ({ format }) => ({ format: format === 'schema' ? 'json' : 'text' }),
  },
  { text: /output_config/i, change: () => ({ effort: undefined }) },
];

const SMALLEST_CAP = 2048;
const NAMES_CAP = /max_?(completion_|output_?|new_)?tokens|in the (completion|output)|(completion|output) tokens/i;

interface CapLimit {
  /** Its first group, if it has one, is the number that `limit` gets. */
  text: RegExp;
  /** Set where the message never names the cap. */
  implicit?: boolean;
  limit(number: number, sent: number): number;
}

// The first matching row decides.
const CAP_LIMITS: CapLimit[] = [
  // Anthropic
  { text: /max_tokens\W+\d+ > (\d+), which/, limit: (max) => max },
  // Anthropic, vLLM and OpenRouter, where the prompt and the cap must fit in the window together
  {
    text: /context (?:length|limit|window)\D{0,20}(?:\d+ \+ \d+ > )?([\d,]{4,})/i,
    limit: (window) => Math.max(SMALLEST_CAP, Math.floor(window / 4)),
  },
  // Groq and OpenAI, which charge the cap to the tokens a minute
  {
    text: /Limit:? (\d+), Requested:? \d+/i,
    implicit: true,
    limit: (perMinute) => Math.max(SMALLEST_CAP, Math.floor(perMinute / 2)),
  },
  // Gemini
  { text: /to (\d+) \(exclusive/, limit: (bound) => bound - 1 },
  // OpenAI, Groq, Bedrock, DeepSeek and DashScope
  { text: /(?:at most|less than or equal to|<=|model limit of|\[1,)\W{0,3}(\d[\d,]{2,})/i, limit: (max) => max },
  {
    text: /too (large|high|big)|exceed|greater|less than|range|maximum/i,
    limit: (_, sent) => Math.max(SMALLEST_CAP, Math.floor(sent / 2)),
  },
];

/** The lower cap that an error asks for, if it does. */
export function readCapLimit(body: string, sentCap: number): number | undefined {
  const namesCap = NAMES_CAP.test(body);
  const row = CAP_LIMITS.find(({ text, implicit }) => (implicit || namesCap) && text.test(body));
  const limit = row?.limit(Number(row.text.exec(body)?.[1]?.replaceAll(',', '')), sentCap);
  return limit && limit < sentCap ? limit : undefined;
}

// Below this, a key cannot pay for a useful reply.
const SMALLEST_AFFORDABLE = 1000;
// The credit falls with each reply, and every new limit costs a refused request.
const CREDIT_MARGIN = 0.9;

/** OpenRouter holds the price of the cap against the credit, and says which cap the key can pay for. */
export function readAffordableCap(body: string, sentCap = Number.POSITIVE_INFINITY): number | undefined {
  const affordable = Number(/can only afford (\d[\d,]*)/i.exec(body)?.[1]?.replaceAll(',', ''));
  return affordable >= SMALLEST_AFFORDABLE && affordable < sentCap ? Math.floor(affordable * CREDIT_MARGIN) : undefined;
}
