// Turns leads into ranked stretches of code.
import { familyOf, folderDistance } from '../diff/paths.js';
import { cached, sum } from '../support/lists.js';
import type { Codebase, Outlined } from './codebase.js';
import type { Lead } from './leads.js';
import { isComment, isImport, memberName, namesIn } from './names.js';
import { type Definition, enclosing } from './outline.js';

/** Lines of one file that are shown together or not at all. */
export interface Passage {
  path: string;
  lines: number[];
  score: number;
  /** Such as "defines total". */
  why?: string;
}

export interface Search {
  leads: ReadonlyMap<string, Lead>;
  /** Whether the request already shows this line. */
  isShown(path: string, line: number): boolean;
  exact: boolean;
  mostFiles: number;
}

// A definition up to `whole` lines is shown whole. Of a longer one, its start and the lines around each hit are.
const EXTENT = {
  definition: { whole: 50, start: 30 },
  use: { whole: 32, start: 1 },
  before: 7,
  after: 9,
  hits: 4,
  comment: 8,
};
const MOST_MENTIONS = 30;
const MOST_DEFINERS = 12;
// For a file that promises less, its indentation is guide enough.
const WORTH_PARSING = 1.5;

/** What one hit is worth, before nearness. */
interface Worth {
  definition: number;
  use: number;
  from: string;
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: Math.max(0, last - first + 1) }, (_, index) => first + index);
}

export async function findPassages(codebase: Codebase, search: Search): Promise<Passage[]> {
  const worths = new Map<string, Worth>();
  const promise = new Map<string, number>();
  for (const [name, lead] of search.leads) {
    if (!lead.definition && !lead.uses) continue;
    const spread = codebase.spread(name);
    if (!spread || spread.count <= lead.shown) continue;
    const definers = lead.definition ? codebase.definers(name) : [];
    const elsewhere = Math.max(1, spread.countInSource - lead.shown);
    const mentioned = spread.count <= 4 * MOST_MENTIONS && spread.countInSource <= MOST_MENTIONS ? lead.mentioned : 0;
    const worth = {
      definition: definers.length > MOST_DEFINERS ? 0 : lead.definition / Math.max(1, definers.length) ** 0.6,
      use: Math.max(lead.uses / elsewhere ** 0.35, mentioned / elsewhere ** 0.5),
      from: lead.from,
    };
    worths.set(name, worth);
    for (const path of worth.use ? spread.paths : definers) {
      const value = Math.max(worth.use, definers.includes(path) ? worth.definition : 0);
      promise.set(path, (promise.get(path) ?? 0) + value * nearness(codebase, lead.from, path));
    }
  }
  const best = [...promise]
    .filter(([, value]) => value > 0)
    .sort((a, b) => b[1] - a[1])
    .slice(0, search.mostFiles);
  const passages: Passage[] = [];
  for (const [path, value] of best) {
    const file = await codebase.outlined(path, search.exact && value >= WORTH_PARSING);
    if (file) passages.push(...passagesIn(path, file, worths, search, (from) => nearness(codebase, from, path)));
  }
  return passages;
}

function nearness(codebase: Codebase, from: string, path: string): number {
  if (path === from) return 1.5;
  if (familyOf(from) && familyOf(from) !== familyOf(path)) return 0;
  return (codebase.isTest(path) && !codebase.isTest(from) ? 0.25 : 1) / (1 + folderDistance(from, path) / 8);
}

interface Cluster {
  around?: Definition;
  hits: number[];
  values: Map<string, number>;
  defines?: string;
}

/** Hits within one definition count together, so that code which touches several of the names ranks first. */
function passagesIn(
  path: string,
  file: Outlined,
  worths: Map<string, Worth>,
  search: Search,
  near: (from: string) => number,
): Passage[] {
  const clusters = new Map<Definition | number, Cluster>();
  for (const [index, text] of file.lines.entries()) {
    const line = index + 1;
    const names = namesIn(text).filter((name) => worths.has(name));
    if (!names.length || isComment(text) || search.isShown(path, line)) continue;
    const inner = enclosing(file.definitions, line);
    const around = inner?.kind === 'class' && inner.start !== line ? undefined : inner;
    for (const name of names) {
      const { definition, use, from } = worths.get(name) as Worth;
      const opens = around?.name === name && line - around.start < 3 && !clusters.get(around)?.defines;
      const defines = opens || (around?.kind === 'list' && /^[A-Z]/.test(name) && memberName(text) === name);
      // An import only says that the file's other hits are the same name.
      const value =
        Math.max(defines ? definition : 0, isImport(text) || (!around && memberName(text) === name) ? use / 4 : use) *
        near(from);
      if (!value) continue;
      const cluster = cached(clusters, around ?? line, () => ({ around, hits: [], values: new Map() }));
      cluster.hits.push(line);
      cluster.values.set(name, Math.max(value, cluster.values.get(name) ?? 0));
      if (defines) cluster.defines ??= name;
    }
  }
  return [...clusters.values()].map((cluster) => {
    const [[leading] = []] = [...cluster.values].sort((a, b) => b[1] - a[1]);
    const why = cluster.defines ? `defines ${cluster.defines}` : `uses ${leading}`;
    return { path, lines: extent(file, cluster), score: sum(cluster.values.values(), (value) => value), why };
  });
}

function extent({ lines }: Outlined, { around, hits, defines }: Cluster): number[] {
  const [first = 1] = hits;
  if (!around) return range(Math.max(1, first - 2), Math.min(lines.length, first + 2));
  const { whole, start } = EXTENT[defines ? 'definition' : 'use'];
  const top = defines ? commentStart(lines, around.start) : around.start;
  if (around.end - around.start < whole) return range(top, around.end);
  const windows = [...new Set(hits)]
    .slice(0, EXTENT.hits)
    .flatMap((hit) => range(Math.max(around.start, hit - EXTENT.before), Math.min(around.end, hit + EXTENT.after)));
  return [...new Set([...range(top, around.start + start - 1), ...windows])];
}

/** The comment above a definition often states what its callers may rely on. */
export function commentStart(lines: readonly string[], line: number): number {
  let top = line;
  while (line - top < EXTENT.comment && isComment(lines[top - 2] ?? '')) top--;
  return top;
}
