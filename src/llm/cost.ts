// Turns token counts into US dollars, by the user's prices or else by a library's table.
import type { ModelConfig } from '../config/models.js';
import type { Inputs, ModelPrice } from '../config/schema.js';
import { sum } from '../util/collections.js';

export interface BilledTokens {
  inputTokens: number;
  /** Parts of `inputTokens`. */
  cachedInputTokens?: number;
  cacheWriteTokens?: number;
  outputTokens: number;
}

/** The price of one request. Undefined means that the model's price is unknown. */
export type PriceOf = (tokens: BilledTokens) => number | undefined;

type PricedModel = Pick<ModelConfig, 'model' | 'price'> & Partial<Pick<ModelConfig, 'baseUrl' | 'keys'>>;

export function loadPriceTable(): Promise<typeof import('@pydantic/genai-prices')> {
  return import('@pydantic/genai-prices');
}

/** The table is large, so it is loaded only for a model that `prices` does not name. */
export async function loadPrice({ model, price, baseUrl, keys }: PricedModel): Promise<PriceOf> {
  if (price) return (tokens) => applyPrice(price, tokens);
  const { calcPrice } = await loadPriceTable();
  // A gateway's host is not in the table, so the name is also tried alone, and without a prefix such as "google/".
  const bareName = model.replace(/^.*\/|^(\w+\.)?(anthropic|openai)\./, '');
  // A server without keys, or a tag such as ":8b", means a local model, to which no vendor's price applies.
  const isLocal = keys?.includes('') || /:(?!\d+$)/.test(model);
  const lookups = [
    ...(baseUrl ? [{ name: model, providerApiUrl: baseUrl }] : []),
    ...(isLocal ? [] : [{ name: bareName, providerApiUrl: undefined }]),
  ];
  const priceBy = ({ name, providerApiUrl }: (typeof lookups)[number], tokens: BilledTokens): number | undefined => {
    const usage = {
      input_tokens: tokens.inputTokens,
      cache_read_tokens: tokens.cachedInputTokens ?? 0,
      cache_write_tokens: tokens.cacheWriteTokens ?? 0,
      output_tokens: tokens.outputTokens,
    };
    // The table gives zero for the models that it lists without a price.
    return calcPrice(usage, name, { providerApiUrl })?.total_price || undefined;
  };
  const listed = lookups.find((lookup) => priceBy(lookup, { inputTokens: 1, outputTokens: 1 }));
  return (tokens) => listed && priceBy(listed, tokens);
}

function applyPrice(price: ModelPrice, tokens: BilledTokens): number {
  const { inputTokens, cachedInputTokens = 0, cacheWriteTokens = 0, outputTokens } = tokens;
  const perMillion =
    (inputTokens - cachedInputTokens - cacheWriteTokens) * price.input +
    cachedInputTokens * (price['cached-input'] ?? price.input) +
    cacheWriteTokens * (price['cache-write'] ?? price.input) +
    outputTokens * price.output;
  return perMillion / 1e6;
}

/** The sum to a billionth of a dollar, or null if any part is unknown. */
export function totalCost(costs: readonly (number | undefined)[]): number | null {
  return costs.includes(undefined) ? null : Math.round(sum(costs, Number) * 1e9) / 1e9;
}

/** What these requests would cost on the first model, or null without a price. Some prices depend on a request's size. */
export async function estimateCost(
  inputs: Pick<Inputs, 'model' | 'base-url' | 'api-keys' | 'prices'>,
  requests: readonly BilledTokens[],
): Promise<number | null> {
  const model = inputs.model?.[0];
  if (!model) return null;
  const priceOf = await loadPrice({
    model,
    price: inputs.prices?.get(model.toLowerCase()),
    baseUrl: inputs['base-url']?.baseUrl,
    keys: inputs['api-keys'],
  });
  return totalCost(requests.map(priceOf));
}
