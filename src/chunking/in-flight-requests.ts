import type { Clock } from '../util/clock.js';
import { REQUEST_OVERHEAD_CHARS } from './sizing.js';

export interface InFlightRequest {
  /** Only answered requests count toward the model's measured speed. */
  finish(answered: boolean): void;
}

// A request that is overdue may still take a while.
const MIN_SHARE_LEFT = 0.1;

/** The review requests in flight, and how much work each has left. */
export class InFlightRequests {
  readonly #requests = new Set<{ work: number; start: number }>();
  readonly #done = { work: 0, ms: 0 };

  constructor(private readonly clock: Clock) {}

  get size(): number {
    return this.#requests.size;
  }

  start(diffChars: number): InFlightRequest {
    const request = { work: diffChars + REQUEST_OVERHEAD_CHARS, start: this.clock.now() };
    this.#requests.add(request);
    return {
      finish: (answered) => {
        if (!this.#requests.delete(request) || !answered) return;
        this.#done.work += request.work;
        this.#done.ms += this.clock.now() - request.start;
      },
    };
  }

  /** In characters. Until a request has been answered the speed is unknown, and none counts as begun. */
  workLeft(): number[] {
    const charsPerMs = this.#done.work / Math.max(1, this.#done.ms);
    return [...this.#requests].map(({ work, start }) =>
      Math.max(work * MIN_SHARE_LEFT, work - (this.clock.now() - start) * charsPerMs),
    );
  }

  /** How much diff a request that starts now could review in `ms`. Undefined until the speed is known. */
  charsWithin(ms: number): number | undefined {
    if (!this.#done.work) return undefined;
    return (ms * this.#done.work) / Math.max(1, this.#done.ms) - REQUEST_OVERHEAD_CHARS;
  }
}
