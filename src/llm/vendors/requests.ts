// How requests differ by vendor. A gateway hides the host, so each vendor is also known by its path, model or key.
import { type Api, VERTEX_CLAUDE_PATH } from '../../config/endpoint.js';
import type { ModelConfig } from '../../config/models.js';

export interface RequestQuirks {
  /** The headers that carry the key. */
  auth: readonly ('bearer' | 'api-key' | 'x-api-key')[];
  /** The names of the output cap, in the order in which they are tried. */
  capFields: readonly string[];
  /** The cap to start with, where the API requires one. */
  firstCap?: number;
  /** Whether a Chat request must opt out of being stored. */
  noStore: boolean;
  /** Whether cache breakpoints are sent. */
  cacheControl: boolean;
  /** Whether the model is named in the URL, as for Claude on Vertex AI. */
  modelInPath: boolean;
}

/** A row applies when all its conditions hold. */
interface Row {
  apis?: Api[];
  /** Matched against the whole base URL. */
  url?: RegExp;
  model?: RegExp;
  key?: RegExp;
  quirks: Partial<RequestQuirks>;
}

const DEFAULTS: RequestQuirks = {
  auth: ['bearer'],
  // Several servers silently ignore the newer name.
  capFields: ['max_tokens', 'max_completion_tokens'],
  noStore: false,
  cacheControl: false,
  modelInPath: false,
};

const OPENAI_APIS: Api[] = ['chat', 'responses'];
const OPENAI_CHAT = { noStore: true, capFields: ['max_completion_tokens', 'max_tokens'] };
const AZURE_URL = /^[^/]+\/\/[^/]+\.azure(-api)?\.\w+(:\d+)?\/|\/openai\/deployments\/|[?&]api-version=/;

// A later row overrides an earlier one.
const ROWS: Row[] = [
  { apis: ['responses'], quirks: { capFields: ['max_output_tokens'] } },
  {
    apis: ['messages'],
    quirks: { auth: ['x-api-key'], capFields: ['max_tokens'], firstCap: 128_000, cacheControl: true },
  },

  // OpenAI
  { apis: ['chat'], url: /^https:\/\/([\w-]+\.)?api\.openai\.com\//, quirks: OPENAI_CHAT },
  { apis: ['chat'], model: /(^|[/.:_-])(gpt-?\d|chatgpt|codex|o\d(-|$))/i, quirks: OPENAI_CHAT },
  // From GPT-5.6 on, each request pays for a cache write unless it names its own breakpoints.
  { apis: OPENAI_APIS, model: /gpt-?([6-9]|5\.([6-9]|\d\d))(?!\d)/i, quirks: { cacheControl: true } },

  // Azure. Groq and Bedrock also use the path /openai/v1, so behind a gateway the key goes in both headers.
  { apis: OPENAI_APIS, url: /\/openai\/v1\b/, quirks: { auth: ['bearer', 'api-key'] } },
  { apis: ['chat'], url: /\/openai\/v1\b/, quirks: OPENAI_CHAT },
  { apis: OPENAI_APIS, url: AZURE_URL, quirks: { auth: ['api-key'] } },
  { apis: ['chat'], url: AZURE_URL, quirks: OPENAI_CHAT },
  // An Entra ID token, which is a JWT.
  { key: /^eyJ[\w-]+\.[\w-]+\.[\w-]+$/, quirks: { auth: ['bearer'] } },

  // Groq
  { url: /^https:\/\/api\.groq\.com\//, quirks: { auth: ['bearer'], noStore: false } },

  // Bedrock's short-term and long-term keys
  { key: /^(bedrock-api-key-|ABSK)/, quirks: { auth: ['bearer'] } },

  // Bedrock holds the whole cap against the quota while a request runs.
  { apis: ['messages'], model: /(^|\.)anthropic\./, quirks: { firstCap: 32_768 } },

  // Vertex AI
  { apis: ['messages'], url: VERTEX_CLAUDE_PATH, quirks: { auth: ['bearer'], modelInPath: true } },
];

export function quirksOf({ api, baseUrl, model }: ModelConfig, key = ''): RequestQuirks {
  const rows = ROWS.filter(
    (row) =>
      (row.apis?.includes(api) ?? true) &&
      (row.url?.test(baseUrl) ?? true) &&
      (row.model?.test(model) ?? true) &&
      (row.key?.test(key) ?? true),
  );
  return Object.assign({}, DEFAULTS, ...rows.map((row) => row.quirks));
}
