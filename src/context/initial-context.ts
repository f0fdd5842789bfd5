// The code that a review request shows unasked. The model asks for anything else.
import type { FileSlice } from '../diff/file-slice.js';
import type { DiffLine, Hunk } from '../diff/hunks.js';
import { familyOf, isTest } from '../diff/paths.js';
import { cached, groupBy } from '../util/collections.js';
import { indentOf } from '../util/text.js';
import type { Codebase } from './codebase.js';
import { remainingUses } from './dangling-references.js';
import { type CodeLine, ExcerptSet, linesIn } from './excerpts.js';
import { isImport } from './names.js';
import { enclosing, preambleStart } from './outline.js';

// Lines shown on each side of a change, narrowest first. A shorter function is shown whole.
const REACHES = [12, 40];
const WHOLE_FUNCTION_LINES = 150;
const REACH_OUTSIDE_FUNCTIONS = 8;
// Remaining uses go first, so they may take only this share of the room.
const USES_SHARE = 0.4;
// Parsing every file of a larger change would take longer than it is worth, so indentation decides there.
const MAX_PARSED_FILES = 60;

/** Each change's enclosing function, and the remaining uses of what the slices remove or change the signature of. */
export async function initialContext(
  codebase: Codebase,
  slices: readonly FileSlice[],
  room: number,
): Promise<ExcerptSet> {
  const inDiff = new Map<string, Set<number>>();
  for (const { file, hunks } of slices) {
    const numbers = cached(inDiff, file.path, () => new Set());
    for (const hunk of hunks) for (const { sign, number } of hunk) if (sign !== '-') numbers.add(number);
  }
  // Code that cannot be read is left out. It must not stop the review.
  const [uses, functions] = await Promise.all([
    remainingUses(codebase, slices).catch(() => []),
    enclosingFunctions(codebase, slices).catch(() => []),
  ]);

  const context = new ExcerptSet(inDiff);
  for (const line of uses) context.add([line], room * USES_SHARE);
  // Every function gets its narrowest view before any gets a wider one.
  for (let width = 0; width <= REACHES.length; width++) {
    for (const views of functions) context.add(views[width] ?? [], room);
  }
  return context;
}

/** For each function that the slices change, ever wider views of it. */
async function enclosingFunctions(codebase: Codebase, slices: readonly FileSlice[]): Promise<CodeLine[][][]> {
  const changes = slices
    .filter(({ file }) => file.before && familyOf(file.path))
    .map(({ file, hunks }) => ({ path: file.path, changed: changedLines(hunks) }))
    .filter(({ changed }) => changed.length);
  await codebase.headFiles.linesOf(changes.map(({ path }) => path));

  const functions: CodeLine[][][] = [];
  for (const { path, changed } of changes) {
    const mayParse = codebase.changed.size <= MAX_PARSED_FILES && !isTest(path);
    const { lines = [], definitions = [] } = (await codebase.outline(path, changed, mayParse)) ?? {};
    const file = { path, lines };
    for (const [definition, own] of groupBy(changed, (line) => enclosing(definitions, line))) {
      const { start = 1, end = lines.length } = definition ?? {};
      const opening = definition ? [...linesIn(file, preambleStart(lines, definition), start)] : [];
      const within = (reach: number): CodeLine[] => [
        ...opening,
        ...own.flatMap((line) => [...linesIn(file, Math.max(start, line - reach), Math.min(end, line + reach))]),
      ];
      if (!definition?.isFunction || isTest(path)) functions.push([within(REACH_OUTSIDE_FUNCTIONS)]);
      else
        functions.push([
          ...REACHES.map(within),
          end - start < WHOLE_FUNCTION_LINES ? [...linesIn(file, start, end)] : [],
        ]);
    }
  }
  return functions;
}

/** The head's lines at which each run of changes starts and ends. Imports and new top-level code have no function. */
function changedLines(hunks: readonly Hunk[]): number[] {
  const numbers = hunks.flatMap((hunk) => {
    const edges: number[] = [];
    let previous: DiffLine | undefined;
    let headLine = (hunk.find(({ sign }) => sign !== '-')?.number ?? 1) - 1;
    let isTopLevel = false;
    let runLength = 0;
    for (const line of hunk) {
      if (line.sign !== '-') headLine = line.number;
      if (!line.text.trim()) continue;
      if (line.sign !== previous?.sign) {
        isTopLevel = line.sign === '+' && previous?.sign !== '-' && indentOf(line.text) === 0;
        runLength = 0;
      }
      previous = line;
      if (line.sign === ' ' || isTopLevel || isImport(line.text)) continue;
      if (++runLength > 2) edges.pop();
      edges.push(Math.max(1, headLine));
    }
    return edges;
  });
  return [...new Set(numbers)];
}
