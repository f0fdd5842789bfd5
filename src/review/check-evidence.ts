// The parts of the change that a check is shown.
import type { Context } from '../context/context.js';
import { namesIn } from '../context/names.js';
import type { ChangedFile } from '../diff/changes.js';
import { type FileSlice, lineSize } from '../diff/file-slice.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';
import type { Anchor } from '../findings/finding.js';
import { sum } from '../util/collections.js';
import { shorten } from '../util/text.js';

const HUNK_REACH = 12;
const CAUSES = { names: 12, hunks: 4 };
const LONGEST_LINE = 1000;

function holds({ side, startLine, line }: Anchor, { sign, number }: DiffLine): boolean {
  return (sign === '-') === (side === 'LEFT') && startLine <= number && number <= line;
}

/** The stretch of the diff around an anchor, or nothing when the anchor is outside the diff. */
export function hunksAround(file: ChangedFile, anchor: Anchor, room: number): Hunk[] {
  const hunk = file.hunks.find((lines) => lines.some((line) => holds(anchor, line))) ?? [];
  const [first, last] = [
    hunk.findIndex((line) => holds(anchor, line)),
    hunk.findLastIndex((line) => holds(anchor, line)),
  ];
  const stretch = (reach: number): Hunk =>
    hunk.slice(Math.max(0, first - reach), last + reach + 1).map((line) => {
      const quoted = holds(anchor, line) ? anchor.code[line.number - anchor.startLine] : undefined;
      return { ...line, text: shorten(quoted ?? line.text, LONGEST_LINE) };
    });
  const fitting = [stretch(HUNK_REACH), stretch(3)].find((lines) => sum(lines, lineSize) <= room) ?? stretch(0);
  return fitting.length ? [fitting] : [];
}

/** For lines outside the diff: the hunks and removals of other files that share a name with them, rarest first. */
export function causesOf(
  { path, code }: Anchor,
  files: readonly ChangedFile[],
  room: number,
): Pick<FileSlice, 'file' | 'hunks'>[] {
  const all = files
    .filter((file) => file.path !== path)
    .flatMap((file) =>
      file.danglingNames ? [{ file, hunks: [] }] : file.hunks.map((hunk) => ({ file, hunks: [hunk] })),
    );
  const holders = (name: string): typeof all =>
    all.filter(
      ({ file, hunks }) => file.danglingNames?.includes(name) || hunks[0]?.some(({ text }) => text.includes(name)),
    );
  const byName = [...new Set(code.flatMap(namesIn))].slice(0, CAUSES.names).map(holders);
  const causes = new Set(
    byName
      .filter(({ length }) => length <= CAUSES.hunks)
      .sort((a, b) => a.length - b.length)
      .flat(),
  );
  let left = room;
  return [...causes].slice(0, CAUSES.hunks).filter(({ hunks }) => {
    left -= sum(hunks.flat(), lineSize);
    return left >= 0;
  });
}

/** Lines outside the diff have no hunk to be shown in, so they join their file's context. */
export function withAnchor(context: Context, { path, startLine, code }: Anchor): Context {
  const others = context.excerpts.filter((excerpt) => excerpt.path !== path);
  const around = context.excerpts.find((excerpt) => excerpt.path === path)?.lines ?? [];
  const lines = [
    ...around,
    ...code.map((text, index) => ({ number: startLine + index, text: shorten(text, LONGEST_LINE) })),
  ];
  return { ...context, excerpts: [{ path, reasons: [], lines }, ...others] };
}
