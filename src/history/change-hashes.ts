// A file's review is remembered by the content of its change, never by a commit or a date.
import type { ChangedFile } from '../diff/changes.js';
import { digest } from '../util/hash.js';

// Long enough that an author cannot find a harmless change and a harmful one with the same mark.
const LENGTH = { change: 16, base: 4, head: 14 };

/** `shape` is a hash of the settings and rules that shape the file's review. */
export function changeHash(file: ChangedFile, shape: string): string {
  // Git rebases cleanly only when the lines next to a change are untouched, so these survive a clean rebase.
  const lines = file.hunks.flatMap((hunk) =>
    hunk.flatMap(({ sign, text }, index) => {
      const touches = [index - 1, index, index + 1].some((at) => (hunk[at]?.sign ?? ' ') !== ' ');
      return touches ? sign + text : [];
    }),
  );
  const change = digest([shape, file.path, file.after?.mode, file.danglingNames, lines], LENGTH.change);
  const exact =
    file.before && file.after ? digest(file.before.id, LENGTH.base) + digest(file.after.id, LENGTH.head) : '';
  return change + exact;
}

/** The part of a mark that a clean rebase leaves as it is. */
export function changePart(mark: string): string {
  return mark.slice(0, LENGTH.change);
}

/** While a file's base is the same, its head must be too: the same lines may have been moved to another place. */
export function reviewedBy(stored: readonly string[]): (mark: string) => boolean {
  const byChange = new Map(stored.map((mark) => [changePart(mark), mark]));
  const withBase = (mark: string): string => mark.slice(0, LENGTH.change + LENGTH.base);
  return (mark) => {
    const known = byChange.get(changePart(mark));
    return known !== undefined && (known === mark || withBase(known) !== withBase(mark));
  };
}
