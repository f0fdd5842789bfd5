export const APIS = ['chat', 'responses', 'messages'] as const;
export type Api = (typeof APIS)[number];

const API_PATHS: Record<Api, string> = {
  chat: '/chat/completions',
  responses: '/responses',
  messages: '/messages',
};

// Providers that serve their API under a prefix which people leave out.
const DEFAULT_PATHS: [RegExp, string][] = [
  [/^generativelanguage\.googleapis\.com$/, '/v1beta/openai'],
  [/^openrouter\.ai$/, '/api/v1'],
  [/^api\.groq\.com$/, '/openai/v1'],
  [/^bedrock-runtime\.[\w-]+\.amazonaws\.com$/, '/openai/v1'],
  [/\.azure\.(com|us|cn)$/, '/openai/v1'],
];

export const VERTEX_CLAUDE_PATH = /\/publishers\/anthropic\/models(\?|$)/;

// Paths that serve Messages, and what each is completed to.
const MESSAGES_PATHS: [RegExp, string][] = [
  [/\/publishers\/anthropic(\/models(\/[^/]+)?)?$/i, '/publishers/anthropic/models'],
  [/\/anthropic(\/v1)?$/i, '/anthropic/v1'],
];

export interface Endpoint {
  /** Without the API's own path. A query such as Azure's `api-version` is kept. */
  baseUrl: string;
  /** The API that a pasted endpoint path or the host implies. */
  api: Api;
}

/** Parses a base URL as people paste it, or returns undefined. */
export function parseEndpoint(pasted: string): Endpoint | undefined {
  if (!/^https?:\/\/\S+$/i.test(pasted) || !URL.canParse(pasted)) return undefined;
  const url = new URL(pasted);
  if (url.username || url.password) return undefined;
  const typed = url.pathname.replace(/\/+/g, '/').replace(/\/$/, '');
  url.hash = '';
  const messagesPath = MESSAGES_PATHS.find(([ending]) => ending.test(typed));
  if (messagesPath) {
    url.pathname = typed.replace(...messagesPath);
    return { baseUrl: url.href, api: 'messages' };
  }
  const pastedApi = APIS.find((api) => typed.endsWith(API_PATHS[api]));
  const path = pastedApi ? typed.slice(0, -API_PATHS[pastedApi].length) : typed;
  const defaultPath = DEFAULT_PATHS.find(([host]) => host.test(url.hostname))?.[1];
  const isComplete = pastedApi !== undefined || /\/(v\d\w*|deployments)(\/|$)/i.test(path);
  if (!pastedApi && defaultPath?.startsWith(`${path}/`)) url.pathname = defaultPath;
  else url.pathname = isComplete ? path : `${path}/v1`;
  return { baseUrl: url.href, api: pastedApi ?? (url.hostname === 'api.anthropic.com' ? 'messages' : 'chat') };
}

export function endpointUrl(baseUrl: string, api: Api): URL {
  const url = new URL(baseUrl);
  url.pathname = url.pathname.replace(/\/$/, '') + API_PATHS[api];
  return url;
}

export function vertexClaudeUrl(baseUrl: string, model: string): URL {
  const url = new URL(baseUrl);
  url.pathname += `/${encodeURIComponent(model).replaceAll('%40', '@')}:streamRawPredict`;
  return url;
}
