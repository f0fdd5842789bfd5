// Records the parts of a file's diff that were reviewed, so that a file larger than a budget is finished by later runs.
import type { ChangedFile } from '../diff/changes.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';

/** The first and last index of consecutive lines, counted through all of a file's hunks. */
export type Stretch = [number, number];

function linesIn({ hunks }: ChangedFile, stretches: readonly Stretch[]): Set<DiffLine> {
  const lines = stretches.length ? hunks.flat() : [];
  return new Set(stretches.flatMap(([first, last]) => lines.slice(first, last + 1)));
}

/** The stretches of `before` and `added` together. */
export function stretchesOf(file: ChangedFile, before: readonly Stretch[], added: ReadonlySet<DiffLine>): Stretch[] {
  const earlier = linesIn(file, before);
  const stretches: Stretch[] = [];
  for (const [index, line] of file.hunks.flat().entries()) {
    if (!earlier.has(line) && !added.has(line)) continue;
    const last = stretches.at(-1);
    if (last?.[1] === index - 1) last[1] = index;
    else stretches.push([index, index]);
  }
  return stretches;
}

export function hunksOutside(file: ChangedFile, stretches: readonly Stretch[]): Hunk[] {
  const done = linesIn(file, stretches);
  const hunks: DiffLine[][] = [];
  for (const hunk of file.hunks) {
    hunks.push([]);
    for (const line of hunk) {
      if (!done.has(line)) hunks.at(-1)?.push(line);
      else if (hunks.at(-1)?.length) hunks.push([]);
    }
  }
  return hunks.filter((hunk) => hunk.length);
}
