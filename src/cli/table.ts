import { sum } from '../util/collections.js';
import { grouped } from '../util/text.js';
import { wrapLine } from '../util/wrap.js';

/** A number is right-aligned, and so is a `figure`, which is a number with its unit. */
export type Cell = string | number | { figure: string };

const GAP = '  ';
const MIN_COLUMN = 8;
// With less room than this, the last column's text goes below its row instead of beside it.
const MIN_PROSE_COLUMN = 30;

/** Lays out a header and rows within `maxWidth`. Text is wrapped, and never cut. */
export function formatTable(rows: readonly Cell[][], maxWidth: number): string {
  const texts = rows.map((row) => row.map(cellText));
  const isText = rows.at(-1)?.map((cell) => typeof cell === 'string') ?? [];
  const natural = isText.map((_, column) => texts.reduce((most, row) => Math.max(most, row[column]?.length ?? 0), 0));
  const roomForLast = maxWidth - totalWidth(natural.slice(0, -1)) - GAP.length;
  const lastGoesBelow = isText.at(-1) && roomForLast < Math.min(natural.at(-1) ?? 0, MIN_PROSE_COLUMN);
  const widths = shrink(lastGoesBelow ? natural.slice(0, -1) : natural, isText, maxWidth);

  const lines = texts.flatMap((row) => {
    const below = lastGoesBelow ? row.at(-1) : undefined;
    const belowLines = below ? wrapLine(below, Math.max(MIN_COLUMN, maxWidth - GAP.length)) : [];
    return [...rowLines(row, widths, isText), ...belowLines.map((line) => GAP + line)];
  });
  // A CI runner reads a line that starts with "::" as a command, even after spaces.
  return lines.map((line) => `${line.replace(/^(\s*)::/, '$1: :')}\n`).join('');
}

function cellText(cell: Cell): string {
  if (typeof cell === 'object') return cell.figure;
  return typeof cell === 'number' ? grouped(cell) : cell;
}

function totalWidth(widths: readonly number[]): number {
  return sum(widths, (width) => width + GAP.length) - GAP.length;
}

/** Narrows the widest text columns until the table fits. */
function shrink(natural: readonly number[], isText: readonly boolean[], maxWidth: number): number[] {
  const capped = (cap: number): number[] =>
    natural.map((width, column) => (isText[column] ? Math.min(width, cap) : width));
  let cap = Math.max(MIN_COLUMN, maxWidth);
  while (cap > MIN_COLUMN && totalWidth(capped(cap)) > maxWidth) cap -= 1;
  return capped(cap);
}

function rowLines(row: readonly string[], widths: readonly number[], isText: readonly boolean[]): string[] {
  const cells = widths.map((width, column) => wrapLine(row[column] ?? '', width));
  const height = Math.max(...cells.map((lines) => lines.length));
  return Array.from({ length: height }, (_, line) => {
    const padded = widths.map((width, column) => {
      const text = cells[column]?.[line] ?? '';
      return isText[column] ? text.padEnd(width) : text.padStart(width);
    });
    return padded.join(GAP).trimEnd();
  });
}
