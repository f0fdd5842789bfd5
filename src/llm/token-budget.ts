import type { ModelConfig } from '../config/models.js';
import type { ModelReply, Prompt } from './adapters/adapter.js';
import { promptChars } from './conversation.js';
import { estimatePromptTokens } from './tokens.js';
import type { UsageLedger } from './usage.js';

/** Holds a request's tokens until it is settled. */
export interface Reservation {
  inputTokens: number;
  /** Counts the reply's tokens, or nothing when the request was rejected. */
  settle(config: ModelConfig, reply?: ModelReply): void;
}

export const OUT_OF_TOKENS = 'token-budget is used up; raise it, or run again to go on';

/** The size that is assumed for a reply until real ones have been counted. */
export const ASSUMED_OUTPUT_TOKENS = 1500;

/** The run's token budget. Its estimates are corrected by what the provider has counted so far. */
export class TokenBudget {
  /** Set once a request did not fit the budget, so that less important work is not sent after it. */
  refused = false;
  readonly #counted = { estimate: 0, input: 0, output: 0, replies: 0 };
  readonly #waiters = new Set<() => void>();
  #reserved = 0;
  /** Of the latest prompt, since it depends on the language of the text. */
  #charsPerToken = 3.6;

  /** A limit of 0 means no limit. */
  constructor(
    private readonly limit: number,
    private readonly ledger: UsageLedger,
  ) {}

  /** The characters of prompt that the remaining budget could pay for, along with that many replies. */
  affordableChars(replies = 1): number {
    return (this.#unspent() - replies * this.#outputTokens()) * this.#charsPerToken;
  }

  /** Waits until other reservations leave room. Returns undefined if the budget cannot cover the request. */
  async reserve(prompt: Prompt, signal: AbortSignal): Promise<Reservation | undefined> {
    const estimate = estimatePromptTokens(prompt);
    for (;;) {
      const inputTokens = this.#inputTokens(estimate);
      this.#charsPerToken = (promptChars(prompt) + 1) / (inputTokens + 1);
      const tokens = inputTokens + this.#outputTokens();
      if (tokens > this.#unspent() || signal.aborted) return undefined;
      if (tokens <= this.#unspent() - this.#reserved) return { inputTokens, settle: this.#hold(estimate, tokens) };
      // Every reservation is settled, even when the run is stopped, so this wait ends.
      await new Promise<void>((wake) => this.#waiters.add(wake));
    }
  }

  #hold(estimate: number, tokens: number): Reservation['settle'] {
    this.#reserved += tokens;
    return (config, reply) => {
      this.#reserved -= tokens;
      if (reply) this.#count(config, estimate, reply);
      for (const wake of this.#waiters) wake();
      this.#waiters.clear();
    };
  }

  #count(config: ModelConfig, estimate: number, reply: ModelReply): void {
    this.ledger.record(config, reply, this.#inputTokens(estimate));
    if (!reply.inputTokens || !reply.outputTokens) return;
    this.#counted.estimate += estimate;
    this.#counted.input += reply.inputTokens;
    this.#counted.output += reply.outputTokens;
    this.#counted.replies += 1;
  }

  #inputTokens(estimate: number): number {
    return this.#counted.estimate ? Math.ceil((estimate * this.#counted.input) / this.#counted.estimate) : estimate;
  }

  #outputTokens(): number {
    return Math.ceil((ASSUMED_OUTPUT_TOKENS + 1.5 * this.#counted.output) / (1 + this.#counted.replies));
  }

  #unspent(): number {
    return this.limit ? this.limit - this.ledger.totalTokens : Number.POSITIVE_INFINITY;
  }
}
