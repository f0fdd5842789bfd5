import type { ModelConfig } from '../config/models.js';
import type { Key } from '../pool/key.js';
import { quirksOf } from './vendors/requests.js';

// The highest maximum of any known model. Thinking counts toward the cap.
const HIGHEST = 128_000;
// Nearly every server that speaks Messages accepts this.
const SAFE = 8192;
// After a cut-off. Each further cut-off is paid for, so the steps are large.
const RAISE = { atLeast: 32_768, factor: 4 };
// A reply that used less than this share of its cap was cut off by something else, such as the context window.
const USED_UP = 0.8;

/**
 * The most tokens that one model may write. Messages needs a cap and does not charge for a high one, so it starts
 * high. The other APIs may charge it to the rate limit, so they send none until one is needed.
 */
export class OutputCap {
  #value?: number;
  #max: number;
  /** Where the server stopped a reply that had no cap. */
  #serverDefault = 0;
  readonly #affordable = new Map<Key, number>();

  constructor(
    private readonly config: ModelConfig,
    learned?: number,
  ) {
    this.#max = config.maxOutputTokens ?? HIGHEST;
    this.#value = learned ?? config.maxOutputTokens ?? quirksOf(config).firstCap;
  }

  /** The cap to send. Without `high`, it is the user's, or what any server takes. */
  valueFor(key: Key, high: boolean): number | undefined {
    const caps = [high ? this.#value : this.#safeValue(), this.#affordable.get(key)].filter((cap) => cap !== undefined);
    return caps.length ? Math.min(...caps) : undefined;
  }

  /** Whether a server could be refusing a cap that diffpool chose. */
  get isHigh(): boolean {
    return this.#value !== this.#safeValue();
  }

  lower(limit: number): void {
    this.#max = Math.min(this.#max, limit);
    // Send a cap only if it allows more output than the server's default.
    if (this.#max <= this.#serverDefault) this.#value = undefined;
    else this.#value = Math.min(this.#value ?? this.#max, this.#max);
  }

  lowerForKey(key: Key, limit: number): void {
    this.#affordable.set(key, Math.min(limit, this.#affordable.get(key) ?? limit));
  }

  isLimitedByCredit(key: Key, sent: number | undefined): boolean {
    return sent !== undefined && sent >= (this.#affordable.get(key) ?? Number.POSITIVE_INFINITY);
  }

  /** Raises the cap after a reply was cut off. Returns whether the same request would now have more room. */
  raise(sent: number | undefined, usedTokens = 0): boolean {
    if (sent && usedTokens && usedTokens < sent * USED_UP) return false;
    const reached = sent ?? usedTokens;
    // Another request has raised it already.
    if ((this.#value ?? 0) > reached) return true;
    if (this.#max <= Math.max(reached, this.#serverDefault)) return false;
    if (!sent) this.#serverDefault = usedTokens;
    this.#value = Math.min(this.#max, Math.max(RAISE.atLeast, RAISE.factor * reached));
    return true;
  }

  #safeValue(): number | undefined {
    if (this.config.maxOutputTokens) return this.#value;
    return this.config.api === 'messages' ? Math.min(this.#value ?? SAFE, SAFE) : undefined;
  }
}
