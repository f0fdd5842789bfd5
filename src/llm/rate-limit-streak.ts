import type { ModelConnection } from './attempt.js';
import type { LlmFailure } from './failures.js';

// Long enough for a per-minute limit to reset. With waits of up to 30 s, the run gives up within three minutes.
const GIVE_UP_AFTER = { ms: 100_000, count: 5 };

/** Gives up on a model that has long had nothing but 429s without a wait, which is how a quota of zero looks. */
export class RateLimitStreak {
  #since = 0;
  #count = 0;

  constructor(private readonly connection: Pick<ModelConnection, 'clock' | 'pool' | 'modelKeys'>) {}

  reset(): void {
    this.#count = 0;
  }

  record({ waitMs, reason }: LlmFailure): void {
    const { clock, pool, modelKeys } = this.connection;
    if (this.#count === 0) this.#since = clock.now();
    this.#count = waitMs ? 0 : this.#count + 1;
    if (this.#count < GIVE_UP_AFTER.count || clock.now() - this.#since < GIVE_UP_AFTER.ms) return;
    // The 429s may be for a concurrency limit that one of our own slow requests fills.
    if (pool.inFlight(modelKeys) > 0) return;
    const duration = `${GIVE_UP_AFTER.ms / 1000} s`;
    pool.denyModel(
      modelKeys,
      `${reason} for over ${duration}, with no wait named; check the account's quota and budget`,
    );
  }
}
