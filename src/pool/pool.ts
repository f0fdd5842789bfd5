import type { Clock } from '../util/clock.js';
import { groupBy, sum } from '../util/collections.js';
import { digest } from '../util/hash.js';
import type { Log } from '../util/log.js';
import { coolDown, joinAccount, readyAt, recordRateLimit } from './account-limits.js';
import { applyQuotas, type Quota } from './buckets.js';
import type { Key, KeyId } from './key.js';
import { type BucketName, type Grant, limitsId, limitsOf, type PoolState } from './state.js';
import type { PoolStore, StateVisitor } from './store.js';
import { StoreSession } from './store-session.js';

/** The keys that serve one model. `model` is an opaque id. */
export interface ModelKeys {
  model: string;
  keys: Key[];
}

export interface AcquireOptions {
  tokens: number;
  /** Lower goes first. */
  priority: number;
  /** Keys on which this request has failed. */
  avoid: readonly Key[];
  /** The key to use if it, or another of its account, has a free slot. */
  prefer?: KeyId;
  /** How many full requests wait behind this one. */
  backlog: number;
  /** Whether another model could take the request, so that a long cooldown is not worth waiting for. */
  hasFallback: boolean;
}

/** What a reply's headers say about the account and its quotas. */
export interface RateLimitInfo {
  account?: string;
  quotas: Partial<Record<BucketName, Quota>>;
}

export type LeaseOutcome =
  { kind: 'answered' | 'abandoned' } | { kind: 'rate-limited' | 'failed'; waitMs?: number } | KeyFailure;

/** `evict` removes the key, `refuse` does so after five in a row, and `deny-model` removes it for one model. */
export interface KeyFailure {
  kind: 'evict' | 'refuse' | 'deny-model';
  reason: string;
}

export interface Lease {
  key: Key;
  observe(info: RateLimitInfo): void;
  /** Frees the slot. Later calls do nothing. */
  release(outcome: LeaseOutcome): void;
}

/** `no-keys` is final. `cooling` means that no key is ready within the time budget, or soon enough to beat a fallback. */
export type AcquireFailure = { refused: 'no-keys' | 'cooling' | 'aborted' };

export interface PoolOptions {
  keys: Key[];
  maxInFlight: number;
  store: PoolStore;
  clock: Clock;
  log: Pick<Log, 'warn'>;
  /** Both times are by `clock`. */
  startedAt: number;
  deadline: number;
}

// A fallback takes over when every key has a cooldown this long, or this many rounds of 429s.
const FALLBACK_AFTER = { ms: 15_000, rounds: 3 };

/** Lends the keys of one endpoint. */
export class Pool {
  readonly #session: StoreSession;

  constructor(private readonly options: PoolOptions) {
    const ids = options.keys.map((key) => key.id);
    this.#session = new StoreSession(options.store, options.clock, ids, options.maxInFlight);
  }

  async acquire(modelKeys: ModelKeys, options: AcquireOptions, signal: AbortSignal): Promise<Lease | AcquireFailure> {
    while (!signal.aborted) {
      const result = await this.#wait(modelKeys, options, signal);
      if ('refused' in result) return result;
      const key = usableKeys(modelKeys).find(({ id }) => id === result.key);
      if (key) return this.#lease(key, result);
      // The key was evicted after the slot was granted.
      this.#session.release(result);
    }
    return { refused: 'aborted' };
  }

  /** How many requests this run can expect to have in flight for a model. */
  slots(modelKeys: ModelKeys): number {
    const { state, now } = this.#session.latest;
    const accounts = groupBy(usableKeys(modelKeys), (key) => limitsId(state, key.id, modelKeys.model));
    const slots = sum(accounts, ([id, keys]) => {
      const { cap = Number.POSITIVE_INFINITY, coolUntil = 0 } = state.lanes[id] ?? {};
      return coolUntil > now + FALLBACK_AFTER.ms ? 0 : Math.min(cap, keys.length * this.options.maxInFlight);
    });
    return Math.max(1, Math.round(slots / Math.max(1, Object.keys(state.runs).length)));
  }

  /** How many of this run's requests to the model are in flight. */
  inFlight({ model }: ModelKeys): number {
    return this.#session.grants.filter((grant) => grant.model === model).length;
  }

