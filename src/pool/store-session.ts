import type { Clock } from '../util/clock.js';
import { digest } from '../util/hash.js';
import { forgetStale } from './account-limits.js';
import { grantSlots } from './scheduler.js';
import { emptyState, type Grant, type PendingRequest, type PoolState } from './state.js';
import type { PoolStore, StateVisitor } from './store.js';

export interface Waiter {
  want(): Omit<PendingRequest, 'id' | 'since'>;
  /** Lower goes first. */
  priority: number;
  granted(grant: Grant): void;
  /** Called after each of this run's updates that leaves it waiting. */
  stillWaiting: StateVisitor;
}

/** One run's place in a store. It states what the run wants and holds, and hears what it is granted. */
export class StoreSession {
  /** The state as last heard, and the store's time then. */
  latest: { state: PoolState; now: number } = { state: emptyState(), now: 0 };
  readonly #id: string;
  readonly #kind: string;
  readonly #waiters = new Map<number, Waiter & { since?: number }>();
  readonly #held = new Map<number, Grant>();
  readonly #lessons: StateVisitor[] = [];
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
    store.listen(this.#hear);
  }

  /** Returns a function that withdraws the wait. */
  wait(waiter: Waiter): () => void {
    const id = ++this.#serial;
    this.#waiters.set(id, waiter);
    this.sync();
    return () => void (this.#waiters.delete(id) && this.sync());
  }

  /** The slot and its lesson reach the store together, so that no run is given the slot before it knows the lesson. */
  release(grant: Grant, lesson?: StateVisitor): void {
    this.#held.delete(grant.id);
    this.sync(lesson);
  }

  sync(lesson?: StateVisitor): void {
    if (lesson) this.#lessons.push(lesson);
    this.#dirty = true;
    // Changes made in one turn of the event loop travel together.
    this.#flushing ??= Promise.resolve().then(() => this.#flush());
  }

  async close(): Promise<void> {
    await this.#flushing;
    this.#timer?.cancel();
    this.store.close(this.#hear);
  }

  async #flush(): Promise<void> {
    while (this.#dirty) {
      let applied = 0;
      await this.store.update((state, now) => {
        this.#dirty = false;
        applied = this.#lessons.length;
        this.#declare(state, now);
        for (const lesson of this.#lessons) lesson(state, now);
        grantSlots(state, now);
      });
      this.#lessons.splice(0, applied);
      for (const waiter of this.#waiters.values()) waiter.stillWaiting(this.latest.state, this.latest.now);
    }
    this.#flushing = undefined;
  }

  #declare(state: PoolState, now: number): void {
    forgetStale(state, now);
    const unheard = state.runs[this.#id]?.grants.filter((grant) => this.#waiters.has(grant.id)) ?? [];
    const wants = [...this.#waiters]
      .filter(([id]) => !unheard.some((grant) => grant.id === id))
      .sort(([, a], [, b]) => a.priority - b.priority)
      .map(([id, waiter]) => {
        waiter.since ??= now;
        return { ...waiter.want(), id, since: waiter.since };
      });
    const grants = [...this.#held.values(), ...unheard];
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

  readonly #hear: StateVisitor = (state, now) => {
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
