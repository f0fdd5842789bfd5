import type { Clock } from '../util/clock.js';
import { groupBy, sum } from '../util/collections.js';
import { digest } from '../util/hash.js';
import type { Log } from '../util/log.js';
import { coolDown, joinAccount, noteRateLimit, readyAt } from './account-limits.js';
import { type Quota, readAllowances } from './buckets.js';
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
  /** False when another model could serve, so that a long cooldown is not worth waiting for. */
  patient: boolean;
}

/** What a reply's headers say of the account. */
export interface RateLimitInfo {
  account?: string;
  allowances: Partial<Record<BucketName, Quota>>;
}

export type LeaseOutcome =
  | { kind: 'answered' | 'abandoned' }
  | { kind: 'rate-limited' | 'failed'; waitMs?: number }
  | { kind: 'evict' | 'strike' | 'bar'; reason: string };

export interface Lease {
  key: Key;
  observe(reading: RateLimitInfo): void;
  /** Frees the slot. Later calls do nothing. */
  release(outcome: LeaseOutcome): void;
}

/** `no-keys` is final. `cooling` means that no key is ready within the time budget, or within the caller's patience. */
export type AcquireFailure = { refused: 'no-keys' | 'cooling' | 'aborted' };

export interface PoolOptions {
  keys: Key[];
  maxInFlight: number;
  store: PoolStore;
  clock: Clock;
  log: Pick<Log, 'warn'>;
  /** By `clock`. */
  startedAt: number;
  deadline: number;
}

const PATIENCE = { ms: 15_000, rounds: 3 };

/** Lends the keys of one endpoint. */
export class Pool {
  readonly #session: StoreSession;

  constructor(private readonly options: PoolOptions) {
    const ids = options.keys.map((key) => key.id);
    this.#session = new StoreSession(options.store, options.clock, ids, options.maxInFlight);
  }

  async acquire(route: ModelKeys, need: AcquireOptions, signal: AbortSignal): Promise<Lease | AcquireFailure> {
    while (!signal.aborted) {
      const result = await this.#wait(route, need, signal);
      if ('refused' in result) return result;
      const key = liveKeys(route).find(({ id }) => id === result.key);
      if (key) return this.#lease(key, result);
      // The key was evicted while its grant was on the way.
      this.#session.release(result);
    }
    return { refused: 'aborted' };
  }

  /** How many requests this run can expect to have in flight on the route. */
  slots(route: ModelKeys): number {
    const { state, now } = this.#session.latest;
    const accounts = groupBy(liveKeys(route), (key) => limitsId(state, key.id, route.model));
    const slots = sum(accounts, ([id, keys]) => {
      const { cap = Number.POSITIVE_INFINITY, coolUntil = 0 } = state.lanes[id] ?? {};
      return coolUntil > now + PATIENCE.ms ? 0 : Math.min(cap, keys.length * this.options.maxInFlight);
    });
    return Math.max(1, Math.round(slots / Math.max(1, Object.keys(state.runs).length)));
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  #wait(route: ModelKeys, need: AcquireOptions, signal: AbortSignal): Promise<Grant | AcquireFailure> {
    const avoid = need.avoid.map((key) => key.id);
    const eager = need.backlog >= 2 * this.slots(route);
    return new Promise((resolve) => {
      const finish = (result: Grant | AcquireFailure): void => {
        withdraw();
        signal.removeEventListener('abort', abort);
        resolve(result);
      };
      const abort = (): void => finish({ refused: 'aborted' });
      const withdraw = this.#session.wait({
        priority: need.priority,
        want: () => {
          const live = new Set(liveKeys(route));
          const barred = this.options.keys.filter((key) => !live.has(key)).map((key) => key.id);
          return { model: route.model, tokens: need.tokens, barred, avoid, eager, prefer: need.prefer };
        },
        granted: finish,
        stillWaiting: (state, now) => {
          const refusal = this.#refusal(route, need, state, now);
          if (refusal) finish(refusal);
        },
      });
      signal.addEventListener('abort', abort);
    });
  }

  #refusal(route: ModelKeys, need: AcquireOptions, state: PoolState, now: number): AcquireFailure | undefined {
    const live = liveKeys(route);
    if (!live.length) return { refused: 'no-keys' };
    const leftMs = this.options.deadline - this.options.clock.now();
    const waits = live.map((key) => {
      const lane = limitsOf(state, key.id, route.model);
      const waitMs = readyAt(lane, need.tokens, now) - now;
      const tiresome = lane.coolUntil > now && (lane.coolUntil - now > PATIENCE.ms || lane.rounds >= PATIENCE.rounds);
      return { key, waitMs, hopeless: waitMs > 0 && (waitMs >= leftMs || (!need.patient && tiresome)) };
    });
    if (!waits.every(({ hopeless }) => hopeless)) return undefined;
    for (const { key, waitMs } of waits) key.noteCooling(this.elapsed(), this.elapsed() + waitMs);
    return { refused: 'cooling' };
  }

  #lease(key: Key, grant: Grant): Lease {
    const start = this.elapsed();
    let released = false;
    return {
      key,
      observe: ({ account, allowances }) => {
        if (!account && !allowances.requests && !allowances.tokens) return;
        this.#session.sync((state, now) => {
          if (account) joinAccount(state, key.id, digest(['account', account], 16));
          readAllowances(state, grant, allowances, now);
        });
      },
      release: (outcome) => {
        if (released) return;
        released = true;
        const blamed = 'reason' in outcome;
        key.noteRequest(blamed ? 'failed' : outcome.kind, start, this.elapsed());
        if (blamed) this.#blame(key, grant.model, outcome);
        this.#session.release(grant, this.#lesson(grant, outcome));
      },
    };
  }

  #blame(key: Key, model: string, { kind, reason }: { kind: 'evict' | 'strike' | 'bar'; reason: string }): void {
    if (kind === 'bar') key.bars.set(model, reason);
    else if (!key.evictedFor && (kind === 'evict' || key.strike())) {
      key.evictedFor = kind === 'evict' ? reason : `failed five times in a row: ${reason}`;
      this.options.log.warn(
        `Key ${key.label} is out for this run: ${key.evictedFor}. Check it with "diffpool doctor".`,
      );
    }
  }

  #lesson(grant: Grant, outcome: LeaseOutcome): StateVisitor {
    const chance = this.options.clock.random();
    return (state, now) => {
      const lane = limitsOf(state, grant.key, grant.model);
      if (outcome.kind === 'answered' && grant.at >= lane.limitedAt) lane.rounds = 0;
      if (outcome.kind === 'rate-limited') noteRateLimit(state, grant, outcome.waitMs, now, chance);
      if (outcome.kind === 'failed' && outcome.waitMs) coolDown(lane, now + outcome.waitMs);
      if (lane.coolUntil <= now) return;
      const account = this.options.keys.filter((key) => limitsOf(state, key.id, grant.model) === lane);
      for (const key of account) key.noteCooling(this.elapsed(), this.elapsed() + lane.coolUntil - now);
    };
  }

  /** Milliseconds since the review began. */
  elapsed(): number {
    return this.options.clock.now() - this.options.startedAt;
  }
}

export function liveKeys({ keys, model }: ModelKeys): Key[] {
  return keys.filter((key) => !key.evictedFor && !key.bars.has(model));
}
