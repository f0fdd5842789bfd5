import type { Key } from '../pool/key.js';
import { usableKeys } from '../pool/pool.js';
import { groupBy } from '../util/collections.js';
import type { Log } from '../util/log.js';
import type { Redactor } from '../util/redactor.js';
import type { RequestParams } from './adapters/adapter.js';
import type { ModelConnection, SentRequest } from './attempt.js';
import { CircuitBreaker } from './circuit-breaker.js';
import { type LlmFailure, quoteProvider } from './failures.js';
import { FirewallCheck } from './firewall-check.js';
import { RateLimitStreak } from './rate-limit-streak.js';
import { ParamNegotiator } from './request-params.js';

// Leaves room for the answer, and for text that takes more tokens than what was measured.
const WINDOW_MARGIN = 0.8;
const UNREACHABLE_MS = 1000;
const MAX_TOO_LARGE = 5;
const LOGGED_DETAILS = 5;

/** One model, with what this run has learned about it. */
export class ModelState {
  readonly breaker: CircuitBreaker;
  readonly firewall: FirewallCheck;
  readonly rateLimits: RateLimitStreak;
  readonly params: ParamNegotiator;
  maxPromptChars = Number.POSITIVE_INFINITY;
  answers = 0;
  /** The reason for the latest failure. */
  lastFailure = 'it failed';
  #disabledReason?: string;
  #unreachableSince?: number;
  #tooLargeCount = 0;
  readonly #warned = new Set<string>();
  readonly #logged = new Map<string, number>();

  constructor(
    readonly connection: ModelConnection,
    private readonly log: Log,
    learned?: RequestParams,
  ) {
    this.breaker = new CircuitBreaker(connection.clock);
    this.params = new ParamNegotiator(connection.config, this.#warnOnce, learned);
    this.firewall = new FirewallCheck(connection, this.params);
    this.rateLimits = new RateLimitStreak(connection);
  }

  get name(): string {
    return this.connection.config.model;
  }

  /** Why the model is disabled for the rest of the run, if it is. */
  get disabledReason(): string | undefined {
    const reason = this.#disabledReason ?? this.firewall.blocksAll;
    if (reason || usableKeys(this.connection.modelKeys).length) return reason;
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

  /** Returns whether a reply that was cut off would have more room if it were asked for again. */
  makeRoom({ key, params, reply }: SentRequest): boolean {
    const { cap } = this.params;
    if (!cap.isLimitedByCredit(key, params.outputCap))
      return params.highCap && params.capFields.length > 0 && cap.raise(params.outputCap, reply.outputTokens);
    const { pool, modelKeys } = this.connection;
    if (usableKeys(modelKeys).every((other) => other === key)) return false;
    pool.denyModel({ ...modelKeys, keys: [key] }, 'its credit does not cover a whole reply');
    return true;
  }

  lowerCap({ kind, cap = 0 }: LlmFailure, key: Key): void {
    if (kind === 'low-credit') {
      this.params.cap.lowerForKey(key, cap);
      this.#warnOnce(`Key ${key.label} is low on credit, so its replies are limited in length. Add credit.`);
      return;
    }
    this.params.cap.lower(cap);
    if (this.connection.config.maxOutputTokens)
      this.#warnOnce(`${this.name} refuses max-output-tokens as too high, so a lower cap is sent. Lower that input.`);
  }

  recordAnswer(): void {
    this.answers += 1;
    this.rateLimits.reset();
    this.firewall.recordAnswer();
  }

  /** Records a failure. The provider's message goes only to the log, and only the first few of each kind. */
  recordFailure(failure: LlmFailure, key: Key, redactor: Redactor): void {
    if (failure.kind !== 'rate-limit') this.lastFailure = failure.reason;
    const seen = this.#logged.get(failure.kind) ?? 0;
    this.#logged.set(failure.kind, seen + 1);
    if (seen < LOGGED_DETAILS)
      this.log.info(`${this.name}, key ${key.label}: ${failure.reason}. ${quoteProvider(failure, redactor)}`);
  }

  readonly #warnOnce = (message: string): void => {
    if (!this.#warned.has(message)) this.log.warn(message);
    this.#warned.add(message);
  };
}
