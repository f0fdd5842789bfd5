import type { Clock } from '../util/clock.js';
import { MAX_CHUNK_CHARS, REQUEST_OVERHEAD_CHARS } from './sizing.js';

export interface InFlightRequest {
  /** The first reply asked for more code, so a follow-up comes. */
  asked(): void;
  /** Only answered chunks count toward the model's measured speed. */
  finish(answered: boolean): void;
}

// A request that is overdue may still take a while.
const MIN_SHARE_LEFT = 0.1;

/** The chunks under review, follow-ups included, and how much work each has left. */
export class InFlightRequests {
  readonly #requests = new Set<{ diffChars: number; start: number }>();
  readonly #done = { chunks: 0, diffChars: 0, ms: 0 };
  readonly #asking = { chunks: 0, ms: 0 };

  constructor(private readonly clock: Clock) {}

  get size(): number {
    return this.#requests.size;
  }

  start(diffChars: number): InFlightRequest {
    const request = { diffChars, start: this.clock.now() };
    this.#requests.add(request);
    let askingMs: number | undefined;
    return {
      asked: () => {
        askingMs ??= this.clock.now() - request.start;
      },
      finish: (answered) => {
        if (!this.#requests.delete(request) || !answered) return;
        this.#done.chunks += 1;
        this.#done.diffChars += diffChars;
        this.#done.ms += this.clock.now() - request.start;
        this.#asking.chunks += Number(askingMs !== undefined);
        this.#asking.ms += askingMs ?? 0;
      },
    };
  }

  /**
   * What a chunk costs in time whatever its size, in characters of diff. A reply that only asks shows how long the
   * model takes for any request, which is long if it thinks first.
   */
  overheadChars(): number {
    const { chunks, diffChars, ms } = this.#done;
    if (!this.#asking.chunks) return REQUEST_OVERHEAD_CHARS;
    const fixedMs = ((chunks + this.#asking.chunks) * this.#asking.ms) / this.#asking.chunks;
    const measured = ((fixedMs / chunks) * diffChars) / Math.max(1, ms - fixedMs);
    return Math.min(MAX_CHUNK_CHARS, Math.max(REQUEST_OVERHEAD_CHARS, measured));
  }

  /** In characters. Until a chunk has been answered the speed is unknown, and none counts as begun. */
  workLeft(): number[] {
    const overhead = this.overheadChars();
    const charsPerMs = this.#charsPerMs();
    return [...this.#requests].map(({ diffChars, start }) => {
      const work = diffChars + overhead;
      return Math.max(work * MIN_SHARE_LEFT, work - (this.clock.now() - start) * charsPerMs);
    });
  }

  /** How much diff a request that starts now could review in `ms`. Undefined until the speed is known. */
  charsWithin(ms: number): number | undefined {
    return this.#done.chunks ? ms * this.#charsPerMs() - this.overheadChars() : undefined;
  }

  #charsPerMs(): number {
    const { chunks, diffChars, ms } = this.#done;
    return (diffChars + chunks * this.overheadChars()) / Math.max(1, ms);
  }
}
