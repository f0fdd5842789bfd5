import { posix } from 'node:path';
import { definedName } from '../context/names.js';
import type { ChangedFile } from '../diff/changes.js';
import { type FileSlice, sizeOf } from '../diff/file-slice.js';
import { familyOf, reviewOrder, stemOf } from '../diff/paths.js';
import { groupBy } from '../util/collections.js';

const CALL_OR_TYPE = /\b[A-Z]\w{3,}|\b\w{4,}(?=\()/g;

/**
 * Sorts the files, source before tests and docs and then by folder, and joins those that depend on each other into
 * groups of at most `most` characters. A group is never split just to even out chunk sizes.
 */
export function groupSlices(wholeFiles: readonly FileSlice[], most: number): FileSlice[][] {
  const key = (file: ChangedFile): string => `${reviewOrder(file.path)} ${posix.dirname(file.path)}\0${file.path}`;
  const slices = wholeFiles
    .map((slice) => ({ slice, key: key(slice.file) }))
    .sort((a, b) => (a.key < b.key ? -1 : 1))
    .map(({ slice }) => slice);
  const groups = new Map(slices.map((slice) => [slice, [slice]]));
  for (const [a, b] of relatedPairs(slices.filter(({ file, size }) => familyOf(file.path) && size < most))) {
    const [ours = [], theirs = []] = [groups.get(a), groups.get(b)];
    const alike =
      reviewOrder(a.file.path) === reviewOrder(b.file.path) && familyOf(a.file.path) === familyOf(b.file.path);
    if (ours === theirs || !alike || sizeOf(ours) + sizeOf(theirs) > most) continue;
    ours.push(...theirs);
    for (const slice of theirs) groups.set(slice, ours);
  }
  return [...new Set(groups.values())];
}

/** Files such as `cart.h` and `cart.c`, then files of which one uses a name that the other's changed lines define. */
function* relatedPairs(slices: readonly FileSlice[]): Generator<[FileSlice, FileSlice]> {
  for (const [first, ...others] of groupBy(slices, ({ file }) =>
    posix.join(posix.dirname(file.path), stemOf(file.path)),
  ).values()) {
    for (const other of others) if (first) yield [first, other];
  }
  const changedLines = new Map(slices.map((slice) => [slice, changedLinesOf(slice)]));
  // Null marks a name that several files define, and that therefore links to none of them.
  const definers = new Map<string, FileSlice | null>();
  for (const [slice, lines] of changedLines) {
    for (const name of lines.map(definedName)) {
      if (name) definers.set(name, definers.has(name) && definers.get(name) !== slice ? null : slice);
    }
  }
  for (const [slice, lines] of changedLines) {
    for (const name of new Set(lines.join('\n').match(CALL_OR_TYPE))) {
      const definer = definers.get(name);
      if (definer && definer !== slice) yield [definer, slice];
    }
  }
}

function changedLinesOf({ hunks }: FileSlice): string[] {
  const lines: string[] = [];
  for (const hunk of hunks) for (const { sign, text } of hunk) if (sign !== ' ') lines.push(text);
  return lines;
}
