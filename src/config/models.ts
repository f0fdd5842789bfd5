import { UserError } from '../util/errors.js';
import type { Api } from './endpoint.js';
import type { EndpointInputs, Inputs, ModelPrice } from './schema.js';

/** One model on one endpoint. An empty key stands for a server without keys. */
export interface ModelConfig {
  model: string;
  baseUrl: string;
  api: Api;
  keys: string[];
  headers: Record<string, string>;
  temperature?: number;
  effort?: string;
  maxOutputTokens?: number;
  price?: ModelPrice;
}

/** The models to try, in the user's order. */
export function readModels(inputs: Inputs): ModelConfig[] {
  const { 'api-keys': keys, 'base-url': endpoint } = inputs;
  if (!keys)
    throw new UserError(
      'api-keys is empty. Give one or more keys, or "none" for a server without keys. A secret that does not exist arrives empty.',
    );
  if (!inputs.model?.length) throw new UserError("model is empty. Name one of your provider's models.");
  if (!endpoint)
    throw new UserError("base-url is empty. Give your provider's endpoint, such as https://api.openai.com/v1.");

  const expand = (entry: EndpointInputs, index: number): ModelConfig[] => {
    const own = entry['base-url'] ?? { ...endpoint, api: inputs.api ?? endpoint.api };
    const sameEndpoint = own.baseUrl === endpoint.baseUrl;
    const ownKeys = entry['api-keys'] ?? (sameEndpoint ? keys : undefined);
    if (!entry.model?.length) throw new UserError(`fallbacks entry ${index} needs a model.`);
    if (!ownKeys) throw new UserError(`fallbacks entry ${index} has another base-url, so it needs its own api-keys.`);
    return entry.model.map((model) => ({
      model,
      baseUrl: own.baseUrl,
      api: entry.api ?? own.api,
      keys: ownKeys,
      headers: entry.headers ?? (sameEndpoint ? inputs.headers : undefined) ?? {},
      temperature: entry.temperature,
      effort: entry['reasoning-effort'],
      maxOutputTokens: entry['max-output-tokens'],
      price: inputs.prices?.get(model.toLowerCase()),
    }));
  };
  return [inputs, ...(inputs.fallbacks ?? [])].flatMap(expand);
}
