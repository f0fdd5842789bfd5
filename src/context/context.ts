import type { ChangedFile } from '../diff/changes.js';
import type { Hunk } from '../diff/hunks.js';
import { familyOf, isTest } from '../diff/paths.js';
import { cached, groupBy } from '../util/collections.js';
import { findCandidateFiles } from './candidate-files.js';
import type { Codebase, FileOutline } from './codebase.js';
import { type Definition, enclosing } from './outline.js';
import { rank } from './ranking.js';
import { readNeeds } from './requested-code.js';
import { ContextSelection, type Excerpt } from './selection.js';
import { commentStart, range, readCandidateFile, type ScoredSnippet, type Snippet } from './snippets.js';
import { innerChanges, SymbolQuerySet, WEIGHTS } from './symbol-queries.js';

export interface ContextTarget {
  file: Pick<ChangedFile, 'path' | 'danglingNames'>;
  hunks: Hunk[];
  /** The lines to look into, and their places at the head, when these are not simply the hunks' changes. */
  focus?: { lines: Hunk; places: number[] };
}

export interface ContextLimit {
  /** Characters for whatever ranks best. */
  usual: number;
  /** Characters for what the change can hardly be judged without. */
  most: number;
  /** Whether there is time to parse files. A large diff goes by indentation alone. */
  exact: boolean;
  /** Leaves out code that merely mentions the same names. */
  direct?: boolean;
}

export interface Context {
  excerpts: Excerpt[];
  size: number;
  /** What the model asked for and cannot have. */
  missing: string[];
}

export const NO_CONTEXT: Context = { excerpts: [], size: 0, missing: [] };

// A longer function is shown only around its changes.
const ENCLOSING = { whole: 150, reaches: [40, 12], outside: 8 };
const ESSENTIAL_SCORE = 1.5;
// Enclosing functions may take this share of the allowance before other evidence has had its turn.
const ENCLOSING_FIRST_SHARE = 0.65;
const CHARS_PER_FILE = 700;
const MOST_FILES = 30;

/** Chooses the code outside the diff that the subjects need: what encloses them, what they use, and what uses them. */
export async function chooseContext(
  codebase: Codebase,
  subjects: readonly ContextTarget[],
  allowance: ContextLimit,
  needs: readonly string[] = [],
): Promise<Context> {
  const shown = new Map<string, Set<number>>();
  const leads = new SymbolQuerySet();
  const surroundings: Snippet[][] = [];
  for (const { file, hunks, focus } of subjects) {
    const { path } = file;
    const numbers = cached(shown, path, () => new Set());
    for (const line of hunks.flat()) if (line.sign !== '-') numbers.add(line.number);
    for (const name of file.danglingNames ?? []) leads.raise(name, path, 'uses', 2 * WEIGHTS.changedSignature);
    if (!familyOf(path) && !focus) continue;
    leads.readHunks(path, focus ? [focus.lines] : hunks);
    const places = focus?.places ?? innerChanges(hunks);
    const outlined = places.length ? await codebase.outlined(path, allowance.exact ? places : []) : undefined;
    if (!outlined) continue;
    for (const [definition, held] of groupBy(places, (place) => enclosing(outlined.definitions, place))) {
      if (definition) leads.readEnclosing(path, outlined, definition);
      surroundings.push(waysToShow(path, outlined, definition, held));
    }
  }
  if (allowance.direct) for (const lead of leads.byName.values()) Object.assign(lead, { mentioned: 0, dropped: 0 });

  const asked = await readNeeds(codebase, needs, leads, subjects[0]?.file.path ?? '');
  const prospects = findCandidateFiles(codebase, leads.byName).slice(
    0,
    Math.min(MOST_FILES, 4 + allowance.usual / CHARS_PER_FILE),
  );
  const headFiles = await codebase.headFiles.linesOf(
    [...prospects, ...asked.passages, ...surroundings.flat()].map(({ path }) => path),
  );
  const selection = new ContextSelection(headFiles, shown);
  const showSurroundings = (limit: number): void => {
    for (const ways of surroundings) ways.some((way) => selection.offer(way, limit));
  };
  if (!needs.length) showSurroundings(allowance.most * ENCLOSING_FIRST_SHARE);

  const found: ScoredSnippet[] = [];
  for (const prospect of prospects) {
    found.push(
      ...(await readCandidateFile(codebase, prospect, (line) => selection.shows(prospect.path, line), allowance.exact)),
    );
  }
  const ranked = rank(found, (passage) => selection.cost(passage));
  const answers = asked.names.flatMap(
    (name) => ranked.find(({ passage }) => passage.values.has(`defines ${name}`))?.passage ?? [],
  );
  for (const passage of [...answers, ...asked.passages]) selection.offer(passage, allowance.most);
  if (needs.length) showSurroundings(allowance.most);
  for (const { passage, score } of ranked)
    selection.offer(passage, allowance[score >= ESSENTIAL_SCORE ? 'most' : 'usual']);
  showSurroundings(allowance.most);
  return { excerpts: selection.excerpts(), size: selection.size, missing: asked.missing };
}

/** From the whole definition down to its first line and a little around each change. */
function waysToShow(
  path: string,
  { lines }: FileOutline,
  definition: Definition | undefined,
  places: number[],
): Snippet[] {
  const { start = 1, end = lines.length } = definition ?? {};
  const near = (reach: number): number[] => [
    ...new Set(places.flatMap((place) => range(Math.max(start, place - reach), Math.min(end, place + reach)))),
  ];
  const opening = range(commentStart(lines, start), start);
  const ways = definition
    ? ENCLOSING.reaches.map((reach) => [...new Set([...opening, ...near(reach)])])
    : [near(ENCLOSING.outside)];
  if (definition && end - start < ENCLOSING.whole) ways.unshift(range(commentStart(lines, start), end));
  // A test's surroundings seldom decide anything.
  return ways.slice(isTest(path) ? -1 : 0).map((way) => ({ path, lines: way }));
}
