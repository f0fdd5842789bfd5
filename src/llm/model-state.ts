import type { Key } from '../pool/key.js';
import { liveKeys } from '../pool/pool.js';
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
const NO_ROOM_TIMES = 5;
const LOGGED_DETAILS = 5;

/** One model of the chain, with what this run has learned about it. */
export class ModelState {
  readonly breaker: CircuitBreaker;
  options: RequestParams;
  maxPromptChars = Number.POSITIVE_INFINITY;
  answers = 0;
  /** The last thing that went wrong, in our own words. */
  trouble = 'it failed';
  #unusableFor?: string;
  #unreachableSince?: number;
  #noRoom = 0;
  readonly #logged = new Map<string, number>();

  constructor(
    readonly sender: ModelConnection,
    private readonly log: Log,
  ) {
    this.breaker = new CircuitBreaker(sender.clock);
    this.options = initialParams(sender.candidate);
  }

  get model(): string {
    return this.sender.candidate.model;
  }

  /** Why the model is out for the rest of the run, if it is. */
  get deadFor(): string | undefined {
    if (this.#unusableFor || liveKeys(this.sender.route).length) return this.#unusableFor;
    const { keys, model } = this.sender.route;
    return (
      keys.map((key) => key.bars.get(model)).find(Boolean) ??
      `no key is left: ${this.describeKeys((key) => key.evictedFor)}`
    );
  }

  /** Why the model would turn any question away just now, if it would. */
  get outOfReach(): string | undefined {
    return this.breaker.isDown(false) ? this.trouble : undefined;
  }

  describeKeys(reasonFor: (key: Key) => string | undefined): string {
    const byReason = groupBy(this.sender.route.keys, reasonFor);
    return [...byReason]
      .map(([reason, keys]) => `${keys.map((key) => key.label).join(', ')}: ${reason ?? 'ready'}`)
      .join('; ');
  }

  /** An address that has worked in this run is not wrong, whatever one reply suggests. A silent one gets a moment. */
  isWrongAddress({ kind, reason }: LlmFailure): boolean {
    if (this.answers > 0 || (kind !== 'address' && kind !== 'unreachable')) return false;
    const now = this.sender.clock.now();
    this.#unreachableSince ??= now;
    if (kind === 'address' || now - this.#unreachableSince > UNREACHABLE_MS) this.#unusableFor = reason;
    return this.#unusableFor !== undefined;
  }

  /** A model that has answered nothing, and for which even the smallest requests are too large, is of no use. */
  noteNoRoom({ reason }: LlmFailure): void {
    if (++this.#noRoom >= NO_ROOM_TIMES && this.answers === 0) this.#unusableFor = reason;
  }

  /** Remembers that a prompt was too large, and returns the size to aim for. */
  shrink(chars: number, { fits }: LlmFailure): number {
    const size = Math.floor(chars * (fits ? Math.min(fits, 1) * WINDOW_MARGIN : 0.6));
    this.maxPromptChars = Math.min(this.maxPromptChars, size);
    return size;
  }

  /** Drops what the server complained of. False when nothing is left to drop. */
  dropParam(sent: RequestParams, fault: LlmFailure): boolean {
    const change = adjustParams(sent, fault.detail ?? '');
    if (!change) return false;
    const [[name, value]] = Object.entries(change) as [[keyof RequestParams, unknown]];
    // A slower request may bring an old complaint, which must not undo a later concession.
    if (this.options[name] !== sent[name]) return true;
    this.options = { ...this.options, ...change };
    if (value === undefined)
      this.log.warn(
        `${this.model} refuses ${name === 'effort' ? 'reasoning-effort' : name}, so it is no longer sent. Unset that input.`,
      );
    return true;
  }

  /** Only the log sees a provider's own words, and only the first few of each kind. */
  note(fault: LlmFailure, key: Key, redactor: Redactor): void {
    if (fault.kind !== 'rate-limit') this.trouble = fault.reason;
    const seen = this.#logged.get(fault.kind) ?? 0;
    this.#logged.set(fault.kind, seen + 1);
    if (seen < LOGGED_DETAILS)
      this.log.info(`${this.model}, key ${key.label}: ${fault.reason}. ${quoteProvider(fault, redactor)}`);
  }
}
