// Reviewed files are identified by the content of their change, not by a commit or a date.
import type { ChangedFile } from '../diff/changes.js';
import { digest } from '../util/hash.js';

// Long enough that an author cannot find a harmless change and a harmful one with the same hash.
const LENGTH = { change: 16, base: 4, head: 14 };

/** `settingsHash` covers the settings and rules that affect the file's review. */
export function changeHash(file: ChangedFile, settingsHash: string): string {
  // Git rebases cleanly only when the lines next to a change are untouched, so these survive a clean rebase.
  const lines: string[] = [];
  for (const hunk of file.hunks) {
    const isChanged = (at: number): boolean => (hunk[at]?.sign ?? ' ') !== ' ';
    hunk.forEach(({ sign, text }, at) => {
      if (isChanged(at) || isChanged(at - 1) || isChanged(at + 1)) lines.push(sign + text);
    });
  }
  const change = digest([settingsHash, file.path, file.after?.mode, file.danglingNames, lines], LENGTH.change);
  const exact =
    file.before && file.after ? digest(file.before.id, LENGTH.base) + digest(file.after.id, LENGTH.head) : '';
  return change + exact;
}

/** The part of a hash that a clean rebase does not alter. */
export function changePart(hash: string): string {
  return hash.slice(0, LENGTH.change);
}

/** If a file's base is unchanged, its head must match too, because the same lines may have been moved elsewhere. */
export function reviewedBy(stored: readonly string[]): (hash: string) => boolean {
  const byChange = new Map(stored.map((hash) => [changePart(hash), hash]));
  const withBase = (hash: string): string => hash.slice(0, LENGTH.change + LENGTH.base);
  return (hash) => {
    const earlier = byChange.get(changePart(hash));
    return earlier !== undefined && (earlier === hash || withBase(earlier) !== withBase(hash));
  };
}
