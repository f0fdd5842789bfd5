import type { Clock } from '../util/clock.js';
import { digest } from '../util/hash.js';
import { removeStale } from './account-limits.js';
import { grantSlots } from './scheduler.js';
import { emptyState, type Grant, type PendingRequest, type PoolState } from './state.js';
import type { PoolStore, StateVisitor } from './store.js';

export interface Waiter {
  describe(): Omit<PendingRequest, 'id' | 'since'>;
  /** Lower goes first. */
  priority: number;
  granted(grant: Grant): void;
  /** Called after each of this run's updates that leaves it waiting. */
  stillWaiting: StateVisitor;
}

/** One run's session with a store. It writes the run's pending and active requests, and delivers its grants. */
export class StoreSession {
  /** The latest known state, and the store's time then. */
  latest: { state: PoolState; now: number } = { state: emptyState(), now: 0 };
  readonly #id: string;
  readonly #kind: string;
  readonly #waiters = new Map<number, Waiter & { since?: number }>();
  readonly #held = new Map<number, Grant>();
  readonly #changes: StateVisitor[] = [];
  #serial = 0;
  #dirty = false;
  #flushing?: Promise<void>;
  #renewAt?: number;
  #timer?: { at: number; cancel(): void };

  constructor(
    private readonly store: PoolStore,
    private readonly clock: Clock,
    private keys: string[],
    private readonly maxInFlight: number,
  ) {
    this.#id = digest([clock.now(), clock.random()], 10);
    this.#kind = digest([keys.toSorted(), maxInFlight], 8);
    store.listen(this.#onState);
  }

  /** This run's requests in flight. */
  get grants(): Grant[] {
    return [...this.#held.values()];
  }

  /** Returns a function that cancels the wait. */
  wait(waiter: Waiter): () => void {
    const id = ++this.#serial;
    this.#waiters.set(id, waiter);
    this.sync();
    return () => {
      if (this.#waiters.delete(id)) this.sync();
    };
  }

  /** Frees the slot and stores its rate limit in one update, so that no run gets the slot during the cooldown. */
  release(grant: Grant, change?: StateVisitor): void {
    this.#held.delete(grant.id);
    this.sync(change);
  }

  sync(change?: StateVisitor): void {
    if (change) this.#changes.push(change);
    this.#dirty = true;
    // Changes made in one turn of the event loop are written together.
    this.#flushing ??= Promise.resolve().then(() => this.#flush());
  }

  async close(): Promise<void> {
    await this.#flushing;
    this.#timer?.cancel();
    this.store.close(this.#onState);
  }

  async #flush(): Promise<void> {
    while (this.#dirty) {
      let applied = 0;
      await this.store.update((state, now) => {
        this.#dirty = false;
        applied = this.#changes.length;
        this.#writeRun(state, now);
        for (const change of this.#changes) change(state, now);
        grantSlots(state, now);
      });
      this.#changes.splice(0, applied);
      for (const waiter of this.#waiters.values()) waiter.stillWaiting(this.latest.state, this.latest.now);
    }
    this.#flushing = undefined;
  }

  #writeRun(state: PoolState, now: number): void {
    removeStale(state, now);
    const undelivered = state.runs[this.#id]?.grants.filter((grant) => this.#waiters.has(grant.id)) ?? [];
    const wants = [...this.#waiters]
      .filter(([id]) => !undelivered.some((grant) => grant.id === id))
      .sort(([, a], [, b]) => a.priority - b.priority)
      .map(([id, waiter]) => {
        waiter.since ??= now;
        return { ...waiter.describe(), id, since: waiter.since };
      });
    const grants = [...this.#held.values(), ...undelivered];
    const { leaseMs } = this.store;
    const active = wants.length + grants.length > 0;
    this.#renewAt = active && leaseMs ? now + leaseMs * 0.3 : undefined;
    const expiresAt = leaseMs && now + leaseMs;
    if (active)
      state.runs[this.#id] = {
        keys: this.keys,
        kind: this.#kind,
        maxInFlight: this.maxInFlight,
        wants,
        grants,
        expiresAt,
      };
    else delete state.runs[this.#id];
  }

  readonly #onState: StateVisitor = (state, now) => {
    this.latest = { state, now };
    const run = state.runs[this.#id];
    this.keys = run?.keys ?? this.keys;
    for (const grant of run?.grants ?? []) {
      const waiter = this.#waiters.get(grant.id);
      if (!waiter) continue;
      this.#waiters.delete(grant.id);
      this.#held.set(grant.id, grant);
      waiter.granted(grant);
    }
    const at = Math.min(run?.wakeAt ?? Number.POSITIVE_INFINITY, this.#renewAt ?? Number.POSITIVE_INFINITY);
    if (at === this.#timer?.at) return;
    this.#timer?.cancel();
    const wake = (): void => {
      this.#timer = undefined;
      this.sync();
    };
    this.#timer = Number.isFinite(at) ? { at, cancel: this.clock.after(Math.max(1, at - now), wake) } : undefined;
  };
}
