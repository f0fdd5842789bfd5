import type { ModelConfig } from '../config/models.js';
import { groupBy, sum } from '../util/collections.js';
import type { ModelReply } from './adapters/adapter.js';
import { type BilledTokens, loadPrice, type PriceOf, totalCost } from './cost.js';
import { estimateTextTokens } from './tokens.js';

export interface Usage {
  inputTokens: number;
  /** The part of `inputTokens` that was read from the provider's cache. */
  cachedInputTokens: number;
  outputTokens: number;
  /** The part of `outputTokens` that was thinking. */
  reasoningTokens: number;
  /** US dollars, or null when a price is unknown. */
  cost: number | null;
  /** False only when the provider itself reported the cost of every request. */
  costEstimated: boolean;
}

export interface ModelUsage extends Usage {
  requests: number;
}

interface BilledRequest extends Required<BilledTokens> {
  config: ModelConfig;
  reasoningTokens: number;
  reportedCost?: number;
}

const tokensOf = (request: BilledTokens): number => request.inputTokens + request.outputTokens;

/** The tokens and the cost of every request that a provider accepted. */
export class UsageLedger {
  totalTokens = 0;
  readonly #requests: BilledRequest[] = [];
  readonly #prices = new Map<ModelConfig, PriceOf>();

  /** Estimates stand in for the counts that the reply lacks. */
  record(config: ModelConfig, reply: ModelReply, estimatedInputTokens: number): void {
    const inputTokens = reply.inputTokens || estimatedInputTokens;
    const outputTokens = reply.outputTokens || estimateTextTokens(reply.text);
    const cachedInputTokens = Math.min(reply.cachedInputTokens ?? 0, inputTokens);
    this.#requests.push({
      config,
      inputTokens,
      cachedInputTokens,
      cacheWriteTokens: Math.min(reply.cacheWriteTokens ?? 0, inputTokens - cachedInputTokens),
      outputTokens,
      reasoningTokens: Math.min(reply.reasoningTokens ?? 0, outputTokens),
      reportedCost: reply.cost,
    });
    this.totalTokens += inputTokens + outputTokens;
  }

  /** Must be awaited before `summary`, which otherwise lacks the costs. */
  async loadPrices(): Promise<void> {
    const unpriced = this.#requests.filter(({ reportedCost }) => reportedCost === undefined);
    for (const config of new Set(unpriced.map((request) => request.config))) {
      this.#prices.set(config, await loadPrice(config));
    }
  }

  summary(): Usage & { byModel: Record<string, ModelUsage> } {
    const byModel = [...groupBy(this.#requests, ({ config }) => config.model)].map(([model, requests]) => [
      model,
      { ...this.#add(requests), requests: requests.length },
    ]);
    return { ...this.#add(this.#requests), byModel: Object.fromEntries(byModel) };
  }

  #add(requests: readonly BilledRequest[]): Usage {
    const byConfig = [...groupBy(requests, ({ config }) => config).values()];
    return {
      inputTokens: sum(requests, (request) => request.inputTokens),
      cachedInputTokens: sum(requests, (request) => request.cachedInputTokens),
      outputTokens: sum(requests, (request) => request.outputTokens),
      reasoningTokens: sum(requests, (request) => request.reasoningTokens),
      cost: totalCost(byConfig.flatMap((ofOneModel) => this.#costs(ofOneModel))),
      costEstimated: requests.some(({ reportedCost }) => reportedCost === undefined),
    };
  }

  /** A broken or abandoned reply reports no cost. Without a price, it gets the average of the model's other replies. */
  #costs(requests: readonly BilledRequest[]): (number | undefined)[] {
    const reported = requests.filter(({ reportedCost }) => reportedCost !== undefined);
    const perToken = sum(reported, ({ reportedCost = 0 }) => reportedCost) / sum(reported, tokensOf);
    return requests.map(
      (request) =>
        request.reportedCost ??
        this.#prices.get(request.config)?.(request) ??
        (reported.length ? perToken * tokensOf(request) : undefined),
    );
  }
}
