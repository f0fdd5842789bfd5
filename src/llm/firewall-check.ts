import type { Prompt } from './adapters/adapter.js';
import { attempt, type ModelConnection } from './attempt.js';
import type { ParamNegotiator } from './request-params.js';

// A firewall can begin to block everything in the middle of a run.
const CHECK_AGAIN_AFTER = 10;

/** Tells a firewall that blocks some text from one that blocks everything, by sending it a harmless prompt. */
export class FirewallCheck {
  /** Set, to the reason, once the harmless prompt was blocked too. */
  blocksAll?: string;
  #blockedInARow = 0;
  #latestCheck?: Promise<void>;

  constructor(
    private readonly connection: ModelConnection,
    private readonly params: ParamNegotiator,
  ) {}

  recordAnswer(): void {
    this.#blockedInARow = 0;
    this.#latestCheck ??= Promise.resolve();
  }

  /** Resolves once `blocksAll` is up to date. */
  recordBlock(prompt: Prompt, signal: AbortSignal): Promise<void> {
    this.#blockedInARow += 1;
    if (!this.#latestCheck || this.#blockedInARow % CHECK_AGAIN_AFTER === 0) {
      const earlier = this.#latestCheck ?? Promise.resolve();
      this.#latestCheck = earlier.then(() => this.#check(prompt, signal));
    }
    return this.#latestCheck;
  }

  async #check({ system, schema }: Prompt, signal: AbortSignal): Promise<void> {
    if (this.blocksAll) return;
    const result = await attempt(this.connection, {
      prompt: { system, user: 'There is no code to review.', schema },
      acquire: { priority: -1, avoid: [], backlog: 0, hasFallback: true },
      params: (key) => this.params.next(key),
      onSent: () => {},
      signal,
    });
    if ('reply' in result && result.failure?.kind === 'blocked')
      this.blocksAll = `${result.failure.reason}, and blocks even a harmless request; check base-url, headers and any proxy`;
  }
}
