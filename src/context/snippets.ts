// Reads a promising file for the stretches of code that are worth showing.
import { cached, least } from '../util/collections.js';
import type { CandidateFile, SymbolScore } from './candidate-files.js';
import type { Codebase, FileOutline } from './codebase.js';
import { isComment, isCondition, isImport, isTestMark, memberName, namesIn, wordsOf } from './names.js';
import { type Definition, enclosing } from './outline.js';

/** Lines of one file that are shown together or not at all. */
export interface Snippet {
  path: string;
  lines: number[];
  /** Such as "defines total". */
  why?: string;
}

export interface ScoredSnippet extends Snippet {
  /** What it is worth for each thing that it shows, by a phrase like `why`. */
  values: Map<string, number>;
  /** More of the same definition, for when there is room. */
  fuller?: number[];
}

interface Hit {
  line: number;
  text: string;
  names: string[];
}

interface Cluster {
  around?: Definition;
  hits: number[];
  values: Map<string, number>;
  /** Its first lines define one of the names. */
  opens: boolean;
}

// A definition up to `whole` lines is shown whole. Of a longer one, its `start` and the lines around each hit are.
const EXTENT = { definition: { whole: 50, start: 30 }, use: { whole: 24, start: 1 }, before: 7, after: 9, fuller: 25 };
const MOST = { hitsInFile: 600, windows: 4, commentLines: 8, linesInCluster: 60 };
// Code that branches on a name depends on it more than code that passes it on.
const SHARE = { otherDefinition: 0.5, condition: 1.6, sameOwner: 2, test: 0.2 };
// For a file that promises less, its indentation is guide enough.
const WORTH_PARSING = 1.5;

export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

/** Hits within one definition count together, so that code which touches several of the names ranks first. */
export async function readCandidateFile(
  codebase: Codebase,
  { path, worths, promise }: CandidateFile,
  isShown: (line: number) => boolean,
  exact: boolean,
): Promise<ScoredSnippet[]> {
  const hits = hitsIn((await codebase.headFiles.lines(path)) ?? [], worths).filter(({ line }) => !isShown(line));
  const file = await codebase.outlined(path, exact && promise >= WORTH_PARSING ? hits.map(({ line }) => line) : []);
  if (!file) return [];
  const clusters = new Map<string, Cluster>();
  for (const { line, text, names } of hits) {
    const inner = enclosing(file.definitions, line);
    const around = inner?.kind === 'class' && inner.start !== line ? undefined : inner;
    for (const name of names) {
      const { definition, use, owners } = worths.get(name) as SymbolScore;
      const opens = around?.name === name && line - around.start < 3;
      const isMember = around?.kind !== 'function' && memberName(text) === name;
      // A name alone on a line outside any definition belongs to a long import.
      if (isMember && !around && !/[:=(]/.test(text)) continue;
      const defines = opens || (isMember && definition > 0);
      // Another definition of a changed name may have had to change too, but its callers matter more.
      const own = defines
        ? Math.max(definition, use * SHARE.otherDefinition)
        : use * (isCondition(text) ? SHARE.condition : 1);
      const sameOwner = wordsOf(text.slice(0, text.lastIndexOf(name)).slice(-30)).some((word) => owners.has(word));
      const value =
        own * (sameOwner ? SHARE.sameOwner : 1) * (around && isTestMark(file.lines[around.start - 2]) ? SHARE.test : 1);
      if (!value) continue;
      const long = around && around.end - around.start > MOST.linesInCluster;
      const key = around
        ? `${around.start} ${long ? Math.floor((line - around.start) / MOST.linesInCluster) : 0}`
        : String(line);
      const cluster = cached(clusters, key, () => ({ around, hits: [], values: new Map(), opens: false }));
      cluster.hits.push(line);
      cluster.opens ||= opens;
      if (!cluster.values.has(`defines ${name}`)) cluster.values.set(`${defines ? 'defines' : 'uses'} ${name}`, value);
    }
  }
  return [...clusters.values()].map((cluster) => {
    const why = least(cluster.values, ([, value]) => -value)?.[0];
    return { path, why, values: cluster.values, ...extent(file, cluster) };
  });
}

function hitsIn(lines: readonly string[], worths: Map<string, SymbolScore>): Hit[] {
  const hits: Hit[] = [];
  for (let index = 0; index < lines.length && hits.length < MOST.hitsInFile; index++) {
    const text = lines[index] ?? '';
    const names = namesIn(text).filter((name) => worths.has(name));
    if (names.length && !isComment(text) && !isImport(text)) hits.push({ line: index + 1, text, names });
  }
  return hits;
}

function extent({ lines }: FileOutline, { around, hits, opens }: Cluster): Pick<ScoredSnippet, 'lines' | 'fuller'> {
  const [first = 1] = hits;
  if (!around) return { lines: range(Math.max(1, first - 2), Math.min(lines.length, first + 2)) };
  const { whole, start } = EXTENT[opens ? 'definition' : 'use'];
  const top = opens ? commentStart(lines, around.start) : around.start;
  if (around.end - around.start < whole) return { lines: range(top, around.end) };
  const shown = [...new Set(hits)].slice(0, MOST.windows);
  const within = (before: number, after: number): number[] => {
    const windows = shown.flatMap((hit) =>
      range(Math.max(around.start, hit - before), Math.min(around.end, hit + after)),
    );
    return [...new Set([...range(top, around.start + start - 1), ...windows])];
  };
  return { lines: within(EXTENT.before, EXTENT.after), fuller: within(EXTENT.fuller, (opens ? 3 : 1) * EXTENT.fuller) };
}

/** The comment above a definition often states what its callers may rely on. */
export function commentStart(lines: readonly string[], line: number): number {
  let top = line;
  while (line - top < MOST.commentLines && isComment(lines[top - 2] ?? '')) top--;
  return top;
}
