import { sum } from '../util/collections.js';
import { indentOf } from '../util/text.js';
import type { ChangedFile } from './changes.js';
import type { DiffLine, Hunk } from './hunks.js';

/** A file's diff, or a stretch of it. */
export interface FileSlice {
  file: ChangedFile;
  hunks: Hunk[];
  /** Characters in a prompt. */
  size: number;
}

// A cut before a line this shallow, after a blank one, falls between functions or methods.
const DEFINITION_INDENT = 4;

/** A line with its number, sign and line break. */
export function lineSize({ number, text }: Pick<DiffLine, 'number' | 'text'>): number {
  return text.length + String(number).length + 4;
}

export function headingSize(file: Pick<ChangedFile, 'path' | 'previousPath'>): number {
  return file.path.length + (file.previousPath?.length ?? 0) + 60;
}

export function sliceOf(file: ChangedFile, hunks: Hunk[] = file.hunks): FileSlice {
  return { file, hunks, size: headingSize(file) + sum(hunks, (hunk) => 2 + sum(hunk, lineSize)) };
}

export function sizeOf(slices: readonly FileSlice[]): number {
  return sum(slices, (slice) => slice.size);
}

/** The cost of a cut before `hunk[index]`: none between hunks, low between definitions, and high inside one. */
function harm(hunk: Hunk, index: number): number {
  const [before, line] = [hunk[index - 1], hunk[index]];
  if (!before || !line) return 0;
  if (before.sign === '-' && line.sign === '+') return 3;
  const depth = indentOf(line.text.replaceAll('\t', '    '));
  return !before.text.trim() && depth <= DEFINITION_INDENT ? 0.2 + depth / 20 : 2;
}

/**
 * Cuts a slice near `wanted` characters. The first piece is never over `most`. A slice that fits in `most` is cut only
 * between hunks or definitions, and comes back whole when it has no such place.
 */
export function splitSlice(slice: FileSlice, wanted: number, most: number): [FileSlice, FileSlice?] {
  let best: { cost: number; hunk: number; index: number } | undefined;
  let size = headingSize(slice.file);
  search: for (const [at, hunk] of slice.hunks.entries()) {
    size += 2;
    for (const [index, line] of hunk.entries()) {
      const hurt = harm(hunk, index);
      const cost = hurt + (2 * Math.abs(size - wanted)) / wanted;
      const allowed = slice.size > most || (hurt < 1 && Math.min(size, slice.size - size) > wanted / 3);
      if ((at || index) && allowed && cost <= (best?.cost ?? cost)) best = { cost, hunk: at, index };
      size += lineSize(line);
      if (size + 2 > most) break search;
    }
  }
  if (!best) return slice.size > most ? cutFirstLine(slice, most) : [slice];
  const hunk = slice.hunks[best.hunk] ?? [];
  const first = sliceOf(slice.file, [
    ...slice.hunks.slice(0, best.hunk),
    ...(best.index ? [hunk.slice(0, best.index)] : []),
  ]);
  const rest = [hunk.slice(best.index), ...slice.hunks.slice(best.hunk + 1)];
  return [
    first,
    { file: slice.file, hunks: rest, size: slice.size - first.size + headingSize(slice.file) + (best.index ? 2 : 0) },
  ];
}

/** A line longer than a whole chunk goes in pieces, each under the line's number. */
function cutFirstLine(slice: FileSlice, most: number): [FileSlice, FileSlice?] {
  const [[line, ...others] = [], ...laterHunks] = slice.hunks;
  if (!line) return [slice];
  const room = Math.max(100, most - headingSize(slice.file) - 16);
  const start = line.text.slice(0, room).replace(/\p{Cs}$/u, '');
  const leftover = start.length < line.text.length ? [{ ...line, text: line.text.slice(start.length) }] : [];
  const rest = [[...leftover, ...others], ...laterHunks].filter((hunk) => hunk.length);
  const first = sliceOf(slice.file, [[{ ...line, text: start }]]);
  return rest.length ? [first, sliceOf(slice.file, rest)] : [first];
}
