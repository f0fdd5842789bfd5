import { visible } from '../util/text.js';

/** A removed line carries its old number; the others carry their new one. */
export interface DiffLine {
  readonly sign: '+' | '-' | ' ';
  readonly number: number;
  readonly text: string;
}

export type Hunk = DiffLine[];

const HUNK_HEADER = /^@@ -(\d+)(?:,\d+)? \+(\d+)/;
// A byte-order mark that starts a line, or a carriage return that ends one.
const LINE_EDGES = /\ufeff(?<![^\n]\ufeff)|\r(?![^\n])/g;

/** A line of a file, or several, as they are shown, quoted and compared everywhere. */
export function cleanLine(raw: string): string {
  return visible(raw.replace(LINE_EDGES, ''));
}

/** A whole file as lines of a diff. */
export function unchangedLines(lines: readonly string[]): DiffLine[] {
  return lines.map((text, index) => ({ sign: ' ', number: index + 1, text }));
}

/** Parses git's patch of one file. It makes one small object for each line, because there may be a million. */
export function parseHunks(patch: string): Hunk[] {
  const hunks: Hunk[] = [];
  let oldNumber = 0;
  let newNumber = 0;
  for (let start = patch.indexOf('\n@@ ') + 1; start > 0 && start < patch.length; ) {
    const end = patch.indexOf('\n', start);
    const sign = patch[start];
    const text = cleanLine(patch.slice(start + 1, Math.max(start + 1, end)));
    if (sign === '@') {
      const [, oldStart, newStart] = HUNK_HEADER.exec(patch.slice(start, end)) ?? [];
      oldNumber = Number(oldStart);
      newNumber = Number(newStart);
      hunks.push([]);
    } else if (sign === '-') {
      hunks.at(-1)?.push({ sign, number: oldNumber++, text });
    } else if (sign === '+') {
      hunks.at(-1)?.push({ sign, number: newNumber++, text });
    } else if (sign !== '\\') {
      // With diff.suppressBlankEmpty, git leaves out the sign of an empty unchanged line.
      hunks.at(-1)?.push({ sign: ' ', number: newNumber++, text });
      oldNumber++;
    }
    start = end + 1;
  }
  return hunks;
}