  /** Stops using these keys for the model, also for the requests that are waiting. */
  denyModel(modelKeys: ModelKeys, reason: string): void {
    for (const key of usableKeys(modelKeys)) key.deniedModels.set(modelKeys.model, reason);
    this.#session.sync();
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  #wait(modelKeys: ModelKeys, options: AcquireOptions, signal: AbortSignal): Promise<Grant | AcquireFailure> {
    const avoid = options.avoid.map((key) => key.id);
    const eager = options.backlog >= 2 * this.slots(modelKeys);
    return new Promise((resolve) => {
      const finish = (result: Grant | AcquireFailure): void => {
        cancel();
        signal.removeEventListener('abort', abort);
        resolve(result);
      };
      const abort = (): void => finish({ refused: 'aborted' });
      const cancel = this.#session.wait({
        priority: options.priority,
        describe: () => {
          const usable = new Set(usableKeys(modelKeys));
          const barred = this.options.keys.filter((key) => !usable.has(key)).map((key) => key.id);
          return { model: modelKeys.model, tokens: options.tokens, barred, avoid, eager, prefer: options.prefer };
        },
        granted: finish,
        stillWaiting: (state, now) => {
          const refusal = this.#refusal(modelKeys, options, state, now);
          if (refusal) finish(refusal);
        },
      });
      signal.addEventListener('abort', abort);
    });
  }

  #refusal(modelKeys: ModelKeys, options: AcquireOptions, state: PoolState, now: number): AcquireFailure | undefined {
    const usable = usableKeys(modelKeys);
    if (!usable.length) return { refused: 'no-keys' };
    const leftMs = this.options.deadline - this.options.clock.now();
    const waits = usable.map((key) => {
      const limits = limitsOf(state, key.id, modelKeys.model);
      const waitMs = readyAt(limits, options.tokens, now) - now;
      const worthFallback =
        limits.coolUntil > now &&
        (limits.coolUntil - now > FALLBACK_AFTER.ms || limits.rounds >= FALLBACK_AFTER.rounds);
      return { key, waitMs, tooLong: waitMs > 0 && (waitMs >= leftMs || (options.hasFallback && worthFallback)) };
    });
    if (!waits.every(({ tooLong }) => tooLong)) return undefined;
    for (const { key, waitMs } of waits) key.recordCooldown(this.elapsed(), this.elapsed() + waitMs);
    return { refused: 'cooling' };
  }

  #lease(key: Key, grant: Grant): Lease {
    const start = this.elapsed();
    let released = false;
    return {
      key,
      observe: ({ account, quotas }) => {
        if (!account && !quotas.requests && !quotas.tokens) return;
        this.#session.sync((state, now) => {
          if (account) joinAccount(state, key.id, digest(['account', account], 16));
          applyQuotas(state, grant, quotas, now);
        });
      },
      release: (outcome) => {
        if (released) return;
        released = true;
        const keyFailed = 'reason' in outcome;
        key.recordRequest(keyFailed ? 'failed' : outcome.kind, start, this.elapsed());
        if (keyFailed) this.#recordKeyFailure(key, grant.model, outcome);
        this.#session.release(grant, this.#applyOutcome(grant, outcome));
      },
    };
  }

  #recordKeyFailure(key: Key, model: string, { kind, reason }: KeyFailure): void {
    if (kind === 'deny-model') key.deniedModels.set(model, reason);
    else if (!key.evictionReason && (kind === 'evict' || key.countRefusal())) {
      key.evictionReason = kind === 'evict' ? reason : `failed five times in a row: ${reason}`;
      this.options.log.warn(
        `Key ${key.label} is out for this run: ${key.evictionReason}. Check it with "diffpool doctor".`,
      );
    }
  }

  #applyOutcome(grant: Grant, outcome: LeaseOutcome): StateVisitor {
    const jitter = this.options.clock.random();
    return (state, now) => {
      const limits = limitsOf(state, grant.key, grant.model);
      if (outcome.kind === 'answered' && grant.at >= limits.limitedAt) limits.rounds = 0;
      if (outcome.kind === 'rate-limited') recordRateLimit(state, grant, outcome.waitMs, now, jitter);
      if (outcome.kind === 'failed' && outcome.waitMs) coolDown(limits, now + outcome.waitMs);
      if (limits.coolUntil <= now) return;
      const account = this.options.keys.filter((key) => limitsOf(state, key.id, grant.model) === limits);
      for (const key of account) key.recordCooldown(this.elapsed(), this.elapsed() + limits.coolUntil - now);
    };
  }

  /** Milliseconds since the review began. */
  elapsed(): number {
    return this.options.clock.now() - this.options.startedAt;
  }
}

export function usableKeys({ keys, model }: ModelKeys): Key[] {
  return keys.filter((key) => !key.evictionReason && !key.deniedModels.has(model));
}
