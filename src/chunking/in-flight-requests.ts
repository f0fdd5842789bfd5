import type { Clock } from '../util/clock.js';
import { REQUEST_OVERHEAD } from './sizing.js';

export interface InFlightRequest {
  /** `answered` trips teach how fast the model reads. */
  finish(answered: boolean): void;
}

// A request that is overdue may still take a while.
const LEAST_SHARE_LEFT = 0.1;

/** The review requests in flight, and how much work each has left. */
export class InFlightRequests {
  readonly #trips = new Set<{ work: number; start: number }>();
  readonly #done = { work: 0, ms: 0 };

  constructor(private readonly clock: Clock) {}

  start(diffChars: number): InFlightRequest {
    const trip = { work: diffChars + REQUEST_OVERHEAD, start: this.clock.now() };
    this.#trips.add(trip);
    return {
      finish: (answered) => {
        if (!this.#trips.delete(trip) || !answered) return;
        this.#done.work += trip.work;
        this.#done.ms += this.clock.now() - trip.start;
      },
    };
  }

  /** In characters. Until one has landed, the speed is unknown and none counts as begun. */
  workLeft(): number[] {
    const perMs = this.#done.work / Math.max(1, this.#done.ms);
    return [...this.#trips].map(({ work, start }) =>
      Math.max(work * LEAST_SHARE_LEFT, work - (this.clock.now() - start) * perMs),
    );
  }

  /** How much diff a request that starts now could get through in `ms`. */
  reach(ms: number): number {
    return this.#done.work
      ? (ms * this.#done.work) / Math.max(1, this.#done.ms) - REQUEST_OVERHEAD
      : Number.POSITIVE_INFINITY;
  }
}
