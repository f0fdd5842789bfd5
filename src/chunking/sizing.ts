import { sum } from '../util/collections.js';

/** Smaller chunks hurt the review more than they speed it up. */
export const MIN_CHUNK_CHARS = 8000;
/** What a request costs in time before it reads any diff, in characters of diff. */
export const REQUEST_OVERHEAD_CHARS = 4500;
/** The limit for the chunks of a change that is too large to read whole. */
export const MAX_CHUNK_CHARS = 40_000;
// The share of a conversation that the diff may take. The rest is for context and for what the model asks for.
const DIFF_SHARE = 2 / 3;
// A slot with more work ahead than this many overheads takes it in shrinking steps, so that slow requests even out.
const SINGLE_STEP_OVERHEADS = 4.5;
const STEP_SHARE = 0.8;

export interface Workload {
  /** Characters of diff that the run reviews in all. */
  total: number;
  /** Characters of diff that have not been sent yet. */
  queued: number;
  slots: number;
  /** The work left in each request in flight, overhead included, in characters. */
  busy: readonly number[];
  /** What a chunk costs whatever its size, if that has been measured. */
  overhead?: number;
}

export function maxDiffChars(conversationChars: number): number {
  return Math.floor(conversationChars * DIFF_SHARE);
}

/** A typical change is not split for speed, since defects that span its files would be missed. */
export function isReadWhole(total: number, conversationChars: number): boolean {
  return total <= maxDiffChars(conversationChars);
}

export function maxChunkChars(total: number, conversationChars: number): number {
  const max = maxDiffChars(conversationChars);
  return isReadWhole(total, conversationChars) ? max : Math.min(max, MAX_CHUNK_CHARS);
}

/** The size for the next chunk that lets every slot finish at the same time. */
export function targetChunkChars(workload: Workload, conversationChars: number): number {
  const { total, slots, busy, overhead = REQUEST_OVERHEAD_CHARS } = workload;
  const max = maxChunkChars(total, conversationChars);
  if (slots === 1 || isReadWhole(total, conversationChars)) return max;
  const free = new Array<number>(Math.max(0, slots - busy.length)).fill(0);
  const starts = [...free, ...busy.toSorted((a, b) => a - b)];
  // Follow-ups that wait for a slot are work to be shared out too.
  const queued = workload.queued + sum(starts.splice(slots), (work) => work);
  // Give more work to the slots that free up first, and none to those that stay busy past the end.
  let used = starts.length;
  const finish = (): number => (queued + sum(starts.slice(0, used), (start) => start)) / used;
  while (used > 1 && finish() < (starts[used - 1] ?? 0)) used--;
  const share = finish() - (starts[0] ?? 0);
  const step = share > SINGLE_STEP_OVERHEADS * overhead ? share * STEP_SHARE : share;
  return Math.min(max, Math.max(MIN_CHUNK_CHARS, overhead / 2, step));
}
