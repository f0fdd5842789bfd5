import { type FileSlice, sizeOf, splitSlice } from '../diff/file-slice.js';
import { reviewOrder } from '../diff/paths.js';
import { sum } from '../util/collections.js';
import { groupSlices } from './groups.js';
import { MIN_CHUNK_CHARS, maxChunkChars, maxDiffChars } from './sizing.js';

/** What one request reviews. */
export interface Chunk {
  slices: FileSlice[];
  /** The most characters of diff and context that it may hold. Set once a larger request for it has failed. */
  ceiling?: number;
  /** Is never joined with other slices, so that a content filter's refusal can be narrowed down to one file. */
  isolated?: boolean;
  /** Is sent without context, in case that is what the filter refused. */
  withoutContext?: boolean;
}

// How far a chunk may be over or under its target, and how far ahead to look for something that fits.
const FIT = { over: 1.1, under: 0.92, lookAhead: 12 };
// A chunk below this size is filled even if that takes a cut or overshoots the target.
const TOO_SMALL = MIN_CHUNK_CHARS * 0.8;
// A remainder this small joins the last chunk instead of costing a request.
const SMALL_REMAINDER = MIN_CHUNK_CHARS / 2;

/** The diff that is still to be reviewed. Chunks are cut only when they are taken, to fit the capacity then. */
export class ChunkQueue {
  /** The next chunk is at the end. */
  readonly #stack: Chunk[];
  #size: number;

  constructor(slices: readonly FileSlice[], conversationChars: number) {
    const groups = groupSlices(slices, maxChunkChars(sizeOf(slices), conversationChars));
    // A large group cannot be evened out at the end, so it starts early.
    const rank = (slices: FileSlice[]): number =>
      2 * reviewOrder(slices[0]?.file.path ?? '') + Number(slices.length === 1 || sizeOf(slices) < 2 * MIN_CHUNK_CHARS);
    this.#stack = groups
      .sort((a, b) => rank(a) - rank(b))
      .map((slices) => ({ slices }))
      .reverse();
    this.#size = sum(groups, sizeOf);
  }

  get size(): number {
    return this.#size;
  }

  /** Puts work back at the front, so that started files are finished first. */
  putBack(...chunks: Chunk[]): void {
    for (const chunk of chunks.toReversed()) {
      this.#stack.push(chunk);
      this.#size += sizeOf(chunk.slices);
    }
  }

  /** Removes everything that is left. */
  drain(): FileSlice[] {
    this.#size = 0;
    return this.#stack.splice(0).flatMap((chunk) => chunk.slices);
  }

  /** The next chunk, of about `wanted` characters and never over `limit`, with the pieces that it was made of. */
  take(wanted: number, limit: number): { chunk: Chunk; pieces: Chunk[] } | undefined {
    const next = this.#pop(this.#stack.length - 1);
    if (!next) return undefined;
    const most = Math.min(limit, next.ceiling ? maxDiffChars(next.ceiling) : limit);
    const target = Math.min(wanted, most);
    const pieces = [this.#trim(next, target, most)];
    let size = sizeOf(pieces[0]?.slices ?? []);
    while (!next.isolated && !next.ceiling) {
      const wantsMore = size < Math.max(target * FIT.under, Math.min(target, MIN_CHUNK_CHARS));
      const room = (this.#size < SMALL_REMAINDER ? most : Math.min(most, target * FIT.over)) - size;
      const piece =
        this.#takeFitting(room, wantsMore) ??
        (wantsMore ? this.#fill(target - size, most - size, size < TOO_SMALL) : undefined);
      if (!piece) break;
      pieces.push(piece);
      size += sizeOf(piece.slices);
    }
    return { chunk: { ...next, slices: pieces.flatMap((piece) => piece.slices) }, pieces };
  }

  /** The next piece if it fits in `room`; or else, when `lookAhead` is set, a later one of the same rank. */
  #takeFitting(room: number, lookAhead: boolean): Chunk | undefined {
    const near = this.#stack.slice(lookAhead ? -FIT.lookAhead : -1);
    const rank = (chunk?: Chunk): number => reviewOrder(chunk?.slices[0]?.file.path ?? '');
    const index = near.findLastIndex(
      (chunk) => isJoinable(chunk) && sizeOf(chunk.slices) <= room && rank(chunk) === rank(near.at(-1)),
    );
    return index < 0 ? undefined : this.#pop(this.#stack.length - near.length + index);
  }

  /** For a chunk that is still too small: the start of the next piece, or all of it. */
  #fill(wanted: number, room: number, needed: boolean): Chunk | undefined {
    const next = this.#stack.at(-1);
    const [slice, second] = next?.slices ?? [];
    if (!needed || !next || !slice || !isJoinable(next)) return undefined;
    const divisible = !second && slice.size > 1.5 * MIN_CHUNK_CHARS;
    const size = sizeOf(next.slices);
    // A file that fits in one request is never cut inside a function just to fill another request.
    if (divisible ? size > room && size <= 4 * room : size > Math.min(room, 1.5 * MIN_CHUNK_CHARS)) return undefined;
    if (wanted < SMALL_REMAINDER / 2) return undefined;
    this.#pop(this.#stack.length - 1);
    return divisible ? this.#split(next, slice, wanted, room) : next;
  }

  /** Cuts the chunk down to `most`, or a single large file down to `target`, and puts the rest back in the queue. */
  #trim(chunk: Chunk, target: number, most: number): Chunk {
    const [first, ...others] = chunk.slices;
    if (!first) return chunk;
    if (others.length && sizeOf(chunk.slices) > most) {
      let size = 0;
      const overflowing = chunk.slices.findIndex((slice) => {
        size += slice.size;
        return size > most;
      });
      const fitting = Math.max(1, overflowing);
      this.putBack({ ...chunk, slices: chunk.slices.slice(fitting) });
      return this.#trim({ ...chunk, slices: chunk.slices.slice(0, fitting) }, target, most);
    }
    if (others.length || first.size <= Math.min(most, Math.max(target * 1.3, 1.5 * MIN_CHUNK_CHARS))) return chunk;
    return this.#split(chunk, first, first.size / Math.max(2, Math.round(first.size / target)), most);
  }

  #split(chunk: Chunk, slice: FileSlice, wanted: number, most: number): Chunk {
    const [first, rest] = splitSlice(slice, Math.min(wanted, most), most);
    if (rest) this.putBack({ ...chunk, slices: [rest] });
    return { ...chunk, slices: [first] };
  }

  #pop(index: number): Chunk | undefined {
    const [chunk] = this.#stack.splice(index, 1);
    this.#size -= sizeOf(chunk?.slices ?? []);
    return chunk;
  }
}

function isJoinable(chunk: Chunk): boolean {
  return !chunk.isolated && !chunk.ceiling;
}
