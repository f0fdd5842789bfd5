import { posix } from 'node:path';
import { concat, sortBy } from '../util/collections.js';
import { count, displayPath } from '../util/text.js';
import { type Codebase, distanceFrom } from './codebase.js';
import { type Lookup, linesIn, NOT_FOUND } from './excerpts.js';
import { isImport } from './names.js';
import { enclosing, preambleStart } from './outline.js';

// Lines on each side of a single line that is asked for, and in ever wider steps around a file's changes.
const AROUND_LINE = 25;
const AROUND_CHANGES = [15, 50, 150];
const MAX_PATHS_LISTED = 30;

/** The files that a path or its last parts may mean, best first. As in an import, the extension may be missing. */
export function findPaths({ headFiles, changed }: Codebase, typed: string, from: string): string[] {
  const path = typed.replaceAll('\\', '/').replace(/^(\.\.?\/)+|^(~|@[\w-]*)?\//, '');
  const exact = [typed, path, posix.join(posix.dirname(from), typed)].find((spelling) => headFiles.has(spelling));
  if (exact && (/[./]/.test(path) || exact === typed)) return [exact];
  if (!/[./]/.test(path)) return [];
  const ending = `/${path}`;
  const near = headFiles.paths().filter((other) => other.includes(path));
  let found = near.filter((other) => other.endsWith(ending));
  if (!found.length && path.includes('/'))
    found = near.filter((other) => `/${other}`.replace(/(\/index)?\.\w+$/, '').endsWith(ending));
  return sortBy(found, (other) => (changed.has(other) ? -1 : distanceFrom(from, other)));
}

export function filesInFolder({ headFiles }: Codebase, typed: string): string[] {
  const folder = `/${typed.replace(/^\.?\/|\/\**$/g, '')}/`;
  const inside = headFiles.paths().filter((path) => `/${path}`.includes(folder));
  return sortBy(inside, (path) => path.split('/').length);
}

export function listPaths(paths: readonly string[]): string {
  const more = paths.length - MAX_PATHS_LISTED;
  const listed = paths.slice(0, MAX_PATHS_LISTED).map(displayPath).join(', ');
  return more > 0 ? `${listed} and ${more} more` : listed;
}

export async function lookUpFile(codebase: Codebase, path: string, first: number, last: number): Promise<Lookup> {
  const outline = await codebase.outline(path, first && !last ? [first] : []);
  if (!outline) return NOT_FOUND;
  const { lines, definitions } = outline;
  const length = count(lines.length, 'line');
  if (first > lines.length) return { lines: [], note: `the file has ${length}` };

  let ranges: [number, number][];
  if (last) ranges = [[Math.min(first, last), Math.max(first, last)]];
  else if (first) {
    ranges = [3, AROUND_LINE].map((reach) => [first - reach, first + reach]);
    const around = enclosing(definitions, first);
    if (around?.isFunction) ranges.push([preambleStart(lines, around), around.end]);
  } else {
    // A long file is cut off, so its changes go first, and its licence and imports last.
    const hunks = (codebase.changed.get(path)?.hunks ?? []).map((hunk) => hunk.filter(({ sign }) => sign !== '-'));
    const nearChanges = [0, ...AROUND_CHANGES].flatMap((reach) =>
      hunks.map((hunk): [number, number] => [(hunk[0]?.number ?? 1) - reach, (hunk.at(-1)?.number ?? 1) + reach]),
    );
    const header = lines.slice(0, definitions[0]?.start ?? 0).findLastIndex(isImport) + 1;
    ranges = [...nearChanges, [header + 1, lines.length], [1, header]];
  }
  return { lines: concat(ranges.map(([start, end]) => linesIn({ path, lines }, start, end, length))) };
}
