import type { Clock } from '../util/clock.js';
import { emptyState, type PoolState } from './state.js';

export type StateVisitor = (state: PoolState, now: number) => void;

/** Where a pool's state lives. The rules are the same wherever that is. */
export interface PoolStore {
  /** How long a run's record outlives its last update. Missing when no other process could be left waiting. */
  readonly leaseMs?: number;
  /** Applies `change` atomically, then tells every listener. `change` may be run more than once. It never rejects. */
  update(change: StateVisitor): Promise<void>;
  listen(listener: StateVisitor): void;
  close(listener: StateVisitor): void;
}

export class MemoryStore implements PoolStore {
  readonly #listeners = new Set<StateVisitor>();

  constructor(
    private readonly clock: Pick<Clock, 'now'>,
    private readonly state: PoolState = emptyState(),
  ) {}

  async update(change: StateVisitor): Promise<void> {
    const now = this.clock.now();
    change(this.state, now);
    for (const listener of this.#listeners) listener(this.state, now);
  }

  listen(listener: StateVisitor): void {
    this.#listeners.add(listener);
  }

  close(listener: StateVisitor): void {
    this.#listeners.delete(listener);
  }
}
