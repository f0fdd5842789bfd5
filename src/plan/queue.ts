import type { ChangedFile } from '../diff/changes.js';
import { reviewOrder } from '../diff/paths.js';
import { sum } from '../support/lists.js';
import { groupFiles } from './groups.js';
import { cut, type Part, sizeOf } from './parts.js';
import { mostDiffChars, SMALLEST_CHUNK } from './sizing.js';

/** What one request reviews. */
export interface Chunk {
  parts: Part[];
  /** Characters of diff and context that it may hold, once a larger request for it has failed. */
  ceiling?: number;
  /** Travels alone, to find out what a content filter objects to. */
  isolated?: boolean;
  /** Goes without context, in case that is what the filter objects to. */
  bare?: boolean;
}

// How far a chunk may be over or under its target, and how far ahead to look for something that fits.
const FIT = { over: 1.15, under: 0.8, lookAhead: 12 };
// A remainder this small joins the last chunk instead of costing a request.
const CRUMB = SMALLEST_CHUNK / 2;

/** The diff that is still to be reviewed. Chunks are cut only when they are taken, to fit the capacity then. */
export class ChunkQueue {
  /** The next to go is last. */
  readonly #stack: Chunk[];
  #size: number;

  constructor(files: readonly ChangedFile[], most: number) {
    const groups = groupFiles(files, most);
    // A large group cannot be evened out at the end, so it starts early.
    const rank = (parts: Part[]): number =>
      2 * reviewOrder(parts[0]?.file.path ?? '') + Number(parts.length === 1 || sizeOf(parts) < 2 * SMALLEST_CHUNK);
    this.#stack = groups
      .sort((a, b) => rank(a) - rank(b))
      .map((parts) => ({ parts }))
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
      this.#size += sizeOf(chunk.parts);
    }
  }

  /** Removes everything that is left. */
  drain(): Part[] {
    this.#size = 0;
    return this.#stack.splice(0).flatMap((chunk) => chunk.parts);
  }

  /** The next chunk, of about `wanted` characters and never over `limit`, with the pieces that it was made of. */
  take(wanted: number, limit: number): { chunk: Chunk; pieces: Chunk[] } | undefined {
    const next = this.#pop(this.#stack.length - 1);
    if (!next) return undefined;
    const most = Math.min(limit, next.ceiling ? mostDiffChars(next.ceiling) : limit);
    const target = Math.min(wanted, most);
    const pieces = [this.#trim(next, target, most)];
    let size = sizeOf(pieces[0]?.parts ?? []);
    while (!next.isolated && !next.ceiling) {
      const wantsMore = size < Math.max(target * FIT.under, Math.min(target, SMALLEST_CHUNK));
      const room = (this.#size < CRUMB ? most : Math.min(most, target * FIT.over)) - size;
      const piece =
        this.#fitting(room, wantsMore) ??
        (wantsMore ? this.#topUp(target - size, most - size, size < SMALLEST_CHUNK * FIT.under) : undefined);
      if (!piece) break;
      pieces.push(piece);
      size += sizeOf(piece.parts);
    }
    return { chunk: { ...next, parts: pieces.flatMap((piece) => piece.parts) }, pieces };
  }

  /** The next piece if it fits in `room`; or else, when `lookAhead` is set, a later one of the same rank. */
  #fitting(room: number, lookAhead: boolean): Chunk | undefined {
    const near = this.#stack.slice(lookAhead ? -FIT.lookAhead : -1);
    const rank = (chunk?: Chunk): number => reviewOrder(chunk?.parts[0]?.file.path ?? '');
    const index = near.findLastIndex(
      (chunk) => isPlain(chunk) && sizeOf(chunk.parts) <= room && rank(chunk) === rank(near.at(-1)),
    );
    return index < 0 ? undefined : this.#pop(this.#stack.length - near.length + index);
  }

  /** Fills a chunk that would be a fragment with the start of the next piece, or with all of it. */
  #topUp(wanted: number, room: number, needed: boolean): Chunk | undefined {
    const next = this.#stack.at(-1);
    const [part, second] = next?.parts ?? [];
    if (!needed || !next || !part || !isPlain(next)) return undefined;
    const divisible = !second && part.size > 1.5 * SMALLEST_CHUNK;
    const size = sizeOf(next.parts);
    // What fits in a request of its own is not cut through a function to fill another.
    if (divisible ? size > room && size <= 4 * room : size > Math.min(room, 1.5 * SMALLEST_CHUNK)) return undefined;
    if (wanted < CRUMB / 2) return undefined;
    this.#pop(this.#stack.length - 1);
    return divisible ? this.#split(next, part, wanted, room) : next;
  }

  /** Leaves in the queue what is over `most`, and what a single large file has beyond `target`. */
  #trim(chunk: Chunk, target: number, most: number): Chunk {
    const [first, ...others] = chunk.parts;
    if (!first) return chunk;
    if (others.length && sizeOf(chunk.parts) > most) {
      let size = 0;
      const overflowing = chunk.parts.findIndex((part) => {
        size += part.size;
        return size > most;
      });
      const fitting = Math.max(1, overflowing);
      this.putBack({ ...chunk, parts: chunk.parts.slice(fitting) });
      return this.#trim({ ...chunk, parts: chunk.parts.slice(0, fitting) }, target, most);
    }
    if (others.length || first.size <= Math.min(most, Math.max(target * 1.3, 1.5 * SMALLEST_CHUNK))) return chunk;
    return this.#split(chunk, first, first.size / Math.max(2, Math.round(first.size / target)), most);
  }

  #split(chunk: Chunk, part: Part, wanted: number, most: number): Chunk {
    const [first, rest] = cut(part, Math.min(wanted, most), most);
    if (rest) this.putBack({ ...chunk, parts: [rest] });
    return { ...chunk, parts: [first] };
  }

  #pop(index: number): Chunk | undefined {
    const [chunk] = this.#stack.splice(index, 1);
    this.#size -= sizeOf(chunk?.parts ?? []);
    return chunk;
  }
}

function isPlain(chunk: Chunk): boolean {
  return !chunk.isolated && !chunk.ceiling;
}
