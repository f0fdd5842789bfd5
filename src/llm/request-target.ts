import { type Api, endpointUrl, vertexClaudeUrl } from '../config/endpoint.js';
import type { ModelConfig } from '../config/models.js';
import { VERSION } from '../util/version.js';
import type { ApiAdapter } from './adapters/adapter.js';
import { chat } from './adapters/chat.js';
import { messages, vertexMessages } from './adapters/messages.js';
import { responses } from './adapters/responses.js';
import { quirksOf } from './vendors/requests.js';

const ADAPTERS: Record<Api, ApiAdapter> = { chat, responses, messages };

export interface RequestTarget {
  url: URL;
  headers: Record<string, string>;
  adapter: ApiAdapter;
}

/** Where a model's requests go with this key, and in which shape. The user's headers override ours. */
export function requestTarget(config: ModelConfig, key: string): RequestTarget {
  const { auth, modelInPath } = quirksOf(config, key);
  const adapter = modelInPath ? vertexMessages : ADAPTERS[config.api];
  const keyHeaders = auth.map((name) => (name === 'bearer' ? ['authorization', `Bearer ${key}`] : [name, key]));
  const ownHeaders = Object.entries(config.headers).map(([name, value]) => [name.toLowerCase(), value]);
  return {
    url: modelInPath ? vertexClaudeUrl(config.baseUrl, config.model) : endpointUrl(config.baseUrl, config.api),
    headers: {
      'content-type': 'application/json',
      // Without this header, a server may use any compression.
      'accept-encoding': 'identity',
      'user-agent': `diffpool/${VERSION}`,
      ...adapter.headers,
      ...Object.fromEntries(key ? keyHeaders : []),
      ...Object.fromEntries(ownHeaders),
    },
    adapter,
  };
}
