import type { Key } from '../pool/key.js';
import { usableKeys } from '../pool/pool.js';
import { groupBy } from '../util/collections.js';
import type { Log } from '../util/log.js';
import type { Redactor } from '../util/redactor.js';
import type { RequestParams } from './adapters/adapter.js';
import type { ModelConnection } from './attempt.js';
import { CircuitBreaker } from './circuit-breaker.js';
import { type LlmFailure, quoteProvider } from './failures.js';
import { adjustParams, initialParams } from './request-params.js';

// Leaves room for the answer, and for text that takes more tokens than what was measured.
const WINDOW_MARGIN = 0.8;
const UNREACHABLE_MS = 1000;
const MAX_TOO_LARGE = 5;
const LOGGED_DETAILS = 5;

/** One model, with what this run has learned about it. */
export class ModelState {
  readonly breaker: CircuitBreaker;
  params: RequestParams;
  maxPromptChars = Number.POSITIVE_INFINITY;
  answers = 0;
  /** The reason for the latest failure. */
  lastFailure = 'it failed';
  #disabledReason?: string;
  #unreachableSince?: number;
  #tooLargeCount = 0;
  readonly #logged = new Map<string, number>();

  constructor(
    readonly connection: ModelConnection,
    private readonly log: Log,
  ) {
    this.breaker = new CircuitBreaker(connection.clock);
    this.params = initialParams(connection.config);
  }

  get name(): string {
    return this.connection.config.model;
  }

  /** Why the model is disabled for the rest of the run, if it is. */
  get disabledReason(): string | undefined {
    if (this.#disabledReason || usableKeys(this.connection.modelKeys).length) return this.#disabledReason;
    const { keys, model } = this.connection.modelKeys;
    return (
      keys.map((key) => key.deniedModels.get(model)).find(Boolean) ??
      `no key is left: ${this.describeKeys((key) => key.evictionReason)}`
    );
  }

  /** Why the model is down at the moment, if it is. */
  get outageReason(): string | undefined {
    return this.breaker.isDown(false) ? this.lastFailure : undefined;
  }

  describeKeys(reasonFor: (key: Key) => string | undefined): string {
    const byReason = groupBy(this.connection.modelKeys.keys, reasonFor);
    return [...byReason]
      .map(([reason, keys]) => `${keys.map((key) => key.label).join(', ')}: ${reason ?? 'ready'}`)
      .join('; ');
  }

  /** Disables the model if its address is wrong. An address that has answered in this run never is. */
  checkAddress({ kind, reason }: LlmFailure): boolean {
    if (this.answers > 0 || (kind !== 'address' && kind !== 'unreachable')) return false;
    const now = this.connection.clock.now();
    this.#unreachableSince ??= now;
    if (kind === 'address' || now - this.#unreachableSince > UNREACHABLE_MS) this.#disabledReason = reason;
    return this.#disabledReason !== undefined;
  }

  /** Disables a model that has answered nothing and finds even the smallest requests too large. */
  recordTooLarge({ reason }: LlmFailure): void {
    if (++this.#tooLargeCount >= MAX_TOO_LARGE && this.answers === 0) this.#disabledReason = reason;
  }

  /** Remembers that a prompt was too large, and returns the size to aim for. */
  shrink(chars: number, { fits }: LlmFailure): number {
    const size = Math.floor(chars * (fits ? Math.min(fits, 1) * WINDOW_MARGIN : 0.6));
    this.maxPromptChars = Math.min(this.maxPromptChars, size);
    return size;
  }

  /** Drops the parameter that the server refused. Returns false when there is none to drop. */
  dropParam(sent: RequestParams, failure: LlmFailure): boolean {
    const change = adjustParams(sent, failure.detail ?? '');
    if (!change) return false;
    const [[name, value]] = Object.entries(change) as [[keyof RequestParams, unknown]];
    // The reply to an older request must not undo a later change.
    if (this.params[name] !== sent[name]) return true;
    this.params = { ...this.params, ...change };
    if (value === undefined)
      this.log.warn(
        `${this.name} refuses ${name === 'effort' ? 'reasoning-effort' : name}, so it is no longer sent. Unset that input.`,
      );
    return true;
  }

  /** Records a failure. The provider's message goes only to the log, and only the first few of each kind. */
  recordFailure(failure: LlmFailure, key: Key, redactor: Redactor): void {
    if (failure.kind !== 'rate-limit') this.lastFailure = failure.reason;
    const seen = this.#logged.get(failure.kind) ?? 0;
    this.#logged.set(failure.kind, seen + 1);
    if (seen < LOGGED_DETAILS)
      this.log.info(`${this.name}, key ${key.label}: ${failure.reason}. ${quoteProvider(failure, redactor)}`);
  }
}
