import type { Allowance } from './context.js';

const SMALL_DIFF_CHARS = 24_000;
const LARGE_DIFF_SHARE = 0.3;
// A chunk may go this far beyond its share for what is essential, while the run is not much over in all.
const LOAN = { chars: 8000, runShare: 0.15 };
const EXACT_UP_TO_CHARS = 60_000;

/** Shares out a run's context: generous for a small diff, and about 30% of a large one. */
export class Ration {
  readonly #total: number;
  #balance = 0;

  constructor(private readonly diffChars: number) {
    this.#total = Math.max(SMALL_DIFF_CHARS, diffChars * LARGE_DIFF_SHARE);
  }

  /** `room` is what the request has left beside the chunk's diff. */
  allowance(chunkChars: number, room: number): Allowance {
    const share = this.#share(chunkChars);
    const mayBorrow = this.#balance > -LOAN.runShare * this.#total;
    return {
      usual: Math.min(room, Math.max(0, share + Math.min(0, this.#balance) / 4)),
      most: Math.min(room, mayBorrow ? Math.max(share, LOAN.chars) : share),
      exact: this.diffChars <= EXACT_UP_TO_CHARS,
    };
  }

  spend(chunkChars: number, contextChars: number): void {
    this.#balance += this.#share(chunkChars) - contextChars;
  }

  #share(chunkChars: number): number {
    return (this.#total * chunkChars) / Math.max(1, this.diffChars);
  }
}
