import { least } from '../util/collections.js';
import type { Codebase } from './codebase.js';
import { type Excerpt, ExcerptSet, NOT_FOUND, type ShownLines } from './excerpts.js';
import { lookUp } from './lookup.js';

export interface RequestedCode {
  excerpts: Excerpt[];
  /** What the model should know about an item, such as that it was not found. */
  notes: { item: string; note: string }[];
  size: number;
  shown: ShownLines;
}

export interface CodeRequest {
  items: readonly string[];
  /** The file that the items are about. */
  from: string;
  shown: ShownLines;
  /** Characters for all items together. */
  room: number;
}

const MAX_ITEM_CHARS = 12_000;

/** Looks up what a model asks for. The items share the room evenly, and what a short one leaves goes to the others. */
export async function readRequestedCode(codebase: Codebase, request: CodeRequest): Promise<RequestedCode> {
  const { items, from, shown, room } = request;
  const shares = await Promise.all(
    items.map(async (item) => {
      // Code that cannot be read is left out. It must not stop the review.
      const { lines, note } = await lookUp(codebase, item, from).catch(() => NOT_FOUND);
      return { item, note, lines: lines[Symbol.iterator](), used: 0, cutOff: false };
    }),
  );

  const code = new ExcerptSet(shown);
  const waiting = new Set(shares);
  for (let share = shares[0]; share; share = least(waiting, ({ used }) => used)) {
    const next = share.lines.next();
    const before = code.size;
    share.cutOff = !next.done && !code.add([next.value], Math.min(room, before + MAX_ITEM_CHARS - share.used));
    share.used += code.size - before;
    if (next.done || share.cutOff) waiting.delete(share);
  }

  const notes = shares.flatMap(({ item, note, used, cutOff }) => {
    if (cutOff) return { item, note: used ? 'only part of it fits' : 'there is no room for it' };
    if (note) return { item, note };
    return used ? [] : { item, note: 'already shown' };
  });
  return { excerpts: code.excerpts(), notes, size: code.size, shown: code.shown() };
}
