import { cached, sum } from '../util/collections.js';
import type { ModelReply } from './adapters/adapter.js';

export interface Usage {
  inputTokens: number;
  outputTokens: number;
}

export interface ModelUsage extends Usage {
  requests: number;
}

/** Holds a request's tokens until it is settled. */
export interface Reservation {
  /** Counts the reply's tokens, or nothing when the request was rejected. */
  settle(model: string, reply?: ModelReply): void;
}

export const OUT_OF_TOKENS = 'token-budget is used up; raise it, or run again to go on';

const INITIAL_ESTIMATE = { charsPerToken: 3.6, outputTokens: 1500 };

export function estimateTokens(chars: number): number {
  return Math.ceil(chars / INITIAL_ESTIMATE.charsPerToken);
}

/** The run's token budget. Estimates follow what the provider has counted so far. */
export class TokenBudget {
  readonly byModel = new Map<string, ModelUsage>();
  /** Set once a request did not fit the budget, so that less important work is not sent after it. */
  refused = false;
  readonly #counted = { chars: 0, input: 0, output: 0, replies: 0 };
  readonly #waiters = new Set<() => void>();
  #reserved = 0;

  /** A limit of 0 is none. */
  constructor(private readonly limit: number) {}

  get usage(): Usage {
    const models = [...this.byModel.values()];
    return {
      inputTokens: sum(models, (model) => model.inputTokens),
      outputTokens: sum(models, (model) => model.outputTokens),
    };
  }

  inputTokens(chars: number): number {
    return this.#counted.replies
      ? Math.ceil((chars * this.#counted.input) / this.#counted.chars)
      : estimateTokens(chars);
  }

  /** The longest prompt that the remaining budget could pay for. */
  affordableChars(): number {
    return ((this.#unspent() - this.#outputTokens()) * 1000) / (this.inputTokens(1000) + 1);
  }

  /** Waits until other reservations leave room. Returns undefined if the budget cannot cover the request. */
  async reserve(chars: number, signal: AbortSignal): Promise<Reservation | undefined> {
    for (;;) {
      const tokens = this.inputTokens(chars) + this.#outputTokens();
      if (tokens > this.#unspent() || signal.aborted) return undefined;
      if (tokens <= this.#unspent() - this.#reserved) return this.#hold(chars, tokens);
      // Every reservation is settled, even when the run is stopped, so this wait ends.
      await new Promise<void>((wake) => this.#waiters.add(wake));
    }
  }

  #hold(chars: number, tokens: number): Reservation {
    this.#reserved += tokens;
    return {
      settle: (model, reply) => {
        this.#reserved -= tokens;
        if (reply) this.#count(model, chars, reply);
        for (const wake of this.#waiters) wake();
        this.#waiters.clear();
      },
    };
  }

  #count(model: string, chars: number, { inputTokens, outputTokens, text }: ModelReply): void {
    const usage = cached(this.byModel, model, () => ({ inputTokens: 0, outputTokens: 0, requests: 0 }));
    usage.requests += 1;
    usage.inputTokens += inputTokens || this.inputTokens(chars);
    usage.outputTokens += outputTokens || estimateTokens(text.length);
    if (!inputTokens || !outputTokens) return;
    this.#counted.chars += chars;
    this.#counted.input += inputTokens;
    this.#counted.output += outputTokens;
    this.#counted.replies += 1;
  }

  #outputTokens(): number {
    return Math.ceil((INITIAL_ESTIMATE.outputTokens + 1.5 * this.#counted.output) / (1 + this.#counted.replies));
  }

  #unspent(): number {
    const { inputTokens, outputTokens } = this.usage;
    return this.limit ? this.limit - inputTokens - outputTokens : Number.POSITIVE_INFINITY;
  }
}
