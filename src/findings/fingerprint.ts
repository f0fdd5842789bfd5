// The hashes of lines and their neighbours that make up a fingerprint. Blank lines and spacing do not count.
import type { DiffLine } from '../diff/hunks.js';
import { digest } from '../util/hash.js';
import { squeeze } from '../util/text.js';
import type { Anchor } from './finding.js';
import type { Fingerprint } from './tracked-finding.js';

export interface Row extends DiffLine {
  hash: string;
}

const NEIGHBOURS = 2;
const REPLACEMENT_LINES = 4;

export function hashed(lines: readonly DiffLine[]): Row[] {
  return lines.flatMap((line) => (line.text.trim() ? { ...line, hash: digest(squeeze(line.text), 6) } : []));
}

export function occurrences(rows: readonly Row[], hashes: readonly string[], side: Anchor['side']): number[] {
  const holds = (row: Row | undefined, hash: string): boolean =>
    row?.hash === hash && (row.sign === '-') === (side === 'LEFT');
  return hashes.length
    ? rows.flatMap((_, at) => (hashes.every((hash, offset) => holds(rows[at + offset], hash)) ? at : []))
    : [];
}

export function surroundings(
  rows: readonly Row[],
  at: number,
  length: number,
  side: Anchor['side'],
): Omit<Fingerprint, 'lines' | 'copies'> {
  const slice = (from: number, to: number): Row[] => rows.slice(Math.max(0, from), to);
  const joined = (some: Row[]): string =>
    digest(
      some.map(({ hash }) => hash),
      6,
    );
  const near = slice(at - REPLACEMENT_LINES, at + length + REPLACEMENT_LINES);
  return {
    above: joined(slice(at - NEIGHBOURS, at)),
    below: joined(slice(at + length, at + length + NEIGHBOURS)),
    replacement: side === 'LEFT' ? joined(near.filter(({ sign }) => sign === '+')) : undefined,
  };
}
