import { sum } from '../util/collections.js';

/** Fragments below this hurt the review more than they speed it up. */
export const SMALLEST_CHUNK = 8000;
/** What a request costs in time before it reads any diff, in characters of diff. */
export const REQUEST_OVERHEAD = 4500;
// The share of a request that the diff may take, so that context has room.
const DIFF_SHARE = 0.78;
// A slot with more work ahead than this takes it in shrinking steps, so that slow requests even out at the end.
const ONE_STEP = 20_000;
const STEP_SHARE = 0.62;

export function mostDiffChars(requestChars: number): number {
  return Math.floor(requestChars * DIFF_SHARE);
}

/**
 * The size for the next chunk that lets every slot finish at the same time.
 * `busy` holds the work left in each request in flight, overhead included, in characters.
 */
export function targetSize(queued: number, slots: number, busy: readonly number[], most: number): number {
  if (slots === 1) return most;
  const free = new Array<number>(Math.max(0, slots - busy.length)).fill(0);
  const starts = [...free, ...busy.toSorted((a, b) => a - b)].slice(0, slots);
  // The queue fills the slots as water fills a basin with an uneven floor.
  let used = starts.length;
  const level = (): number => (queued + sum(starts.slice(0, used), (start) => start)) / used;
  while (used > 1 && level() < (starts[used - 1] ?? 0)) used--;
  const share = level() - (starts[0] ?? 0);
  return Math.min(most, Math.max(SMALLEST_CHUNK, share > ONE_STEP ? share * STEP_SHARE : share));
}
