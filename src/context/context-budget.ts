import { type FileSlice, sizeOf } from '../diff/file-slice.js';
import { familyOf, isTest } from '../diff/paths.js';
import { sum } from '../util/collections.js';
import type { ContextLimit } from './context.js';

const SMALL_DIFF_CHARS = 24_000;
const LARGE_DIFF_SHARE = 0.3;
// A chunk may go this far beyond its share for what is essential, while the run is not much over in all.
const LOAN = { chars: 8000, runShare: 0.15 };
const EXACT_UP_TO_CHARS = 150_000;
const TEST_CLAIM = 0.3;

/** Source has the most use for context, and prose and data have none. */
function claimOf(slices: readonly FileSlice[]): number {
  return sum(slices, ({ file, size }) => (familyOf(file.path) ? size * (isTest(file.path) ? TEST_CLAIM : 1) : 0));
}

/** Shares out a run's context: generous for a small diff, and about 30% of a large one. */
export class ContextBudget {
  readonly #total: number;
  readonly #perClaim: number;
  readonly #exact: boolean;
  #balance = 0;

  constructor(all: readonly FileSlice[]) {
    this.#total = Math.max(SMALL_DIFF_CHARS, sizeOf(all) * LARGE_DIFF_SHARE);
    this.#perClaim = this.#total / Math.max(1, claimOf(all));
    this.#exact = claimOf(all) <= EXACT_UP_TO_CHARS;
  }

  /** `room` is what the request has left beside the parts. */
  allowance(slices: readonly FileSlice[], room: number): ContextLimit {
    const share = this.#perClaim * claimOf(slices);
    const mayBorrow = this.#balance > -LOAN.runShare * this.#total;
    return {
      usual: Math.min(room, Math.max(0, share + Math.min(0, this.#balance) / 4)),
      most: Math.min(room, mayBorrow ? Math.max(share, LOAN.chars) : share),
      exact: this.#exact,
    };
  }

  spend(slices: readonly FileSlice[], contextChars: number): void {
    this.#balance += this.#perClaim * claimOf(slices) - contextChars;
  }

  refund(slices: readonly FileSlice[], contextChars: number): void {
    this.#balance -= this.#perClaim * claimOf(slices) - contextChars;
  }
}
